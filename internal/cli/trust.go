package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/locate"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/internal/trust"
	"github.com/ssx-mcp/ssx/keys"
)

func (in *invocation) trustCommand() *cli.Command {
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
			Name:      "add",
			Usage:     "trust a key",
			UsageText: "ssx trust add [--server PATTERNS] [--expires DURATION] KEY|FILE... | --domain HOST",
			Description: `Example:
  ssx trust add --server 'acme-*' --expires 365d release.pub
  ssx trust add --server 'acme-*' --domain acme.example`,
			Flags: append([]cli.Flag{
				&cli.StringFlag{Name: "server", Usage: "only for servers whose name matches `PATTERNS`, such as 'acme-*,!acme-test'"},
				&cli.StringFlag{Name: "expires", Usage: "only for this `DURATION` from now"},
				trustFileFlag(),
				&cli.StringFlag{Name: "domain", Usage: "take the key from the proof that `HOST` gives the MCP registry"},
				&cli.StringFlag{Name: "timeout", Value: "60s", Usage: "give the domain this `DURATION` to answer"},
			}, tlsFlags()...),
			Action: in.trustAdd,
		}, {
			Name:        "list",
			Usage:       "show the trusted and the revoked keys",
			UsageText:   "ssx trust list",
			Description: "Example:\n  ssx trust list",
			Flags:       []cli.Flag{trustFileFlag()},
			Action:      in.trustShow,
		}, {
			Name:        "revoke",
			Usage:       "refuse all that a key has signed",
			UsageText:   "ssx trust revoke KEY|FILE|FINGERPRINT...",
			Description: "Example:\n  ssx trust revoke release.pub",
			Flags:       []cli.Flag{trustFileFlag()},
			Action:      in.trustRevoke,
		}},
	}
}

func trustFileFlag() cli.Flag {
	return &cli.StringFlag{Name: "list", Usage: "use the list in `FILE`, not your own"}
}

func (in *invocation) trustEditor(c *cli.Context) trust.Editor {
	if os.Getenv("SSX_TRUST") != "" && !c.IsSet("list") && c.Command.Name != "revoke" {
		in.warn("this is your own list, and SSX_TRUST takes its place; --list names another")
	}
	return trust.Editor{Loader: in.trustLoader(), File: c.String("list")}
}

// keyOperands returns the keys and files to add or revoke.
func (in *invocation) keyOperands(c *cli.Context) []string {
	operands := in.operands(c)
	// The shell has split a key that was pasted without quotes.
	if len(operands) > 1 && operands[0] == "ssh-ed25519" {
		return []string{strings.Join(operands, " ")}
	}
	return operands
}

func (in *invocation) trustAdd(c *cli.Context) error {
	lifetime, err := duration(c, "expires")
	if err != nil {
		return err
	}
	servers := c.String("server")
	if strings.ContainsFunc(servers, func(r rune) bool { return r < ' ' || r == '"' }) {
		return usage(c, "--server takes patterns without quotes or line breaks")
	}
	sources, err := in.keysToAdd(c)
	if err != nil {
		return err
	}
	edit, err := in.trustEditor(c).Add(sources, servers, lifetime)
	return in.tellEdit(c, edit, err)
}

// keysToAdd returns the keys and files that were given, or else the keys of the domain.
func (in *invocation) keysToAdd(c *cli.Context) ([]string, error) {
	operands := in.keyOperands(c)
	switch {
	case !c.IsSet("domain") && anySet(c, "timeout", "ca", "cert", "cert-key"):
		return nil, usage(c, "--timeout, --ca, --cert and --cert-key are for --domain")
	case !c.IsSet("domain"):
		return operands, nil
	case len(operands) > 0:
		return nil, usage(c, "give either --domain or keys")
	case !c.IsSet("server"):
		return nil, usage(c, "--domain needs --server, since a domain vouches only for its own servers")
	}
	return in.domainKeys(c, strings.ToLower(c.String("domain")))
}

// domainKeys fetches a domain's keys, and returns each as a line with the domain as its comment.
func (in *invocation) domainKeys(c *cli.Context, domain string) (lines []string, err error) {
	timeout, err := duration(c, "timeout")
	if err != nil {
		return nil, err
	}
	client, err := mcpclient.HTTPClient(tlsFiles(c))
	if err != nil {
		return nil, err
	}
	ctx, stop := interruptible()
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	found, err := locate.DomainKeys(ctx, domain, locate.Options{Client: client})
	if err != nil {
		return nil, err
	}
	for _, key := range found {
		// The fingerprint is shown even where the list already has the key.
		in.say("%s publishes the key %s.", domain, keys.Fingerprint(key))
		lines = append(lines, keys.Format(key)+" "+domain)
	}
	return lines, nil
}

func (in *invocation) trustRevoke(c *cli.Context) error {
	edit, err := in.trustEditor(c).Revoke(in.keyOperands(c))
	return in.tellEdit(c, edit, err)
}

// tellEdit says how an edit of a list went.
func (in *invocation) tellEdit(c *cli.Context, edit trust.Edit, err error) error {
	if errors.Is(err, trust.ErrNoKey) {
		return usage(c, "%v", err)
	}
	if err != nil {
		return err
	}
	if len(edit.Added) == 0 {
		in.say("%s already says so.", edit.File)
	}
	for _, entry := range edit.Added {
		in.say("%s: %s", edit.File, describeEntry(entry))
	}
	return nil
}

func (in *invocation) trustShow(c *cli.Context) error {
	if len(in.operands(c)) > 0 {
		return usage(c, "list takes no arguments; name another list with --list")
	}
	list, err := in.trustEditor(c).Entries()
	if err != nil {
		return err
	}
	if len(list) == 0 {
		in.say("No key is trusted yet. Add one with ssx trust add KEY.")
	}
	var text strings.Builder
	for _, entry := range list {
		// A revocation stands for all of a key's lines.
		if entry.Revoked || !list.Revokes(entry.Key) {
			fmt.Fprintf(&text, "%s\n  %s\n", describeEntry(entry), keys.Format(entry.Key))
		}
	}
	return in.print(safetext.Lines(text.String()))
}

func describeEntry(entry keys.Entry) string {
	text := keys.Fingerprint(entry.Key)
	if entry.Comment != "" {
		text += " (" + entry.Comment + ")"
	}
	if entry.Revoked {
		return text + " is revoked"
	}
	servers := entry.Servers
	if servers == "" || servers == "*" {
		servers = "every server"
	}
	text += " is trusted for " + servers
	if entry.Namespaces != "" {
		text += ", in the namespaces " + entry.Namespaces
	}
	if !entry.ValidAfter.IsZero() {
		text += ", from " + entry.ValidAfter.UTC().Format(time.RFC3339)
	}
	if !entry.ValidBefore.IsZero() {
		text += ", until " + entry.ValidBefore.UTC().Format(time.RFC3339)
	}
	return text
}
