package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/internal/signer"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

func outputFlag() cli.Flag {
	return &cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `FILE`, not to stdout"}
}

// keyFlag collects its values, only so that keyFile can refuse a second one.
func keyFlag() cli.Flag {
	return &cli.StringSliceFlag{
		Name:      "key",
		Usage:     "sign with the key in `FILE`, or through ssh-agent if that is a .pub\n(default: $SSX_KEY, else your own key)",
		KeepSpace: true,
	}
}

// keyFile returns the value of --key, or "".
func keyFile(c *cli.Context) (string, error) {
	files := c.StringSlice("key")
	switch len(files) {
	case 0:
		return "", nil
	case 1:
		return files[0], nil
	}
	return "", usage(c, "--key is given %d times; sign with one key, and add each other with ssx sign --add", len(files))
}

func (in *invocation) keyFinder() signer.Finder {
	return signer.Finder{Read: in.read, AskPassphrase: in.askPassphrase, Say: in.sayText, Warn: in.warn}
}

func (in *invocation) signer(c *cli.Context) (*signer.Signer, error) {
	file, err := keyFile(c)
	if err != nil {
		return nil, err
	}
	return in.keyFinder().Find(file)
}

// printVerdict shows what was found in a surface that is about to be recorded or signed.
func (in *invocation) printVerdict(verdict review.Verdict) {
	in.note(verdict.PolicyFindings)
	if verdict.CheckFindings != nil && len(verdict.CheckFindings.Findings) > 0 {
		in.warn("ssx check finds this in what is being signed:")
		in.note(verdict.CheckFindings)
	}
}

// writeManifest writes a manifest where -o says, and tells what it holds. An error names the source.
func (in *invocation) writeManifest(c *cli.Context, m *manifest.Manifest, source string) error {
	return in.writeNamingSigners(c, m, source, nil)
}

// writeNamingSigners is writeManifest for a command that has a trust list, whose comments name the signers.
func (in *invocation) writeNamingSigners(c *cli.Context, m *manifest.Manifest, source string, names keys.TrustList) error {
	data, err := m.Encode()
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	if err := in.write(c.String("output"), data); err != nil {
		return err
	}
	if expiry := m.Release().ExpiresAt; !expiry.IsZero() && expiry.Before(time.Now()) {
		in.warn("the manifest has already expired, at " + expiry.Format(time.RFC3339))
	}

	content := safetext.Line(report.Describe(m.Surface().Server, len(m.Surface().Tools)))
	message := "Recorded " + content + ", unsigned"
	if m.Signature() != nil {
		message = "Signed " + content + ", by " + describeSigners(m.Signatures(), names)
	}
	if c.IsSet("output") {
		in.say("%s: %s", c.String("output"), message)
	} else if m.Signature() != nil {
		in.sayText(message)
	}
	return nil
}

// describeSigners names each key once.
func describeSigners(signatures []manifest.Signature, names keys.TrustList) string {
	var signers []string
	for _, s := range signatures {
		name := verify.Signer{Key: s.Key, Comment: names.Comment(s.Key)}.String()
		if !slices.Contains(signers, name) {
			signers = append(signers, name)
		}
	}
	return safetext.Line(strings.Join(signers, " and "))
}
