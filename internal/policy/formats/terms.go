package formats

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// Terms are what a definition says about its tool, whatever its format. A reader
// fills in the fields that its format has, and leaves the others unstated.
type Terms struct {
	ID      Field[string]
	Version Field[string]

	// Guidance is the text that a catalogue shows to the model.
	Guidance []Field[any]
	// Examples are the texts of sample requests.
	Examples []Field[string]
	// Unfinished is the first member of a draft that still has a [Todo].
	Unfinished Member

	// Input and Output are the schemas that the tool is expected to declare.
	Input, Output Field[any]
	// Results is the schema that each result of a call is held to.
	Results Field[any]

	// These say who may use the tool. An unstated list restricts nobody.
	Permissions       Field[[]string]
	PermittedContexts Field[[]string]
	DeniedContexts    Field[[]string]
	Roles             Field[[]string]

	// These say what is at stake in a call.
	SideEffect   Field[string]
	DataClasses  Field[[]string]
	PersonalData Field[bool]

	// These say what care a call needs.
	Confirmation   Field[string]
	Recheck        Field[bool]
	TimeoutMs      Field[float64]
	CallsPerMinute Field[float64]

	// These say whether and how a result may be reused.
	Cached       Field[bool]
	CacheSeconds Field[float64]
	CacheScope   Field[string]
}

// Todo opens each value of a draft that a person must fill in.
const Todo = "TODO"

// DataClass returns the most sensitive of the data classes, or "" if there are none.
func (t *Terms) DataClass() string {
	highest := ""
	for _, class := range t.DataClasses.Value {
		if DataClasses.Below(highest, class) {
			highest = class
		}
	}
	return highest
}

// A Scale is a list of words, mildest first.
type Scale []string

// The scales are ScopeRail's. The reader of another format translates its words to these.
var (
	SideEffects   = Scale{"none", "reversible", "consequential"}
	Confirmations = Scale{"never", "when_consequential", "always"}
	DataClasses   = Scale{"public", "internal", "confidential", "restricted"}
	CacheScopes   = Scale{"request", "user", "tenant", "global"}
)

// Below reports whether a is milder than b. A word that is not on the scale is the mildest.
func (s Scale) Below(a, b string) bool { return slices.Index(s, a) < slices.Index(s, b) }

// A Member is the place of a term in a document.
type Member struct {
	// Pointer is set even if the document leaves the term out. It is "" if the format has no such term.
	Pointer string
	Stated  bool
}

// Name returns what messages call the member, such as cache.scope.
func (m Member) Name() string { return strings.Join(pointer.Keys(m.Pointer), ".") }

// Holds reports whether a pointer leads to the member or into it.
func (m Member) Holds(at string) bool { return m.Pointer != "" && pointer.Within(at, m.Pointer) }

// A Field is the value of a term, with the place that it was read from.
type Field[T any] struct {
	Member
	Value T
}

// field reads a string, a boolean or any value. One of another type counts as unstated.
func field[T any](doc document.Doc, at string) Field[T] {
	value, ok := doc.Get(at).Value.(T)
	return Field[T]{Member: Member{Pointer: at, Stated: ok}, Value: value}
}

func numberField(doc document.Doc, at string) Field[float64] {
	value, ok := number(doc.Get(at).Value)
	return Field[float64]{Member: Member{Pointer: at, Stated: ok}, Value: value}
}

func listField(doc document.Doc, at string) Field[[]string] {
	words := doc.Texts(at)
	return Field[[]string]{Member: Member{Pointer: at, Stated: words != nil}, Value: words}
}

func number(v any) (float64, bool) {
	literal, _ := v.(json.Number)
	n, err := literal.Float64()
	return n, err == nil
}
