package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/manifest"
)

// tolerableClasses are those whose changes leave a tool's signed form true enough to serve.
var tolerableClasses = []finding.Class{finding.Compatible, finding.Added, finding.Text}

// A Tolerance has the classes of change under which guard goes on offering the signed form of a tool.
type Tolerance []finding.Class

// NewTolerance reads classes, each entry a list with commas. The word none stands for no class.
func NewTolerance(lists []string) (Tolerance, error) {
	var classes Tolerance
	for _, list := range lists {
		for name := range strings.SplitSeq(list, ",") {
			class := finding.Class(strings.TrimSpace(name))
			if slices.Contains(tolerableClasses, class) {
				classes = append(classes, class)
			} else if class != "none" {
				return nil, fmt.Errorf("%q cannot be tolerated; use some of compatible, added and text, or none", name)
			}
		}
	}
	return classes, nil
}

// A Withholding decides which changes make guard keep a definition from the agent. It serves one comparison.
type Withholding struct {
	tolerance Tolerance
	waives    func(finding.Finding) bool
	// outputs has an entry for each signed tool.
	outputs map[string]signedOutput
}

// NewWithholding prepares the decisions on changes to the signed tools, and to any other definition.
func NewWithholding(signed []manifest.Definition, t Tolerance, waives func(finding.Finding) bool) Withholding {
	w := Withholding{tolerance: t, waives: waives, outputs: map[string]signedOutput{}}
	for _, tool := range signed {
		w.outputs[tool.Name()] = outputOf(tool)
	}
	return w
}

// Withholds reports whether guard keeps a definition from the agent because of a change.
func (w Withholding) Withholds(change finding.Finding) bool {
	return change.Rule.Class() != finding.Cosmetic && !w.waives(change) && !w.Tolerates(change)
}

// Tolerates reports whether a signed tool may stay in service despite a change.
func (w Withholding) Tolerates(change finding.Finding) bool {
	output, isSigned := w.outputs[change.Name]
	switch {
	case change.Kind != finding.Tool, !isSigned, !slices.Contains(w.tolerance, change.Rule.Class()):
		return false
	case change.Rule == finding.DefaultChanged:
		// A call that leaves the value out would do what nobody has signed.
		return false
	case change.Rule == finding.OutputAdded:
		// Results that have the new property would not fit the signed schema.
		return !output.mayReject(change.Path)
	}
	return true
}

// countWithheld returns how many of a server's tools guard would withhold for these changes.
func (r Reviewer) countWithheld(before Opened, live *manifest.Surface, changes []finding.Finding) int {
	expected := expectedFor(before.Manifest, before.Surface, live).Tools
	withholding := NewWithholding(expected, *r.Tolerance, r.Gate.Waives)
	signed := byName(expected)
	withheld := map[string]bool{}
	offered := byName(live.Tools)
	for name, tools := range offered {
		if len(tools) > 1 || signed[name] == nil {
			withheld[name] = true
		}
	}
	for _, change := range changes {
		isOnSignedTool := change.Kind == finding.Tool && offered[change.Name] != nil && signed[change.Name] != nil
		isChange := change.File == "" // The others are about a policy.
		if isOnSignedTool && isChange && withholding.Withholds(change) {
			withheld[change.Name] = true
		}
	}
	return len(withheld)
}
