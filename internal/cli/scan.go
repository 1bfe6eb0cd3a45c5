package cli

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
)

func outputFlag() cli.Flag {
	return &cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `FILE`, not to stdout"}
}

func (in *invocation) scanCommand() *cli.Command {
	return &cli.Command{
		Name:      "scan",
		Usage:     "write a manifest of what a server offers",
		UsageText: "ssx scan [--sign] [-o FILE] SOURCE",
		Description: sourceHelp + `

Example:
  ssx scan --sign -o server.json -- npx -y some-mcp-server
  ssx scan --header "Authorization: Bearer $TOKEN" https://mcp.example.com/mcp`,
		Flags: slices.Concat([]cli.Flag{
			outputFlag(),
			&cli.BoolFlag{Name: "sign", Usage: "sign the manifest"},
			keyFlag(),
			policyFlag(),
			&cli.StringFlag{Name: "expires", Usage: "make the manifest expire this `DURATION` after the scan, such as 90d"},
			listFlag("artifact", "record the digest of a released `FILE`"),
			&cli.StringFlag{Name: "server-name", Usage: "record this `NAME`, not the server's own"},
			&cli.StringFlag{Name: "server-version", Usage: "record this `VERSION`, not the server's own"},
			&cli.StringFlag{Name: "server-url", Usage: "record this `URL`'s origin"},
			&cli.StringFlag{Name: "package", Usage: "record the package's `NAME`, such as npm:some-mcp-server"},
			resourcesFlag(),
		}, sourceFlags()),
		Action: in.scan,
	}
}

func (in *invocation) scan(c *cli.Context) error {
	// All that can fail without the server comes first, so that it is not run in vain.
	if c.IsSet("key") && !c.Bool("sign") {
		return usage(c, "--key is for --sign")
	}
	overrides, err := serverOverrides(c)
	if err != nil {
		return err
	}
	release, err := releaseFor(c)
	if err != nil {
		return err
	}
	p, err := in.givenPolicy(c)
	if err != nil {
		return err
	}
	source, err := in.source(c, c.Args().Slice())
	if err != nil {
		return err
	}
	var key signingKey
	if c.Bool("sign") {
		if key, err = in.signingKey(c); err != nil {
			return err
		}
	}
	captured, earlier, err := in.open(c, source)
	if err != nil {
		return err
	}
	surface := *captured
	surface.Server = manifest.Server{
		Name: cmp.Or(overrides.Name, surface.Server.Name), Version: cmp.Or(overrides.Version, surface.Server.Version),
		URL: cmp.Or(overrides.URL, surface.Server.URL), Package: cmp.Or(overrides.Package, surface.Server.Package),
	}
	p = p.OrStored(earlier, source.Name, source.Data)
	name := source.Name // the rest of it is no longer needed, and may be large
	if err := in.uphold(p, name, &surface); err != nil {
		return err
	}
	release.Policy = p.Values()
	m, err := manifest.Build(&surface, release)
	if err != nil {
		return fmt.Errorf("%s: %w", shown(name), err)
	}
	in.warnOfSharedNames(m.Surface().Tools)
	return in.publish(c, m, shown(name), key)
}

// publish signs a manifest if there is a key, and writes it.
func (in *invocation) publish(c *cli.Context, m *manifest.Manifest, origin string, key signingKey) (err error) {
	what := safetext.Line(report.Describe(m.Surface().Server, len(m.Surface().Tools)))
	message := "Recorded " + what + ", unsigned"
	if key != nil {
		if m, err = signWith(key, m); err != nil {
			return fmt.Errorf("%s: %w", origin, err)
		}
		message = "Signed " + what + ", by " + keys.Fingerprint(m.Signature().Key)
	}
	data, err := m.Encode()
	if err != nil {
		return fmt.Errorf("%s: %w", origin, err)
	}
	if err := in.write(c.String("output"), data); err != nil {
		return err
	}
	if expiry := m.Release().ExpiresAt; !expiry.IsZero() && expiry.Before(time.Now()) {
		in.warn("the manifest has already expired, at " + expiry.Format(time.RFC3339))
	}
	if c.IsSet("output") {
		in.say("%s: %s", c.String("output"), message)
	} else if key != nil {
		in.say("%s", message)
	}
	return nil
}

func (in *invocation) warnOfSharedNames(sorted []manifest.Definition) {
	for i := 1; i < len(sorted); i++ {
		if name := sorted[i].Name(); name == sorted[i-1].Name() {
			in.warn(fmt.Sprintf("several tools share a name, such as %.80q; all are recorded", name))
			return
		}
	}
}

func serverOverrides(c *cli.Context) (manifest.Server, error) {
	server := manifest.Server{Name: c.String("server-name"), Version: c.String("server-version"), Package: c.String("package")}
	if c.IsSet("server-url") {
		if server.URL = mcpclient.Origin(c.String("server-url")); !urlScheme().MatchString(server.URL) {
			return server, usage(c, "--server-url takes an http or https URL")
		}
	}
	return server, nil
}

func releaseFor(c *cli.Context) (release manifest.Release, err error) {
	if release.ScannedAt, err = buildTime(); err != nil {
		return release, err
	}
	lifetime, err := duration(c, "expires")
	if err != nil {
		return release, err
	}
	if lifetime > 0 {
		release.ExpiresAt = release.ScannedAt.Add(lifetime)
	}
	release.Artifacts, err = artifacts(c)
	return release, err
}

// buildTime is now, unless a reproducible build says otherwise.
func buildTime() (time.Time, error) {
	epoch := os.Getenv("SOURCE_DATE_EPOCH")
	if epoch == "" {
		return time.Now(), nil
	}
	seconds, err := strconv.ParseUint(strings.TrimSpace(epoch), 10, 37)
	if err != nil {
		return time.Time{}, fmt.Errorf("SOURCE_DATE_EPOCH is %q, which is not a time in seconds since 1970", epoch)
	}
	return time.Unix(int64(seconds), 0), nil
}

func artifacts(c *cli.Context) (list []manifest.Artifact, _ error) {
	for _, path := range c.StringSlice("artifact") {
		digest, err := digestOf(path)
		if err != nil {
			return nil, fmt.Errorf("--artifact %s: %w", shown(path), document.Cause(err))
		}
		list = append(list, manifest.Artifact{Name: filepath.Base(path), Digest: digest})
	}
	return list, nil
}

func digestOf(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return fmt.Sprintf("sha256:%x", hash.Sum(nil)), err
}
