package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

var environment = [][2]string{
	{"SSX_HOME", "The folder with your key, trust list and OAuth tokens. By default it is ssx in your config folder."},
	{"SSX_KEY", "The text of the signing key, where --key is not given."},
	{"SSX_KEY_PASSPHRASE", "The key's passphrase, in place of a prompt."},
	{"SSX_TRUST", "A trust list's file, or a key, where --trust is not given."},
	{"SSX_OAUTH_CLIENT_SECRET", "The secret for --oauth-client-id."},
	{"SOURCE_DATE_EPOCH", "The time that a manifest records, in seconds since 1970."},
	{"CI", "If it is set, signing never creates a key."},
	{"NO_COLOR", "If it is set, there is no colour."},
}

// Manual returns the man page, from the same texts as --help. urfave/cli's own
// leaves out the descriptions, and with them the examples.
func Manual(version string) string {
	app := new(invocation).app()
	var page strings.Builder
	fmt.Fprintf(&page, ".TH SSX 1 \"\" \"ssx %s\"\n.nh\n.ad l\n.SH NAME\nssx \\- %s\n.SH SYNOPSIS\n%s\n.SH DESCRIPTION\n%s.SH COMMANDS\n",
		version, roff(app.Usage), roff(app.UsageText), paragraphs(app.Description))
	item := func(term, meaning string) { fmt.Fprintf(&page, ".TP\n\\fB%s\\fR\n%s\n", roff(term), roff(meaning)) }
	for _, c := range everyCommand(app.Name, app.Commands) {
		summary := strings.ToUpper(c.Usage[:1]) + c.Usage[1:] + "."
		fmt.Fprintf(&page, ".SS %s\n.nf\n%s\n.fi\n%s", c.HelpName, roff(c.UsageText), paragraphs(summary+"\n\n"+strings.ReplaceAll(c.Description, sourceHelp, "")))
		for _, flag := range c.Flags {
			term, meaning, _ := strings.Cut(cli.FlagStringer(flag), "\n ")
			item(term, strings.ReplaceAll(meaning, "\n ", " "))
		}
	}
	page.WriteString(".SH ENVIRONMENT\n")
	for _, variable := range environment {
		item(variable[0], variable[1])
	}
	return page.String()
}

// paragraphs keeps the lines of those that have indented ones.
func paragraphs(text string) (page string) {
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		if strings.Contains(paragraph, "\n  ") {
			page += ".PP\n.nf\n" + roff(paragraph) + "\n.fi\n"
		} else if paragraph != "" {
			page += ".PP\n" + roff(paragraph) + "\n"
		}
	}
	return page
}

func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "\n", "\n\\&").Replace(text)
}
