package formats

import (
	d "github.com/ssx-mcp/ssx/internal/document"
)

// ScopeRail's scales, mildest first.
var (
	SideEffects   = []string{"none", "reversible", "consequential"}
	Confirmations = []string{"never", "when_consequential", "always"}
	DataClasses   = []string{"public", "internal", "confidential", "restricted"}
	CacheScopes   = []string{"request", "user", "tenant", "global"}
)

// ScopeRailID is the shape of a definition's id.
var ScopeRailID = d.Matching(`^[a-z][a-z0-9._-]{2,79}$`)

var anyObject = d.Object(d.Fields{"*": d.Anything})

var scopeRailShape = d.Object(d.Fields{
	"id":           ScopeRailID,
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
	"inputSchema":   anyObject,
	"outputSchema":  anyObject,
	"sideEffect":    d.Word(SideEffects...),
	"confirmation":  d.Word(Confirmations...),
	"authorization": d.Object(d.Fields{"enforcedBy": d.Text(2, 120), "recheckBeforeExecution": d.Bool}),
	"dataClasses?":  d.Set(0, 8, d.Word(DataClasses...)),
	"timeoutMs?":    d.Integer(1, 300_000),
	"cache?":        d.Object(d.Fields{"allowed": d.Bool, "ttlSeconds?": d.Integer(0, 86_400), "scope?": d.Word(CacheScopes...)}),
	"examples?":     d.List(0, 6, d.Object(d.Fields{"request": d.Text(3, 500), "expectedUse": d.Bool, "reason?": d.Text(0, 500)})),
})
