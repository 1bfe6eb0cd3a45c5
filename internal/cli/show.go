package cli

import (
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
)

func (in *invocation) showCommand() *cli.Command {
	return &cli.Command{
		Name:      "show",
		Usage:     "lay out what a server offers, for a person to read",
		UsageText: "ssx show SOURCE",
		Description: sourceHelp + `

Example:
  ssx show server.json
  ssx show -- npx -y some-mcp-server`,
		Flags:  append(sourceFlags(), resourcesFlag()),
		Action: in.show,
	}
}

func (in *invocation) show(c *cli.Context) error {
	surface, m, _, err := in.surface(c)
	if err != nil {
		return err
	}
	return in.print(report.Surface(surface, releaseNotes(m), styleFor(in.stdout)))
}

// releaseNotes says what a manifest records beside the surface.
func releaseNotes(m *manifest.Manifest) []string {
	if m == nil {
		return nil
	}
	release := m.Release()
	note := "Scanned " + release.ScannedAt.UTC().Format(time.RFC3339)
	if !release.ExpiresAt.IsZero() {
		note += ", expires " + release.ExpiresAt.UTC().Format(time.RFC3339)
	}
	if m.Signature() == nil {
		note += ", not signed"
	} else {
		note += ", signed by " + keys.Fingerprint(m.Signature().Key) + "; ssx verify says whether you trust that key"
	}
	notes := []string{note}
	for _, artifact := range release.Artifacts {
		notes = append(notes, "Artifact "+artifact.Name+", "+artifact.Digest)
	}
	if len(release.Policy) > 0 {
		notes = append(notes, "It holds a policy; ssx catalog shows whom that admits")
	}
	return notes
}
