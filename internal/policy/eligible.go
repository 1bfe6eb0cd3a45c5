package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/jsonobject"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/manifest"
)

// A Caller is who asks for tools.
type Caller struct {
	Context      string
	Permissions  []string
	Role         string
	MaxDataClass string              // "" for any
	Assignment   *formats.Assignment // if there is one, its role is the caller's
}

// A Decision says whether a caller may use a tool.
type Decision struct {
	Tool            manifest.Definition
	ScopeRail, Spec *formats.Definition // either may be nil
	Reason          string              // why not; "" if the tool is eligible
}

// Decide returns a decision for each tool, by name. It is the one place where
// eligibility is decided.
func (p Policy) Decide(s *manifest.Surface, caller Caller) []Decision {
	bindings, unused := p.bind(s)
	findings := p.checkEach(s, bindings)
	var nameless []string
	for _, def := range unused {
		if def.ID == "" {
			nameless = append(nameless, def.Place()+" has no id, and may be meant for this tool")
		}
	}
	decisions := make([]Decision, len(bindings))
	for i, b := range bindings {
		d := Decision{Tool: b.tool, ScopeRail: b.of(formats.ScopeRail), Spec: b.of(formats.Spec)}
		var reasons []string
		for _, f := range findings[i] {
			if f.Rule.Class() == finding.Violation {
				reasons = append(reasons, "it violates the policy: "+f.Message)
			}
		}
		if reasons = append(reasons, nameless...); reasons == nil {
			reasons = caller.obstacles(d)
		}
		d.Reason = strings.Join(reasons, "; ")
		decisions[i] = d
	}
	slices.SortStableFunc(decisions, func(a, b Decision) int { return cmp.Compare(a.Tool.Name(), b.Tool.Name()) })
	return decisions
}

func (c Caller) obstacles(d Decision) (reasons []string) {
	unless := func(holds bool, format string, args ...any) {
		if !holds {
			reasons = append(reasons, fmt.Sprintf(format, args...))
		}
	}
	role := c.Role
	if a := c.Assignment; a != nil {
		if !a.Allowed {
			return []string{"the agent policy allows nothing"}
		}
		role = a.Role
		unless(rank(formats.SideEffects, d.SideEffect()) <= rank(formats.SideEffects, a.MaxEffect),
			"its side effect counts as %s, and the role %s goes no further than %s", d.SideEffect(), role, a.MaxEffect)
	}
	if def := d.ScopeRail; def != nil {
		permitted := def.Texts("/eligibility/permittedContexts")
		if slices.Contains(def.Texts("/eligibility/deniedContexts"), c.Context) {
			unless(false, "the context %s is denied", c.Context)
		} else {
			unless(slices.Contains(permitted, c.Context), "--context must be %s", strings.Join(permitted, " or "))
		}
		lacking := missingFrom(c.Permissions, def.Texts("/eligibility/requiredPermissions"))
		unless(len(lacking) == 0, "it needs the permission %s", strings.Join(lacking, " and "))
		if class := dataClass(def); c.MaxDataClass != "" && class >= 0 {
			unless(class <= rank(formats.DataClasses, c.MaxDataClass), "its data is %s", formats.DataClasses[class])
		}
	}
	if d.Spec != nil {
		if roles := d.Spec.Texts("/permissions/allowed_roles"); roles != nil {
			unless(slices.Contains(roles, role), "it is only for the role %s", cmp.Or(strings.Join(roles, " or "), "that nobody has: allowed_roles is empty"))
		}
	}
	return reasons
}

// SideEffect is what the policy states. A hint is only the server's claim, so
// without a definition it is consequential.
func (d Decision) SideEffect() string {
	if d.ScopeRail == nil {
		return "consequential"
	}
	return d.ScopeRail.Text("/sideEffect")
}

// The members of a definition that are meant for the model.
var guidance = []string{"summary", "useWhen", "doNotUseWhen"}

// Listed returns the tool as a catalogue lists it, with the policy's guidance under _meta.
func (d Decision) Listed() map[string]any {
	if d.ScopeRail == nil {
		return d.Tool
	}
	own, _ := d.Tool["_meta"].(map[string]any)
	meta := jsonobject.Merged(own, nil)
	for _, name := range guidance {
		meta[name] = d.ScopeRail.Members()[name]
	}
	return jsonobject.Merged(d.Tool, map[string]any{"_meta": meta})
}

// NeedsConfirmation reports whether a person must allow each call.
func (d Decision) NeedsConfirmation() bool {
	if d.ScopeRail == nil {
		return false
	}
	confirmation := d.ScopeRail.Text("/confirmation")
	return confirmation == "always" || confirmation == "when_consequential" && d.SideEffect() == "consequential"
}

// NeedsRecheck reports whether eligibility must be decided again just before each call.
func (d Decision) NeedsRecheck() bool {
	return d.ScopeRail != nil && d.ScopeRail.Get("/authorization/recheckBeforeExecution").Value == true
}

// Timeout returns how long a call may take, or 0 for no bound.
func (d Decision) Timeout() time.Duration {
	if d.ScopeRail == nil {
		return 0
	}
	milliseconds, _ := d.ScopeRail.Number("/timeoutMs")
	return time.Duration(milliseconds) * time.Millisecond
}

// RateLimit returns how many calls a minute are allowed, if that is limited.
func (d Decision) RateLimit() (perMinute float64, limited bool) {
	if d.Spec == nil {
		return 0, false
	}
	return d.Spec.Number("/safety/rate_limit")
}

// Outputs returns the schema that the policy holds results to, or nil.
func (d Decision) Outputs() any {
	if d.Spec == nil {
		return nil
	}
	return d.Spec.Members()["outputs"]
}

// Record returns the tool as a toolmodel record.
func (d Decision) Record(server manifest.Server) (any, error) {
	version := server.Version
	if d.ScopeRail != nil {
		version = d.ScopeRail.Text("/version")
	}
	return formats.ToRecord(d.Listed(), server.Name, version)
}

// DataClasses returns the classes of data, least sensitive first.
func DataClasses() []string { return slices.Clone(formats.DataClasses) }

// An Assignment is what an agent policy lets one agent do.
type Assignment = formats.Assignment

// ReadAssignment returns one assignment of the TokenX agent policy in a file's content.
func ReadAssignment(file string, data []byte, key string) (*Assignment, error) {
	docs, err := document.Read(file, data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if len(docs) != 1 {
		return nil, fmt.Errorf("%s: an agent policy is one JSON or YAML document, and this file has %d", file, len(docs))
	}
	return formats.ReadAssignment(docs[0], key)
}

// Parse returns the definitions in one file's content, and skips its other documents.
func Parse(file string, data []byte) (Policy, error) {
	docs, err := document.Read(file, data)
	definitions, _ := formats.Definitions(docs)
	return definitions, err
}
