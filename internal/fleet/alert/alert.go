// Package alert tells people when a server's state changes: once for each
// change and channel, and never not at all.
package alert

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// identity is the same for as long as the same things are wrong. Why a server
// is down is left out, since that can differ every time.
func identity(r *review.Result) string {
	state := r.State()
	if state == review.Clean || state == review.Unreachable {
		return string(state)
	}
	var parts []string
	for _, f := range r.Failing() {
		parts = append(parts, fmt.Sprintf("%q", []any{f.Rule, f.Kind, f.Name, f.Path, f.Before, f.After}))
		if f.Before == nil && f.After == nil {
			parts = append(parts, f.Message)
		}
	}
	slices.Sort(parts)
	return canon.Digest([]byte(strings.Join(parts, "\n")))
}

// An Alert is what a webhook or a command gets.
type Alert struct {
	Event    string          `json:"event"`
	Server   string          `json:"server"`
	Time     time.Time       `json:"time"`
	State    string          `json:"state"` // for a receiver that drops repeats
	Summary  string          `json:"summary"`
	Next     string          `json:"next,omitempty"`
	Text     string          `json:"text,omitempty"`
	Findings json.RawMessage `json:"findings"`
}

func newAlert(server string, r *review.Result) Alert {
	a := Alert{Event: string(r.State()), Server: server, Time: time.Now().UTC().Truncate(time.Second), State: identity(r)}
	a.Findings = json.RawMessage(report.JSON(append([]finding.Finding{}, r.Findings...)))
	a.Text = report.Text.Render(r, report.Style{})
	switch r.State() {
	case review.Clean:
		a.Event, a.Summary, a.Text = "recovered", "matches its manifest again", ""
	case review.Drift:
		a.Summary, a.Next = "no longer offers what was pinned", "Stop using it until someone has read the change. If it is fine, accept it with: ssx pin "+server
	case review.Untrusted:
		a.Summary, a.Next = "was not checked, because it has no trusted pin", "Find out who changed its launch or its manifest. If that is fine, run: ssx pin "+server
	case review.Unreachable:
		a.Summary, a.Next = "could not be scanned", "Check the server and its credentials, then run: ssx watch --once "+server
	}
	return a
}

var slackText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "`", "'")

// slack keeps all that is not ssx's own inside code, where Slack links and mentions nothing.
func (a Alert) slack() any {
	const room = 3000 // Slack folds longer messages, and breaks their code blocks
	text := fmt.Sprintf("*ssx: %s.* The MCP server `%.200s` %s.", a.Event, slackText.Replace(safetext.Line(a.Server)), a.Summary)
	details := []rune(slackText.Replace(a.Text))
	if len(details) > room {
		details = append(details[:room], []rune("\n… ssx watch --once shows the rest.")...)
	}
	if block := strings.TrimSpace(string(details) + "\n" + slackText.Replace(safetext.Line(a.Next))); block != "" {
		text += "\n```" + block + "```"
	}
	return map[string]any{"text": text, "unfurl_links": false, "unfurl_media": false}
}
