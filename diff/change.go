package diff

import (
	"encoding/json"

	"github.com/ssx-mcp/ssx/finding"
)

// A change is a finding that does not yet say which definition it is about.
type change struct {
	rule    finding.Rule
	path    string // a JSON Pointer
	message string
	before  any // absent for what was added
	after   any // absent for what was removed
	witness json.RawMessage
}

// as returns the change with a rule and a message.
func (c change) as(rule finding.Rule, message string) change {
	c.rule = rule
	c.message = message
	return c
}

// toFindings turns the changes to one definition into findings.
func toFindings(kind finding.Kind, name string, changes []change) []finding.Finding {
	findings := make([]finding.Finding, len(changes))
	for i, c := range changes {
		findings[i] = finding.Finding{
			Rule:    c.rule,
			Kind:    kind,
			Name:    name,
			Path:    c.path,
			Message: c.message,
			Before:  rawJSON(c.before),
			After:   rawJSON(c.after),
			Witness: c.witness,
		}
	}
	return findings
}
