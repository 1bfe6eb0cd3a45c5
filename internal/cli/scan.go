package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/publish"
	"github.com/ssx-mcp/ssx/internal/signer"
	"github.com/ssx-mcp/ssx/manifest"
)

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
	signs := c.Bool("sign")
	if c.IsSet("key") && !signs {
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
	given, err := in.givenPolicy(c)
	if err != nil {
		return err
	}
	source, err := in.source(c, c.Args().Slice())
	if err != nil {
		return err
	}
	publisher := publish.Publisher{Policy: given, Tell: in.printVerdict}
	if signs {
		publisher.Signer, err = in.signer(c)
		if err != nil {
			return err
		}
	}

	name := quotable(source.Name)
	opened, err := in.openInput(c, source)
	if err != nil {
		return err
	}
	opened.Surface = withServer(opened.Surface, overrides)
	m, err := publisher.Record(name, opened, release)
	if err != nil {
		return err
	}
	if !signs {
		in.warnOfSharedNames(m.Surface().Tools)
	}
	return in.writeManifest(c, m, name)
}

// warnOfSharedNames is for a scan that signs nothing. One that signs shows this among the findings of its checks.
func (in *invocation) warnOfSharedNames(sorted []manifest.Definition) {
	for i := 1; i < len(sorted); i++ {
		if name := sorted[i].Name(); name == sorted[i-1].Name() {
			in.warn(fmt.Sprintf("several tools share a name, such as %.80q; all are recorded", name))
			return
		}
	}
}

// serverOverrides returns what the flags say of the server. The other fields are empty.
func serverOverrides(c *cli.Context) (manifest.Server, error) {
	server := manifest.Server{
		Name:    c.String("server-name"),
		Version: c.String("server-version"),
		Package: c.String("package"),
	}
	if !c.IsSet("server-url") {
		return server, nil
	}
	server.URL = mcpclient.Origin(c.String("server-url"))
	if !urlScheme().MatchString(server.URL) {
		return manifest.Server{}, usage(c, "--server-url takes an http or https URL")
	}
	return server, nil
}

// withServer returns a copy of the surface that has the overrides.
func withServer(original *manifest.Surface, overrides manifest.Server) *manifest.Surface {
	surface := *original
	surface.Server = manifest.Server{
		Name:    cmp.Or(overrides.Name, original.Server.Name),
		Version: cmp.Or(overrides.Version, original.Server.Version),
		URL:     cmp.Or(overrides.URL, original.Server.URL),
		Package: cmp.Or(overrides.Package, original.Server.Package),
	}
	return &surface
}

// releaseFor returns what the flags ask to record beside the surface.
func releaseFor(c *cli.Context) (manifest.Release, error) {
	now, err := signer.Now()
	if err != nil {
		return manifest.Release{}, err
	}
	lifetime, err := duration(c, "expires")
	if err != nil {
		return manifest.Release{}, err
	}
	files, err := artifacts(c)
	if err != nil {
		return manifest.Release{}, err
	}
	release := manifest.Release{ScannedAt: now, Artifacts: files}
	if lifetime > 0 {
		release.ExpiresAt = now.Add(lifetime)
	}
	return release, nil
}
