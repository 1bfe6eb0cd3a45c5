package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

// environment lists the variables that ssx reads.
var environment = []struct{ name, meaning string }{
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
	page := fmt.Sprintf(".TH SSX 1 \"\" \"ssx %s\"\n.nh\n.ad l\n", version)
	page += ".SH NAME\nssx \\- " + roff(app.Usage) + "\n"
	page += ".SH SYNOPSIS\n" + roff(app.UsageText) + "\n"
	page += ".SH DESCRIPTION\n" + roffParagraphs(app.Description)
	page += ".SH COMMANDS\n"
	for _, command := range everyCommand(app.Name, app.Commands) {
		page += roffCommand(command)
	}
	page += ".SH ENVIRONMENT\n"
	for _, variable := range environment {
		page += roffItem(variable.name, variable.meaning)
	}
	return page
}

func roffCommand(command *cli.Command) string {
	summary := strings.ToUpper(command.Usage[:1]) + command.Usage[1:] + "."
	// The page explains a SOURCE once, at its top.
	description := strings.ReplaceAll(command.Description, sourceHelp, "")
	text := ".SS " + command.HelpName + "\n"
	text += ".nf\n" + roff(command.UsageText) + "\n.fi\n"
	text += roffParagraphs(summary + "\n\n" + description)
	for _, flag := range command.Flags {
		term, meaning, _ := strings.Cut(describeFlag(flag), "\n ")
		text += roffItem(term, strings.ReplaceAll(meaning, "\n ", " "))
	}
	return text
}

func roffItem(term, meaning string) string {
	return fmt.Sprintf(".TP\n\\fB%s\\fR\n%s\n", roff(term), roff(meaning))
}

// roffParagraphs keeps the line breaks of a paragraph that has indented lines.
func roffParagraphs(text string) string {
	var page string
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		if strings.Contains(paragraph, "\n  ") {
			page += ".PP\n.nf\n" + roff(paragraph) + "\n.fi\n"
		} else if paragraph != "" {
			page += ".PP\n" + roff(paragraph) + "\n"
		}
	}
	return page
}

// roff escapes text. Each line opens with \&, so that none can be taken for a request.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "\n", "\n\\&").Replace(text)
}
