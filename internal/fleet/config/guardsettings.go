package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/document"
)

// GuardSettings say how guard treats a server.
type GuardSettings struct {
	// Tolerate holds lists of classes, with commas.
	Tolerate []string
	// Allow and Deny hold patterns for the names of tools. An empty Allow allows all.
	Allow, Deny []string
	Contact     string
	// Place is where the tolerance is set.
	Place string

	// hasTolerance is also set by an empty list.
	hasTolerance bool
}

var guardSettingsShape = document.OrNull(document.Object(document.Fields{
	"tolerate?": textsShape,
	"allow?":    textsShape,
	"deny?":     textsShape,
	"contact?":  document.Scalar,
}))

// readGuardSettings returns nil if there are none.
func readGuardSettings(doc document.Doc) *GuardSettings {
	if doc.Value == nil {
		return nil
	}
	settings := &GuardSettings{
		Tolerate: doc.Get("/tolerate").Scalars(),
		Allow:    doc.Get("/allow").Scalars(),
		Deny:     doc.Get("/deny").Scalars(),
		Place:    doc.Place(),

		hasTolerance: doc.Get("/tolerate").Value != nil,
	}
	if contact := doc.Get("/contact"); contact.IsScalar() {
		settings.Contact = contact.Scalars()[0]
	}
	return settings
}

// GuardSettings returns the server's own settings, and the project's where it has none.
// What either denies is denied. It returns nil if ssx.yaml says nothing of guard.
func (s *Server) GuardSettings() *GuardSettings {
	own, shared := s.guardSettings, s.project.guardSettings
	if own == nil || shared == nil {
		return cmp.Or(own, shared)
	}
	merged := *own
	if !own.hasTolerance {
		merged.hasTolerance = shared.hasTolerance
		merged.Tolerate = shared.Tolerate
		merged.Place = shared.Place
	}
	if len(own.Allow) == 0 {
		merged.Allow = shared.Allow
	}
	merged.Deny = slices.Concat(shared.Deny, own.Deny)
	merged.Contact = cmp.Or(own.Contact, shared.Contact)
	return &merged
}

// tolerates reports whether a flag's classes stay within the settings, which may be nil. Without a tolerance there, any do.
func (g *GuardSettings) tolerates(lists []string) bool {
	if g == nil || !g.hasTolerance {
		return true
	}
	isComma := func(r rune) bool { return r == ',' || r == ' ' }
	own := strings.FieldsFunc(strings.Join(g.Tolerate, ","), isComma)
	given := strings.FieldsFunc(strings.Join(lists, ","), isComma)
	return !slices.ContainsFunc(given, func(class string) bool { return class != "none" && !slices.Contains(own, class) })
}
