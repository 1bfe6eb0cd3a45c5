package enforce

import (
	"maps"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/manifest"
)

// A Connection is how guard reaches the server. One server shows its lists in
// other forms over other connections, and that is no change.
type Connection struct {
	// Protocol is the version that the server speaks.
	Protocol string
	// HasHeaders is set where x-mcp-header takes effect.
	HasHeaders bool
}

// versionsByMember says which versions of the protocol have a member of a
// definition. Versions are dates, so they compare as text.
var versionsByMember = map[string]struct{ since, until string }{
	"annotations":  {since: "2025-03-26"},
	"title":        {since: "2025-06-18"},
	"outputSchema": {since: "2025-06-18"},
	"_meta":        {since: "2025-06-18"},
	"icons":        {since: "2025-11-25"},
	"execution":    {since: "2025-11-25", until: "2026-07-28"},
}

// lacks reports whether a version, which is "" if unknown, has no such member.
func lacks(version, member string) bool {
	versions := versionsByMember[member]
	removed := versions.until != "" && version >= versions.until
	return version != "" && (version < versions.since || removed)
}

// inSignedVersion returns a live list without the differences that come only
// of its protocol version. It changes nothing if the scan spoke the same one.
func (o *Offer) inSignedVersion(signed []manifest.Definition, live []any) []any {
	if o.connection.Protocol == o.Rules.approval.Signed.Protocol {
		return live
	}
	signedByName := map[string]manifest.Definition{}
	for _, definition := range signed {
		signedByName[definition.Label()] = definition
	}
	converted := make([]any, len(live))
	for i, item := range live {
		converted[i] = item
		members, _ := item.(map[string]any)
		if definition, ok := signedByName[manifest.Definition(members).Label()]; ok && members != nil {
			converted[i] = o.convert(members, definition)
		}
	}
	return converted
}

// convert does that for one definition, and notes the form of a tool's results.
func (o *Offer) convert(live, signed manifest.Definition) map[string]any {
	converted := maps.Clone(live)
	for member := range versionsByMember {
		switch {
		case live[member] == nil && signed[member] != nil && lacks(o.connection.Protocol, member):
			converted[member] = signed[member]
		case signed[member] == nil && lacks(o.Rules.approval.Signed.Protocol, member):
			delete(converted, member)
		}
	}
	if form := formOf(live["outputSchema"], signed["outputSchema"], o.connection); form != asSigned {
		o.forms[signed.Name()] = form
		converted["outputSchema"] = signed["outputSchema"]
	}
	return converted
}

// A resultForm is how a server's structured results relate to the signed outputSchema.
type resultForm int

const (
	asSigned resultForm = iota
	// wrapped results are in an object, which the signed schema does not have.
	wrapped
	// unwrapped results lack the object that the signed schema has.
	unwrapped
	// unstructured results are those of a version that has no structuredContent.
	unstructured
)

func formOf(live, signed any, connection Connection) resultForm {
	switch {
	case live == nil && signed != nil && lacks(connection.Protocol, "outputSchema"):
		return unstructured
	case live == nil || signed == nil:
		return asSigned
	case needsWrapping(signed) && canon.Equal(wrapSchema(signed), live):
		return wrapped
	case needsWrapping(live) && canon.Equal(wrapSchema(live), signed):
		return unwrapped
	}
	return asSigned
}

// InSignedForm returns a structured result in the form that the signed outputSchema describes.
func (t *Tool) InSignedForm(structured any) any {
	members, _ := structured.(map[string]any)
	inner, isWrapped := members[wrapperKey]
	switch {
	case t.form == wrapped && isWrapped:
		return inner
	case t.form == unwrapped:
		return map[string]any{wrapperKey: structured}
	}
	return structured
}
