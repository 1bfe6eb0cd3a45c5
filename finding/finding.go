// Package finding holds the one result type of ssx, with its classes and
// rules. Rule ids are permanent; later releases may add rules.
package finding

import (
	"encoding/json"
	"slices"
)

// A Finding is one difference between two surfaces, or one reason not to rely
// on a manifest.
type Finding struct {
	Rule    Rule
	Fails   bool   // whether it fails the run; see [Class.FailsByDefault]
	Server  string // the server's name, where it is known
	File    string // the manifest or the policy file that it concerns, where that is known
	Line    int    // in a policy file; otherwise 0
	Kind    Kind   // empty if it concerns the manifest or the surface as a whole
	Name    string // of the tool, prompt, template or resource
	Path    string // a JSON Pointer into that definition
	Message string // may quote a server: escape it before showing it

	// Each is nil where there is no such value, which is not the same as null.
	Before, After json.RawMessage
	// Witness proves a break: arguments that the old input schema accepts and the
	// new one rejects, or a result that the new output schema accepts and the old
	// one rejects.
	Witness json.RawMessage
}

// A Kind is a part of a surface.
type Kind string

// The parts of a surface.
const (
	Instructions Kind = "instructions"
	Tool         Kind = "tool"
	Prompt       Kind = "prompt"
	Template     Kind = "template"
	Resource     Kind = "resource"
)

// MarshalJSON writes the finding as it stands in a JSON report.
func (f Finding) MarshalJSON() ([]byte, error) {
	nameIf := func(kind Kind) *string {
		if f.Kind != kind || f.Name == "" && kind != Tool {
			return nil
		}
		return &f.Name
	}
	return json.Marshal(struct {
		Rule     Rule            `json:"rule"`
		Class    Class           `json:"class"`
		Fails    bool            `json:"fails"`
		Server   string          `json:"server"`
		File     string          `json:"file,omitempty"`
		Line     int             `json:"line,omitempty"`
		Tool     *string         `json:"tool,omitempty"`
		Prompt   *string         `json:"prompt,omitempty"`
		Template *string         `json:"template,omitempty"`
		Resource *string         `json:"resource,omitempty"`
		Path     string          `json:"path"`
		Message  string          `json:"message"`
		Before   json.RawMessage `json:"before,omitempty"`
		After    json.RawMessage `json:"after,omitempty"`
		Witness  json.RawMessage `json:"witness,omitempty"`
	}{
		f.Rule, f.Rule.Class(), f.Fails, f.Server, f.File, f.Line,
		nameIf(Tool), nameIf(Prompt), nameIf(Template), nameIf(Resource),
		f.Path, f.Message, f.Before, f.After, f.Witness,
	})
}

// A Class says what a finding means for those who rely on the server.
type Class string

// The classes, worst first.
const (
	Untrusted   Class = "untrusted"   // the manifest failed
	Unreachable Class = "unreachable" // the server could not be scanned
	Violation   Class = "violation"   // against the MCP specification or a policy
	Risky       Class = "risky"       // what a tool says of its own behaviour changed
	Breaking    Class = "breaking"    // an earlier call or a reader of results may fail
	Unknown     Class = "unknown"     // proven neither harmless nor breaking
	Text        Class = "text"        // what a model or a client reads changed
	Added       Class = "added"       // something new is on offer
	Compatible  Class = "compatible"  // constraints changed, and nothing breaks
	Warning     Class = "warning"     // worth a look
	Cosmetic    Class = "cosmetic"    // the same meaning, written another way
)

var classes = []Class{Untrusted, Unreachable, Violation, Risky, Breaking, Unknown, Text, Added, Compatible, Warning, Cosmetic}

// Classes returns every class, worst first.
func Classes() []Class { return slices.Clone(classes) }

// FailsByDefault reports whether the class fails a run that was not told
// which classes should.
func (c Class) FailsByDefault() bool { return c != Cosmetic && c != Warning }
