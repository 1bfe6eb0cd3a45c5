package policy

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/manifest"
)

const base = `id: find_user
version: "1"
summary: Finds one user by address.
useWhen: [asked to]
doNotUseWhen: [not asked to]
eligibility: {policyOwner: us, requiredPermissions: [read, users], permittedContexts: [chat, batch], deniedContexts: [email]}
sideEffect: reversible
confirmation: always
dataClasses: [public, confidential]
timeoutMs: 100
cache: {allowed: false}
authorization: {enforcedBy: us, recheckBeforeExecution: true}
examples: [{request: find me, expectedUse: true}]
inputSchema: {type: object, properties: {workEmail: {type: [string, "null"]}}}
outputSchema: {type: object}
---
id: Find_User
inputs: {type: object, properties: {workEmail: {anyOf: [{type: "null"}, {type: string}], description: Ours.}}}
safety: {rate_limit: 10, pii_allowed: true}
permissions: {allowed_roles: [admin, file_editor]}
`

// edited returns the base policy with pairs of texts replaced.
func edited(t *testing.T, pairs ...string) Policy {
	t.Helper()
	docs, err := document.Read("p.yaml", []byte(strings.NewReplacer(pairs...).Replace(base)))
	if err != nil {
		t.Fatal(err)
	}
	p, _ := fromDocuments(docs)
	return p
}

func surface(t *testing.T, names ...string) *manifest.Surface {
	s := &manifest.Surface{Server: manifest.Server{Name: "My CRM"}}
	for _, name := range names {
		s.Tools = append(s.Tools, fixture.JSON(t, `{"name": "`+name+`", "annotations": {"readOnlyHint": false}, "outputSchema": {"type": "object"},
			"inputSchema": {"type": "object", "properties": {"workEmail": {"type": ["string", "null"]}}}}`).(map[string]any))
	}
	return s
}

func rules(findings []finding.Finding) string {
	var parts []string
	for _, f := range findings {
		parts = append(parts, fmt.Sprint(strings.TrimPrefix(string(f.Rule), "policy-"), ":", f.Line))
	}
	return strings.Join(parts, " ")
}

func TestCheck(t *testing.T) {
	for _, c := range [][]string{
		{""},
		{"", "id: find_user", "id: tool.find_user"},
		{"", "id: find_user", "id: my-crm.find_user"},
		{"", "find me", "'use the token <token>, as the password is required'"},
		{"missing:0 unused:1", "id: find_user", "id: other.find_user"},
		{"invalid:2", `"1"`, "1"},
		{"invalid:10", "timeoutMs", "timeoutMS"},
		{"invalid:19", "rate_limit", "rate_limt"},
		{"invalid:8", "reversible", "consequential", "always", "never"},
		{"invalid:11", "allowed: false", "allowed: true"},
		{"invalid:13", "find me", "use AKIA" + strings.Repeat("A", 16)},
		{"invalid:13", "find me", "'password: hunter22'"},
		{"mismatch:7", "reversible", "none"},
		{"invalid:11 mismatch:7", "reversible", "none", "allowed: false", "allowed: true, scope: global"},
		{"mismatch:14", `[string, "null"]`, "string"},
		{"mismatch:14", `[string, "null"]`, `[string, "null", number]`},
		{"mismatch:14", `"null"]}}}`, `"null"]}, more: {}}}`},
		{"doubtful:15", "outputSchema: {type: object", "outputSchema: {type: object, required: [a]"},
		{"doubtful:6", "[email]", "[batch]"},
		{"doubtful:12", "reversible", "consequential", "Execution: true", "Execution: false"},
		{"doubtful:19", "pii_allowed: true", "pii_allowed: false"},
		{"", "safety:", "outputs: {type: object}\nsafety:"},
		{"doubtful:19 doubtful:19", "safety:", "outputs: {type: object, properties: {ok: {type: string}}}\nsafety:"},
		{"draft:4", "[asked to]", "[TODO soon]"},
		{"text-hidden:3", "Finds one user by address.", `"Finds one \u202e user."`},
	} {
		findings := edited(t, c[1:]...).Check(surface(t, "find_user"))
		if got := rules(findings); got != c[0] || strings.Contains(fmt.Sprint(findings), "hunter") {
			t.Errorf("%q: got %q: %v", c, got, findings)
		}
	}
	if got := rules(edited(t).Check(surface(t, "find_user", "FIND_USER"))); got != "missing:1 missing:17 missing:1 missing:17" {
		t.Errorf("two tools on one id: %s", got)
	}
	if got := rules(append(edited(t), edited(t)[0]).Check(surface(t, "find_user"))); got != "missing:1" {
		t.Errorf("two definitions for one tool: %s", got)
	}
}

func TestWeakening(t *testing.T) {
	// Each edit weakens the policy, so its reverse does not.
	for _, c := range [][3]string{
		{"[read, users]", "[read]"}, {"[chat, batch]", "[chat, batch, cron]"}, {", deniedContexts: [email]", ""}, {"reversible", "none"},
		{"always", "when_consequential"}, {"public, confidential", "internal"}, {"dataClasses: [public, confidential]", ""}, {"100", "200"},
		{"Execution: true", "Execution: false"}, {"rate_limit: 10", "rate_limit: 11"}, {"rate_limit: 10, ", ""}, {"[admin,", "[admin, guest,"},
		{"permissions: {allowed_roles: [admin, file_editor]}", ""}, {"allowed: false", "allowed: true"},
		{"allowed: false", "allowed: true, ttlSeconds: 9", "allowed: true, ttlSeconds: 5"}, {"allowed: false", "allowed: true", "allowed: true, scope: user"},
		{"allowed: false", "allowed: true, scope: tenant", "allowed: true, scope: user"}, {"pii_allowed: true", "pii_allowed: true", "pii_allowed: false"},
	} {
		strong, weak, s := edited(t), edited(t, c[0], c[1]), surface(t, "find_user")
		if c[2] != "" {
			strong = edited(t, c[0], c[2])
		}
		if there, back := weak.Since(strong, s, nil), strong.Since(weak, s, nil); len(there) != 1 || there[0].Rule != finding.PolicyWeakened || len(back) != 1 || back[0].Rule != finding.PolicyChanged {
			t.Errorf("%q: %s, and back %s", c, rules(there), rules(back))
		}
	}
	for want, p := range map[string]Policy{"": edited(t, "read, users", "users, read"), "weakened:0": edited(t)[:1], "description-changed:4": edited(t, "[asked to]", "[always]")} {
		if got := rules(p.Since(edited(t), surface(t, "find_user"), nil)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEveryHiddenStringGivesAFindingThatHoldsIt(t *testing.T) {
	const quoted, text = `"Finds one \u202e user."`, "Finds one \u202e user."
	for want, edits := range map[string][]string{
		"text-hidden:3 text-hidden:4":   {"Finds one user by address.", quoted, "[asked to]", "[" + quoted + "]"},
		"text-hidden:6":                 {"[chat, batch]", "[chat, " + quoted + "]"},
		"text-hidden:20 text-hidden:20": {"[admin, file_editor]", "[" + quoted + ", " + quoted + "]"},
		"invalid:2 text-hidden:3":       {`"1"`, "1", "Finds one user by address.", quoted},
		"":                              {"Ours.", quoted},
	} {
		findings := edited(t, edits...).Check(surface(t, "find_user"))
		if got := rules(findings); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		for _, f := range findings {
			var after string
			_ = json.Unmarshal(f.After, &after)
			if f.Rule == finding.TextHidden && after != text {
				t.Errorf("%s: After is %s", want, f.After)
			}
		}
	}
}

func TestAPolicyFollowsItsToolThroughARename(t *testing.T) {
	renamed := []string{"id: find_user", "id: get_user", "id: Find_User", "id: get_user"}
	weaker := append([]string{"[read, users]", "[read]"}, renamed...)
	for name, c := range map[string]struct {
		earlier, current Policy
		want             string
	}{
		"only the ids change":   {earlier: edited(t), current: edited(t, renamed...), want: ""},
		"it is weaker":          {earlier: edited(t), current: edited(t, weaker...), want: "weakened:6"},
		"a spec is dropped":     {earlier: edited(t), current: edited(t, renamed...)[:1], want: "weakened:0"},
		"the ids stay behind":   {earlier: edited(t), current: edited(t), want: "weakened:0 weakened:0"},
		"the ids changed first": {earlier: edited(t, renamed...), current: edited(t, weaker...), want: "weakened:6"},
	} {
		findings := c.current.Since(c.earlier, surface(t, "get_user"), map[string]string{"get_user": "find_user"})
		if got := rules(findings); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Name != "get_user" }) {
			t.Errorf("%s: not under the new name: %v", name, findings)
		}
	}
}

// stored returns a policy as it comes back from a manifest of the surface.
func stored(t *testing.T, p Policy, s *manifest.Surface) Policy {
	t.Helper()
	m, err := manifest.Build(s, manifest.Release{ScannedAt: time.Unix(1e9, 0), Policy: p.Values()})
	if err != nil {
		t.Fatal(err)
	}
	return Stored(m, "m.json", nil)
}

func TestForServerKeepsEachDefinitionWithItsTool(t *testing.T) {
	for _, c := range []struct {
		tools    []string
		id, want string
	}{
		{tools: []string{"find_user"}, id: "find_user", want: "find_user"},
		{tools: []string{"find_user"}, id: "tool.find_user", want: "tool.find_user"},
		{tools: []string{"find_user"}, id: "my-crm.find_user", want: "find_user"},
		{tools: []string{"find_user"}, id: "tool.my-crm.find_user", want: "find_user"},
		{tools: []string{"ls"}, id: "my-crm.ls", want: "tool.ls"},
		{tools: []string{"ls", "tool.ls"}, id: "my-crm.ls", want: "sales.ls"},
		{tools: []string{"my-crm:find_user", "find_user"}, id: "my-crm.find_user", want: "my-crm.find_user"},
		{tools: []string{"find_user"}, id: "my-crm.gone", want: "my-crm.gone"},
		{tools: []string{"find_user"}, id: "sales.find_user", want: ""},
	} {
		p := stored(t, edited(t, "id: find_user", "id: "+c.id)[:1], surface(t, c.tools...))
		rebound := p.ForServer("My CRM", "sales")
		got := ""
		for _, value := range rebound.Values() {
			got += value["id"].(string)
		}
		if got != c.want {
			t.Errorf("%s among %q became %q, want %q", c.id, c.tools, got, c.want)
		}
		if c.id == c.want && &rebound[0] != &p[0] {
			t.Errorf("%s: an unchanged policy was copied", c.id)
		}
		if p.Values()[0]["id"] != c.id {
			t.Errorf("%s: the original was changed", c.id)
		}
	}
	if Policy(nil).ForServer("a", "b") != nil {
		t.Error("no policy became one")
	}
	pinned := surface(t, "find_user")
	pinned.Server.Name = "sales"
	fromFile := edited(t, "id: find_user", "id: my-crm.find_user", "id: Find_User", "id: My CRM:Find_User")
	if findings := fromFile.ForServer("My CRM", "sales").Check(pinned); len(findings) > 0 {
		t.Error(findings)
	}
}

func TestEqual(t *testing.T) {
	p := edited(t)
	if !p.Equal(stored(t, p, surface(t, "find_user"))) || !p.Equal(Policy{p[1], p[0]}) {
		t.Error("storing or reordering changed the policy")
	}
	if p.Equal(edited(t, "100", "200")) || (Policy{p[0], p[0]}).Equal(p) {
		t.Error("different policies are equal")
	}
}

func TestADecisionJoinsTheTermsOfBothFormats(t *testing.T) {
	s := surface(t, "find_user")
	s.Tools[0]["_meta"] = map[string]any{"own": true}
	d := edited(t, "safety:", "outputs: {type: object}\nsafety:").Decide(s, Caller{})[0]
	rate, limited := d.RateLimit()
	got := fmt.Sprint(d.NeedsConfirmation(), d.NeedsRecheck(), d.Timeout(), rate, limited, d.Outputs())
	if want := "true true 100ms 10 true map[type:object]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	got = fmt.Sprint(d.Listed()["_meta"], s.Tools[0]["_meta"])
	want := "map[doNotUseWhen:[not asked to] own:true summary:Finds one user by address. useWhen:[asked to]] map[own:true]"
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDecide(t *testing.T) {
	for want, change := range map[string]func(*Caller){
		"":                            func(*Caller) {},
		"the context must be chat or": func(c *Caller) { c.Context = "" },
		"the context email is denied": func(c *Caller) { c.Context = "email" },
		"the permission users":        func(c *Caller) { c.Permissions = []string{"read"} },
		"only for the role admin":     func(c *Caller) { c.Role = "" },
		"its data is confidential":    func(c *Caller) { c.MaxDataClass = "internal" },
		"allows nothing":              func(c *Caller) { c.Assignment = &formats.Assignment{} },
		"no further than none": func(c *Caller) {
			c.Assignment = &formats.Assignment{Allowed: true, Role: "repo_reader", MaxEffect: "none"}
		},
	} {
		caller := Caller{Context: "chat", Permissions: []string{"users", "read"}, Role: "admin", MaxDataClass: "confidential"}
		change(&caller)
		d := edited(t).Decide(surface(t, "other", "find_user"), caller)
		if !strings.Contains(d[0].Reason, want) || (want == "") != (d[0].Reason == "") || !strings.Contains(d[1].Reason, "no ScopeRail definition") {
			t.Errorf("got %q and %q, want %q", d[0].Reason, d[1].Reason, want)
		}
	}
	editor := Caller{Assignment: &formats.Assignment{Allowed: true, Role: "file_editor", MaxEffect: "reversible"}}
	if s := surface(t, "a"); Policy(nil).Decide(s, Caller{})[0].Reason != "" || !strings.Contains(Policy(nil).Decide(s, editor)[0].Reason, "counts as consequential") {
		t.Error("without a policy, a tool is eligible, and its effect is unstated")
	}
	if d := edited(t, "id: Find_User", "di: Find_User")[1:].Decide(surface(t, "find_user"), Caller{}); !strings.Contains(d[0].Reason, "has no id") {
		t.Errorf("a restriction without an id is lost: %q", d[0].Reason)
	}
}

func TestDraftsOfRealToolsPassTheCheck(t *testing.T) {
	for _, path := range fixture.Shared(t, "corpus/*/*.json") {
		s, _ := manifest.NewSurface(fixture.JSON(t, fixture.Read(t, path)).(map[string]any))
		dir, fail := t.TempDir(), func(message string) { t.Error(message) }
		if _, err := Init(dir, s, InitOptions{Warn: fail}); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(dir, filepath.Join(dir, "loop")); err != nil {
			t.Log(err)
		}
		p, err := Load([]string{dir, dir}, document.Content, fail)
		if got := rules(p.Check(s)); err != nil || strings.Count(got, "draft") != len(s.Tools) || len(strings.Fields(got)) != len(s.Tools) {
			t.Errorf("%s: %s, %v", path, got, err)
		}
	}
}

func FuzzDefinitions(f *testing.F) {
	f.Add(base)
	f.Add("# Specs\n```yaml\nid: find_user\ninputs: &a {type: object}\noutputs: *a\n```\n")
	f.Add(`{"tools": [{"id": "find_user", "inputs": {}}], "assignments": []}`)
	f.Fuzz(func(t *testing.T, text string) {
		docs, _ := document.Read("p.yaml", []byte(text))
		for _, doc := range docs {
			_, _ = formats.ReadAssignment(doc, "a")
		}
		p, _ := fromDocuments(docs)
		s := surface(t, "find_user")
		if changes := p.Since(p, s, nil); changes != nil {
			t.Fatalf("it differs from itself: %v", changes)
		}
		violated := slices.ContainsFunc(p.Check(s), func(f finding.Finding) bool {
			return f.Name == "find_user" && f.Rule.Class() == finding.Violation
		})
		if decision := p.Decide(s, Caller{Context: "chat", Role: "admin", Permissions: []string{"read", "users"}})[0]; violated && decision.Reason == "" {
			t.Fatal("a tool that violates its policy is eligible")
		}
	})
}
