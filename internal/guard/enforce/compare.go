package enforce

import (
	"cmp"
	"fmt"

	"github.com/ssx-mcp/ssx/diff"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/manifest"
)

// changeWords say what kind of change has been made. The rule's id follows them.
var changeWords = map[finding.Class]string{
	finding.Risky:      "in a way that could be dangerous",
	finding.Breaking:   "in a way that breaks its callers",
	finding.Unknown:    "in a way that may break its callers",
	finding.Text:       "in its words or defaults",
	finding.Added:      "by an addition",
	finding.Compatible: "in what it takes or gives",
}

// compare notes why each definition is withheld, and returns the changes that are tolerated, by name.
func (o *Offer) compare(signed []manifest.Definition, live []any) (map[string][]finding.Finding, error) {
	before, err := surfaceOf(o.kind, itemsOf(signed))
	if err != nil {
		return nil, err
	}
	after, err := surfaceOf(o.kind, live)
	if err != nil {
		return nil, err
	}
	if err := check.Parts(before, after); err != nil {
		return nil, err
	}

	approval := o.Rules.approval
	withholding := review.NewWithholding(before.Tools, approval.Tolerance, approval.Waives)
	o.Withheld = compareNames(o.kind, signed, live)
	tolerated := map[string][]finding.Finding{}
	for _, change := range diff.Surfaces(before, after) {
		name := change.Name
		switch {
		case o.Withheld[name] != nil:
		case withholding.Withholds(change):
			o.Withheld[name] = changed(change.Rule)
		case withholding.Tolerates(change):
			tolerated[name] = append(tolerated[name], change)
		}
	}
	return tolerated, nil
}

func changed(rule finding.Rule) *Refusal {
	words := cmp.Or(changeWords[rule.Class()], "in a way that needs a review")
	return &Refusal{Reason: fmt.Sprintf("it has changed since it was signed, %s (%s)", words, rule), NeedsReview: true}
}

func itemsOf(definitions []manifest.Definition) []any {
	items := make([]any, len(definitions))
	for i, definition := range definitions {
		items[i] = map[string]any(definition)
	}
	return items
}

// definitionsOf gives an empty definition for an item that is no object.
func definitionsOf(items []any) []manifest.Definition {
	definitions := make([]manifest.Definition, len(items))
	for i, item := range items {
		definitions[i], _ = item.(map[string]any)
	}
	return definitions
}

// surfaceOf reads one list as a surface that has nothing else.
func surfaceOf(kind finding.Kind, items []any) (*manifest.Surface, error) {
	members := map[string]any{"tools": []any{}}
	members[listNames[kind]] = items
	return manifest.NewSurface(members)
}

// compareNames finds what is missing, added or listed twice. No waiver covers those.
func compareNames(kind finding.Kind, signed []manifest.Definition, live []any) map[string]*Refusal {
	counts := map[string]int{}
	for _, item := range live {
		members, _ := item.(map[string]any)
		counts[manifest.Definition(members).Label()]++
	}
	withheld := map[string]*Refusal{}
	isSigned := map[string]bool{}
	for _, definition := range signed {
		name := definition.Label()
		isSigned[name] = true
		if counts[name] == 0 {
			withheld[name] = &Refusal{Reason: "the server does not offer it", Absent: true}
		}
	}
	// Templates and resources are used by their address, so they may share a name.
	usedByName := kind == finding.Tool || kind == finding.Prompt
	for name, count := range counts {
		if count > 1 && usedByName {
			withheld[name] = refusef("several have its name")
		} else if !isSigned[name] {
			withheld[name] = notSigned()
		}
	}
	return withheld
}
