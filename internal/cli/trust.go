package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/home"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/keys"
)

func (in *invocation) trustCommand() *cli.Command {
	list := func() cli.Flag {
		return &cli.StringFlag{Name: "list", Usage: "use the list in `FILE`, not your own"}
	}
	return &cli.Command{
		Name:      "trust",
		Usage:     "edit the list of keys whose signatures count",
		UsageText: "ssx trust add|list|revoke",
		Description: `Your own list applies wherever neither --trust nor SSX_TRUST is given.
Its revocations always apply.

Example:
  ssx trust add release.pub`,
		Action: noSuchCommand,
		Subcommands: []*cli.Command{{
			Name: "add", Usage: "trust a key", UsageText: "ssx trust add [--server PATTERNS] [--expires DURATION] KEY|FILE...",
			Description: "Example:\n  ssx trust add --server 'acme-*' --expires 365d release.pub",
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "server", Usage: "only for servers whose name matches `PATTERNS`, such as 'acme-*,!acme-test'"},
				&cli.StringFlag{Name: "expires", Usage: "only for this `DURATION` from now"},
				list(),
			},
			Action: in.trustAdd,
		}, {
			Name: "list", Usage: "show the trusted and the revoked keys", UsageText: "ssx trust list",
			Description: "Example:\n  ssx trust list",
			Flags:       []cli.Flag{list()},
			Action:      in.trustList,
		}, {
			Name: "revoke", Usage: "refuse all that a key has signed", UsageText: "ssx trust revoke KEY|FILE|FINGERPRINT...",
			Description: "Example:\n  ssx trust revoke release.pub",
			Flags:       []cli.Flag{list()},
			Action:      in.trustRevoke,
		}},
	}
}

func (in *invocation) trustAdd(c *cli.Context) error {
	lifetime, err := duration(c, "expires")
	if err != nil {
		return err
	}
	if strings.ContainsFunc(c.String("server"), func(r rune) bool { return r < ' ' || r == '"' }) {
		return usage(c, "--server takes patterns without quotes or line breaks")
	}
	return in.editTrust(c, in.operands(c), func(e *keys.Entry) {
		if e.Servers = cmp.Or(c.String("server"), e.Servers); lifetime > 0 {
			e.ValidBefore = time.Now().Add(lifetime)
		}
	})
}

func (in *invocation) trustRevoke(c *cli.Context) error {
	sources := in.operands(c)
	for i, source := range sources {
		if !strings.HasPrefix(source, "SHA256:") {
			continue
		}
		list, err := in.chosenList(c)
		if err != nil {
			return err
		}
		j := slices.IndexFunc(list, func(e keys.Entry) bool { return keys.Fingerprint(e.Key) == source })
		if j < 0 {
			return fmt.Errorf("no key in the list has the fingerprint %s; give the key itself", source)
		}
		sources[i] = list[j].String()
	}
	return in.editTrust(c, sources, func(e *keys.Entry) { e.Revoked = true })
}

func (in *invocation) editTrust(c *cli.Context, sources []string, adjust func(*keys.Entry)) error {
	if len(sources) > 1 && sources[0] == "ssh-ed25519" { // a key pasted without quotes
		sources = []string{strings.Join(sources, " ")}
	}
	entries, err := in.readTrust(sources)
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		return usage(c, "an Ed25519 public key, or a file with one, is missing")
	}
	for i := range entries {
		adjust(&entries[i])
	}
	path := c.String("list")
	if path == "" {
		h, err := home.Find()
		if err != nil {
			return err
		}
		if err := h.Make(); err != nil {
			return err
		}
		path = h.TrustFile()
	}
	added, err := home.AddTrust(path, entries)
	if err != nil {
		return err
	}
	if len(added) == 0 {
		in.say("%s already says so.", path)
	}
	for _, e := range added {
		in.say("%s: %s", path, describeEntry(e, added))
	}
	return nil
}

func (in *invocation) chosenList(c *cli.Context) (keys.TrustList, error) {
	if c.IsSet("list") {
		return in.readTrust([]string{c.String("list")})
	}
	return home.Trust()
}

func (in *invocation) trustList(c *cli.Context) error {
	if len(in.operands(c)) > 0 {
		return usage(c, "list takes no arguments; name another list with --list")
	}
	list, err := in.chosenList(c)
	if err != nil {
		return err
	}
	if len(list) == 0 {
		in.say("No key is trusted yet. Add one with ssx trust add KEY.")
	}
	var out strings.Builder
	for _, e := range list {
		if e.Revoked || !list.Revokes(e.Key) { // a revocation stands for all of a key's lines
			fmt.Fprintf(&out, "%s\n  %s\n", describeEntry(e, list), keys.Format(e.Key))
		}
	}
	return in.print(safetext.Lines(out.String()))
}

func describeEntry(e keys.Entry, list keys.TrustList) string {
	text := keys.Fingerprint(e.Key)
	if e.Comment != "" {
		text += " (" + e.Comment + ")"
	}
	if list.Revokes(e.Key) {
		return text + " is revoked"
	}
	if text += " is trusted for "; e.Servers == "" || e.Servers == "*" {
		text += "every server"
	} else {
		text += e.Servers
	}
	if e.Namespaces != "" {
		text += ", in the namespaces " + e.Namespaces
	}
	if !e.ValidAfter.IsZero() {
		text += ", from " + e.ValidAfter.UTC().Format(time.RFC3339)
	}
	if !e.ValidBefore.IsZero() {
		text += ", until " + e.ValidBefore.UTC().Format(time.RFC3339)
	}
	return text
}
