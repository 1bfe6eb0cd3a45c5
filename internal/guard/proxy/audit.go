package proxy

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/internal/safetext"
)

// record writes one decision to the audit log, and reports whether that worked.
func (g *guard) record(event, name, decision, reason string) bool {
	if g.Audit == nil {
		return true
	}
	entry := map[string]any{"time": time.Now().UTC(), "server": g.Signed.Server.Name, "event": event, "decision": decision, "enforced": !g.Observe}
	if name != "" {
		entry["name"] = fmt.Sprintf("%.200s", name)
	}
	if reason != "" {
		entry["reason"] = reason
	}
	line, _ := json.Marshal(entry) // strings and a time
	g.auditing.Lock()
	defer g.auditing.Unlock()
	_, err := fmt.Fprintln(g.Audit, safetext.Defuse(safetext.JSON(string(line))))
	if err != nil {
		g.Say("cannot write the audit log: " + err.Error())
	}
	return err == nil || g.Observe
}

func (g *guard) report(verb, event, name, why string) {
	g.record(event, name, verb, why)
	if g.Observe {
		verb = "would " + verb
	} else {
		verb += "s"
	}
	message := fmt.Sprintf("guard %s the %s, because %s", verb, strings.TrimSpace(fmt.Sprintf("%s %.200s", event, name)), why)
	if strings.Contains(why, "signed") {
		message += "; review it with: " + g.Review
	}
	g.Say(message)
}

func (g *guard) withhold(kind, name, why string) { g.report("withhold", kind, name, why) }

// refuses reports a refusal, and whether it is to be enforced.
func (g *guard) refuses(event, name, why string) bool {
	g.report("refuse", event, name, why)
	return !g.Observe
}
