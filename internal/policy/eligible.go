package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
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
