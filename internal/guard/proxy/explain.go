package proxy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// statusTool is the name of the one tool that guard offers of its own.
const statusTool = "ssx_status"

// maxExplained bounds how many signed definitions of a kind an explanation names.
const maxExplained = 50

// explains reports whether guard has a tool of its own. A signed tool keeps its name.
func (g *guard) explains() bool {
	rules := g.rules()
	isTaken := rules.IsSigned(finding.Tool, statusTool) && rules.Suspension() == nil
	return rules.Approval().Contact != "" && !g.config.Observe && !isTaken
}

// withStatusTool adds guard's tool to an offer of tools, while anything is withheld.
func (g *guard) withStatusTool(tools *enforce.Offer) []any {
	if !g.explains() || len(g.withheldLines(tools)) == 0 {
		return tools.Definitions
	}
	status := map[string]any{
		"name":  statusTool,
		"title": "Why something is withheld",
		"description": fmt.Sprintf("ssx guard is withholding all or part of the server %s. "+
			"This tool says what, why, and whom the user can ask.", g.serverName()),
		"inputSchema": map[string]any{"type": "object", "properties": map[string]any{}},
		"annotations": map[string]any{"readOnlyHint": true, "openWorldHint": false},
	}
	return append(slices.Clip(tools.Definitions), status)
}

// announceStatusTool tells the client if guard's tool has come or gone. Any list can be the cause.
func (g *guard) announceStatusTool() {
	tools := g.lists.withKind(finding.Tool)
	last := tools.last.Load()
	if last == nil || !g.explains() {
		return
	}
	isNeeded := len(g.withheldLines(last.offer)) > 0
	if wasShown := g.statusIsShown.Swap(isNeeded); wasShown != isNeeded {
		g.announce(tools.Notice(), nil)
	}
}

// explanation is the result of a call to guard's tool.
func (g *guard) explanation(tools *enforce.Offer) map[string]any {
	text := fmt.Sprintf("ssx guard withholds nothing of the server %s now.", g.serverName())
	if lines := g.withheldLines(tools); len(lines) > 0 {
		text = fmt.Sprintf("ssx guard withholds this of the server %s:\n- %s\n%s",
			g.serverName(), strings.Join(lines, "\n- "), g.nextStep())
	}
	if tools.Err != nil {
		text = g.refusalText("ssx guard withholds every tool", tools.CheckUse(statusTool))
	}
	return g.completeResult("tools/call", map[string]any{"content": []any{map[string]any{"type": "text", "text": text}}})
}

// withheldLines says what is withheld and why. What the user has left out on purpose is not among it.
func (g *guard) withheldLines(tools *enforce.Offer) []string {
	rules := g.rules()
	if suspension := rules.Suspension(); suspension != nil {
		return []string{"everything, because " + suspension.Reason}
	}
	lines := explainOffer(finding.Tool, tools)
	for _, l := range g.lists.all {
		if last := l.last.Load(); last != nil && l.kind != finding.Tool {
			lines = append(lines, explainOffer(l.kind, last.offer)...)
		}
	}
	if c := g.upstream.latest(); c != nil {
		if _, refusal := rules.Instructions(text(c.Instructions)); refusal != nil {
			lines = append(lines, "its new instructions, because "+refusal.Reason)
		}
	}
	return lines
}

// explainOffer only counts what is not signed, since even a name is the server's text.
func explainOffer(kind finding.Kind, offer *enforce.Offer) []string {
	var lines []string
	unnamed := 0
	for _, name := range slices.Sorted(maps.Keys(offer.Withheld)) {
		switch {
		case !offer.IsMissed(name):
		case offer.Rules.IsSigned(kind, name) && len(lines) < maxExplained:
			lines = append(lines, fmt.Sprintf("the %s %s, because %s", kind, shortName(name), offer.Withheld[name].Reason))
		default:
			unnamed++
		}
	}
	switch {
	case unnamed == 1:
		lines = append(lines, fmt.Sprintf("one %s that nobody has approved yet", kind))
	case unnamed > 1:
		lines = append(lines, fmt.Sprintf("%d %ss that nobody has approved yet", unnamed, kind))
	}
	return lines
}

// serverName is the user's or the signer's name for the server, and never the live one.
func (g *guard) serverName() string {
	if name := g.rules().Approval().Signed.Server.Name; name != "" {
		return fmt.Sprintf("%q", shortName(name))
	}
	return "behind it"
}

// nextStep says how the user gets back what is withheld.
func (g *guard) nextStep() string {
	step := "A person can review that with: " + g.config.ReviewCommand
	if suspension := g.rules().Suspension(); suspension != nil && !suspension.NeedsReview {
		step = "Guard's log says more."
	}
	if contact := g.rules().Approval().Contact; contact != "" {
		step += "\nWhom to ask: " + contact
	}
	return step
}

// refusalText words a refusal for the model, which passes it on to the user.
func (g *guard) refusalText(what string, refusal *enforce.Refusal) string {
	text := fmt.Sprintf("%s, because %s", what, refusal.Reason)
	if refusal.Detail != "" {
		text += " " + refusal.Detail
	}
	text += ". This concerns the server " + g.serverName() + "."
	contact := g.rules().Approval().Contact
	switch {
	case mcpclient.NeedsSignIn(refusal.ListErr):
		return text + " " + signInStep
	case refusal.NeedsReview:
		return text + " " + g.nextStep()
	case refusal.InArguments:
		return text + " Correct the arguments, and call again."
	case contact != "":
		return text + " Whom to ask: " + contact
	}
	return text + " Whoever set up guard can say more."
}
