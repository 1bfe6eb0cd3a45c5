package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
)

// A Caller is who asks for tools.
type Caller struct {
	Context      string
	Permissions  []string
	Role         string
	MaxDataClass string      // One of [DataClasses], or "" for any.
	Assignment   *Assignment // If there is one, its role is the caller's.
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
		const format = "%s: an agent policy is one JSON or YAML document, and this file has %d"
		return nil, fmt.Errorf(format, file, len(docs))
	}
	return formats.ReadAssignment(docs[0], key)
}

// requirements has a row for each thing that a definition can ask of a caller.
// A row says why the caller does not meet it, or returns "".
var requirements = []func(Caller, *formats.Terms) string{
	wrongContext,
	lackingPermissions,
	dataTooSensitive,
	wrongRole,
}

// refusals returns every reason why the caller may not use a tool that violates no policy.
func (c Caller) refusals(d Decision) (reasons []string) {
	if a := c.Assignment; a != nil {
		if !a.Allowed {
			return []string{"the agent policy allows nothing"}
		}
		if effect := d.sideEffect(); formats.SideEffects.Below(a.MaxEffect, effect) {
			const format = "its side effect counts as %s, and the role %s goes no further than %s"
			reasons = append(reasons, fmt.Sprintf(format, effect, a.Role, a.MaxEffect))
		}
	}
	for _, terms := range d.terms {
		for _, requirement := range requirements {
			if reason := requirement(c, terms); reason != "" {
				reasons = append(reasons, reason)
			}
		}
	}
	return reasons
}

// wrongContext lets a denial win over a permission.
func wrongContext(c Caller, t *formats.Terms) string {
	if slices.Contains(t.DeniedContexts.Value, c.Context) {
		return "the context " + c.Context + " is denied"
	}
	if t.PermittedContexts.Stated && !slices.Contains(t.PermittedContexts.Value, c.Context) {
		return "the context must be " + strings.Join(t.PermittedContexts.Value, " or ")
	}
	return ""
}

func lackingPermissions(c Caller, t *formats.Terms) string {
	lacking := without(t.Permissions.Value, c.Permissions)
	if len(lacking) == 0 {
		return ""
	}
	return "it needs the permission " + strings.Join(lacking, " and ")
}

func dataTooSensitive(c Caller, t *formats.Terms) string {
	if c.MaxDataClass != "" && formats.DataClasses.Below(c.MaxDataClass, t.DataClass()) {
		return "its data is " + t.DataClass()
	}
	return ""
}

// wrongRole refuses a caller without a role wherever roles are listed.
func wrongRole(c Caller, t *formats.Terms) string {
	role := c.Role
	if c.Assignment != nil {
		role = c.Assignment.Role
	}
	switch {
	case !t.Roles.Stated || slices.Contains(t.Roles.Value, role):
		return ""
	case len(t.Roles.Value) == 0:
		return "it is only for the role that nobody has: allowed_roles is empty"
	}
	return "it is only for the role " + strings.Join(t.Roles.Value, " or ")
}
