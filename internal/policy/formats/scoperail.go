package formats

import (
	"slices"
	"strings"

	d "github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// ScopeRail is the format of a ScopeRail tool definition.
var ScopeRail = &Format{
	Name:      "ScopeRail definition",
	CoversAll: true,
	likeness:  scopeRailLikeness,
	shape:     scopeRailShape,
	read:      readScopeRail,
}

// scopeRailLikeness needs two signs, because one alone, such as summary, is common elsewhere.
func scopeRailLikeness(doc d.Doc) int {
	id := countMembers(doc, "id")
	telling := countMembers(doc,
		"eligibility", "useWhen", "doNotUseWhen", "sideEffect", "confirmation", "authorization", "summary")
	switch {
	case telling+id >= 2:
		return probable + telling
	case !doc.Quoted && countMembers(doc, "id", "inputSchema") == 2:
		return probable
	}
	return unlike
}

var (
	anyObject   = d.Object(d.Fields{"*": d.Anything})
	scopeRailID = d.Matching(`^[a-z][a-z0-9._-]{2,79}$`)
)

// IsScopeRailID reports whether a text may be the id of a ScopeRail definition.
func IsScopeRailID(id string) bool { return d.Doc{Value: id}.Check(scopeRailID) == nil }

// scopeRailShape accepts exactly what ScopeRail's published schema does.
var scopeRailShape = d.Object(d.Fields{
	"id":           scopeRailID,
	"version":      d.Text(1, 40),
	"summary":      d.Text(12, 400),
	"useWhen":      d.Set(1, 12, d.Text(3, 240)),
	"doNotUseWhen": d.Set(1, 12, d.Text(3, 240)),
	"eligibility": d.Object(d.Fields{
		"policyOwner":         d.Text(2, 120),
		"requiredPermissions": d.Set(0, 32, d.Text(1, 160)),
		"permittedContexts":   d.Set(1, 32, d.Text(1, 160)),
		"deniedContexts?":     d.Set(0, 32, d.Text(1, 160)),
	}),
	"inputSchema":  anyObject,
	"outputSchema": anyObject,
	"sideEffect":   d.Word(SideEffects...),
	"confirmation": d.Word(Confirmations...),
	"authorization": d.Object(d.Fields{
		"enforcedBy":             d.Text(2, 120),
		"recheckBeforeExecution": d.Bool,
	}),
	"dataClasses?": d.Set(0, 8, d.Word(DataClasses...)),
	"timeoutMs?":   d.Integer(1, 300_000),
	"cache?": d.Object(d.Fields{
		"allowed":     d.Bool,
		"ttlSeconds?": d.Integer(0, 86_400),
		"scope?":      d.Word(CacheScopes...),
	}),
	"examples?": d.List(0, 6, d.Object(d.Fields{
		"request":     d.Text(3, 500),
		"expectedUse": d.Bool,
		"reason?":     d.Text(0, 500),
	})),
})

func readScopeRail(doc d.Doc) Terms {
	return Terms{
		ID:      field[string](doc, "/id"),
		Version: field[string](doc, "/version"),
		Guidance: []Field[any]{
			field[any](doc, "/summary"),
			field[any](doc, "/useWhen"),
			field[any](doc, "/doNotUseWhen"),
		},
		Examples:          scopeRailExamples(doc),
		Unfinished:        firstTodo(doc),
		Input:             field[any](doc, "/inputSchema"),
		Output:            field[any](doc, "/outputSchema"),
		Permissions:       listField(doc, "/eligibility/requiredPermissions"),
		PermittedContexts: listField(doc, "/eligibility/permittedContexts"),
		DeniedContexts:    listField(doc, "/eligibility/deniedContexts"),
		SideEffect:        field[string](doc, "/sideEffect"),
		DataClasses:       listField(doc, "/dataClasses"),
		Confirmation:      field[string](doc, "/confirmation"),
		Recheck:           field[bool](doc, "/authorization/recheckBeforeExecution"),
		TimeoutMs:         numberField(doc, "/timeoutMs"),
		Cached:            field[bool](doc, "/cache/allowed"),
		CacheSeconds:      numberField(doc, "/cache/ttlSeconds"),
		CacheScope:        field[string](doc, "/cache/scope"),
	}
}

// scopeRailExamples returns the free text of each example, where a credential could be pasted.
func scopeRailExamples(doc d.Doc) (texts []Field[string]) {
	for i := range doc.Get("/examples").Items() {
		example := pointer.Index("/examples", i)
		texts = append(texts, field[string](doc, example+"/request"), field[string](doc, example+"/reason"))
	}
	return texts
}

// draftedMembers are those in which a draft may leave a [Todo].
var draftedMembers = []string{
	"/summary",
	"/useWhen",
	"/doNotUseWhen",
	"/eligibility/policyOwner",
	"/eligibility/requiredPermissions",
	"/eligibility/permittedContexts",
	"/authorization/enforcedBy",
}

// firstTodo returns the first member that a person has yet to fill in, if any.
func firstTodo(doc d.Doc) Member {
	isTodo := func(text string) bool { return strings.HasPrefix(text, Todo) }
	for _, at := range draftedMembers {
		if isTodo(doc.Text(at)) || slices.ContainsFunc(doc.Texts(at), isTodo) {
			return Member{Pointer: at, Stated: true}
		}
	}
	return Member{}
}
