package channel

import (
	"context"
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/internal/safetext"
)

// maxSlackDetails is in characters. Slack folds longer messages, and breaks their code blocks.
const maxSlackDetails = 3000

// slackEscapes keeps text from making a link or a mention, and from closing its code block.
var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "'")

// A slackMessage is the body that an incoming webhook of Slack takes.
type slackMessage struct {
	Text        string `json:"text"`
	UnfurlLinks bool   `json:"unfurl_links"`
	UnfurlMedia bool   `json:"unfurl_media"`
}

func postSlack(ctx context.Context, d Delivery) error {
	return post(ctx, d.Target[0], slackMessage{Text: slackText(d)})
}

// slackText keeps all that is not ssx's own inside code, where Slack links and mentions nothing.
func slackText(d Delivery) string {
	server := slackEscapes.Replace(safetext.Line(d.Alert.Server))
	text := fmt.Sprintf("*ssx: %s.* The MCP server `%.200s` %s.", d.Alert.Event, server, d.Alert.Summary)
	if d.Alert.Refused > 0 {
		text += fmt.Sprintf(" Slack refused %d of the alerts before this one.", d.Alert.Refused)
	}

	next := slackEscapes.Replace(clip(safetext.Line(d.Alert.Next)))
	block := strings.TrimSpace(slackDetails(d) + "\n" + next)
	if block == "" {
		return text
	}
	return text + "\n```" + block + "```"
}

// slackDetails returns as much of the report as Slack has room for.
func slackDetails(d Delivery) string {
	details := slackEscapes.Replace(d.Alert.Text)
	start := fmt.Sprintf("%.*s", maxSlackDetails, details)
	switch {
	case start == details:
		return details
	case d.Recheck == "":
		return start + "\n…"
	}
	return start + "\n… " + d.Recheck + " shows the rest."
}
