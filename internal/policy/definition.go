package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check/hidden"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// definition checks what needs no tool.
func (c *checker) definition(def *formats.Definition) {
	for _, problem := range def.Problems {
		c.add(finding.PolicyInvalid, problem.Doc, "", problem.Message)
	}
	switch {
	case def.Problems != nil:
	case def.Format == formats.ScopeRail:
		c.scopeRail(def)
	case def.Members()["outputs"] != nil && !schema.Overlap(schema.NewDocument(def.Members()["outputs"]), schema.NewDocument(envelope)):
		c.add(finding.PolicyDoubtful, def.Get("/outputs"), "", "outputs cannot hold the standard envelope {tool, ok, data, meta}")
	}
}

var envelope = map[string]any{
	"type": "object", "required": []any{"tool", "ok", "data", "meta"}, "additionalProperties": false,
	"properties": map[string]any{
		"tool": map[string]any{"type": "string"}, "ok": map[string]any{"type": "boolean"}, "data": true, "meta": map[string]any{"type": "object"},
	},
}

func (c *checker) scopeRail(def *formats.Definition) {
	when := func(holds bool, rule finding.Rule, at, message string) {
		if holds {
			c.add(rule, def.Get(at), "", message)
		}
	}
	effect, cached := def.Text("/sideEffect"), def.Get("/cache/allowed").Value == true
	when(effect == "consequential" && def.Text("/confirmation") == "never", finding.PolicyInvalid, "/confirmation",
		"confirmation is never, but sideEffect is consequential")
	when(cached && effect != "none", finding.PolicyInvalid, "/cache/allowed",
		"caching is allowed, but a call with side effects must always run")
	when(cached && def.Text("/cache/scope") == "global" && dataClass(def) >= rank(formats.DataClasses, "confidential"), finding.PolicyInvalid, "/cache/scope",
		"caching is global, which would share confidential or restricted data among users")
	for i := range def.Get("/examples").Items() {
		for _, member := range []string{"request", "reason"} {
			at := pointer.Join(pointer.Index("/examples", i), member)
			when(holdsCredential(def.Text(at)), finding.PolicyInvalid, at, fmt.Sprintf("examples.%d.%s holds what looks like a credential; use a placeholder such as <token>", i, member))
		}
	}
	for _, at := range []string{"/summary", "/useWhen", "/doNotUseWhen"} { // a catalogue shows these to the model
		for _, spot := range hidden.In(def.Get(at).Value) {
			c.add(finding.TextHidden, def.Get(at+spot.Path), "", "hidden text in the policy's "+at[1:]+": "+spot.Why)
			c.findings[len(c.findings)-1].After = raw(spot.Text)
		}
	}
	when(effect == "consequential" && def.Get("/authorization/recheckBeforeExecution").Value != true, finding.PolicyDoubtful, "/authorization/recheckBeforeExecution",
		"sideEffect is consequential, but recheckBeforeExecution is false")
	permitted := def.Texts("/eligibility/permittedContexts")
	both := missingFrom(missingFrom(def.Texts("/eligibility/deniedContexts"), permitted), permitted)
	when(len(both) > 0, finding.PolicyDoubtful, "/eligibility/deniedContexts", "the context "+strings.Join(both, ", ")+" is both permitted and denied, so it is denied")

	for _, at := range []string{"/summary", "/useWhen", "/doNotUseWhen", "/eligibility/policyOwner", "/eligibility/requiredPermissions", "/eligibility/permittedContexts", "/authorization/enforcedBy"} {
		if slices.ContainsFunc(append(def.Texts(at), def.Text(at)), func(text string) bool { return strings.HasPrefix(text, todo) }) {
			c.add(finding.PolicyDraft, def.Get(at), "", "the definition is still a draft: fill in each "+todo)
			break
		}
	}
}

var credentials = lazy.Regexp(`\b(?:(?:AKIA|ASIA)[0-9A-Z]{16}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|npm_\w{30,}|xox[abeprs]-[\w-]{10,}` +
	`|[sr]k_(?:live|test)_\w{10,}|sk-[\w-]*\d[\w-]{10,}|sk-[A-Za-z]{20,}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)|-----BEGIN [A-Z ]*PRIVATE KEY` +
	`|://[^\s/:@]+:([^\s/@]+)@|(?i:\b(?:bearer|basic) +([\w.~+/=-]{12,})|(?:passw(?:or)?d|secret|token|api[ _-]?key)["']?(?: *[=:] *| is )["']?([^\s"',]{6,}))`)

// holdsCredential knows the common prefixes. A labelled value counts unless it
// is a placeholder or a plain word.
func holdsCredential(text string) bool {
	return slices.ContainsFunc(credentials().FindAllStringSubmatch(text, -1), func(m []string) bool {
		value := m[1] + m[2] + m[3]
		placeholder := strings.ContainsAny(value, "<>{}*") || strings.HasPrefix(value, "$") || strings.Contains(strings.ToLower(value), "xxx")
		return value == "" || !placeholder && (m[1] != "" || len(value) >= 20 && m[2] != "" || strings.ContainsAny(value, "0123456789"))
	})
}

var (
	wordBreak    = lazy.Regexp(`([a-z0-9])([A-Z])|[^A-Za-z0-9]+`)
	personalData = lazy.Regexp(`\b(e ?mails?|(tele)?phones?|ssn|social security|passport|iban|dob|birth(day|date)?|surname|tax id|national id` +
		`|(first|last|full|given|family) ?name|(home|street|postal|mailing|billing|shipping) address|credit card|card number)\b`)
)

func personalParameters(root any) (names []string) {
	doc := schema.NewDocument(root)
	var visit func(v any)
	visit = func(v any) {
		node := document.Doc{Value: v}
		for name, property := range node.Get("/properties").Members() {
			words := strings.ToLower(wordBreak().ReplaceAllString(name, "$1 $2"))
			if property := (document.Doc{Value: property}); personalData().MatchString(words) && property.Text("/type") != "boolean" || property.Text("/format") == "email" {
				names = append(names, name)
			}
		}
		for key, value := range node.Members() {
			for _, sub := range doc.Subschemas(key, value) {
				visit(sub)
			}
		}
	}
	visit(root)
	slices.Sort(names)
	return slices.Compact(names)
}
