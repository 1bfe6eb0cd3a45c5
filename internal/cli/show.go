package cli

import (
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/keys"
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
	source, err := in.source(c, c.Args().Slice())
	if err != nil {
		return err
	}
	surface, m, err := in.open(c, source)
	if err != nil {
		return err
	}
	note := ""
	if m != nil {
		note = "Scanned " + m.Release().ScannedAt.UTC().Format(time.RFC3339)
		if expiry := m.Release().ExpiresAt; !expiry.IsZero() {
			note += ", expires " + expiry.UTC().Format(time.RFC3339)
		}
		if m.Signature() == nil {
			note += ", not signed"
		} else {
			note += ", signed by " + keys.Fingerprint(m.Signature().Key) + "; ssx verify says whether you trust that key"
		}
	}
	return in.print(report.Surface(surface, note, styleFor(in.stdout)))
}
