package proxy

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// A decision is what guard did, in the word of the audit log.
type decision string

const (
	allow    decision = "allow"
	refuse   decision = "refuse"
	withhold decision = "withhold"
	tolerate decision = "tolerate"
)

// An auditEntry is one line of the audit log. It never holds a call's arguments.
type auditEntry struct {
	Decision decision  `json:"decision"`
	Enforced bool      `json:"enforced"`
	Event    string    `json:"event"`
	Name     string    `json:"name,omitempty"`
	Reason   string    `json:"reason,omitempty"`
	Server   string    `json:"server"`
	Time     time.Time `json:"time"`

	// These tell the lines of many machines apart.
	User     string `json:"user"`
	Host     string `json:"host"`
	Client   string `json:"client"`
	Manifest string `json:"manifest"`
}

// audit completes an entry and writes it. It logs a failure, and also returns it.
func (g *guard) audit(entry auditEntry) error {
	if g.config.Audit == nil {
		return nil
	}
	entry.Enforced = !g.config.Observe
	entry.Name = shortName(entry.Name)
	approval := g.rules().Approval()
	entry.Server = approval.Signed.Server.Name
	entry.Manifest = approval.Digest
	entry.User = g.config.User
	entry.Host = g.config.Host
	if client := g.client.identity.Load(); client != nil {
		entry.Client = shortName(text(object(client.info)["name"]))
	}
	entry.Time = time.Now().UTC()
	line, _ := json.Marshal(entry) // Strings and the present time always encode.

	g.auditMu.Lock()
	defer g.auditMu.Unlock()
	_, err := fmt.Fprintln(g.config.Audit, safetext.Defuse(safetext.JSON(string(line))))
	if err != nil {
		g.config.Say("cannot write the audit log: " + err.Error())
	}
	return err
}

// shortName bounds a name, which a peer chooses.
func shortName(name string) string { return fmt.Sprintf("%.200s", name) }

// report writes a refusal to the audit log and to the log.
func (g *guard) report(what decision, event, name string, refusal *enforce.Refusal) {
	_ = g.audit(auditEntry{Decision: what, Event: event, Name: name, Reason: refusal.Reason})
	subject := event
	if name != "" {
		subject += " " + shortName(name)
	}
	line := fmt.Sprintf("guard %s the %s, because %s", g.verb(what), subject, refusal.Reason)
	if refusal.NeedsReview {
		line += "; review it with: " + g.config.ReviewCommand
	}
	g.config.Say(line)
}

// verb words a decision for the log, which must not claim what an observing guard does not do.
func (g *guard) verb(what decision) string {
	if g.config.Observe {
		return "would " + string(what)
	}
	return string(what) + "s"
}

// reportRefusal reports a refusal, if there is one, and says whether to enforce it.
func (g *guard) reportRefusal(event, name string, refusal *enforce.Refusal) (enforced bool) {
	if refusal == nil {
		return false
	}
	g.report(refuse, event, name, refusal)
	return !g.config.Observe
}

// reportSuspension may quote the error in full, since no model reads either log.
func (g *guard) reportSuspension(cause error) {
	_ = g.audit(auditEntry{Decision: withhold, Event: "approval", Reason: cause.Error()})
	g.config.Say(fmt.Sprintf("guard %s everything and %s every call: %v", g.verb(withhold), g.verb(refuse), cause))
}

func (g *guard) reportApproval(news string) {
	_ = g.audit(auditEntry{Decision: allow, Event: "approval", Reason: news})
	g.config.Say(news)
}

// reportIneligible names the tools that the policy withholds, less those that
// the old rules withheld for the same reason. At the start, old is nil.
func (g *guard) reportIneligible(old *enforce.Rules) {
	rules := g.rules()
	for _, definition := range rules.Approval().Signed.Tools {
		name := definition.Name()
		refusal := rules.Tool(name).CheckEligible()
		if refusal == nil || old != nil && sameRefusal(old.Tool(name).CheckEligible(), refusal) {
			continue
		}
		g.report(withhold, "tool", name, refusal)
	}
}

// sameError reports whether a failure would only repeat one that is in the log.
func sameError(a, b error) bool { return a != nil && b != nil && a.Error() == b.Error() }

func sameRefusal(a, b *enforce.Refusal) bool { return a != nil && b != nil && *a == *b }
