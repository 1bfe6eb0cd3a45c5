package report

import (
	"encoding/json"
	"fmt"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// A parameterKey is equal for parameters that differ only in their names.
type parameterKey struct {
	server, tool, parent, schema string
}

// withRenames puts one finding in place of the two on a parameter that only changed its name.
// Where several parameters of one parent are alike, nothing says which became which, so they stay apart.
func withRenames(findings []*finding.Finding) []*finding.Finding {
	gone := map[parameterKey][]*finding.Finding{}
	come := map[parameterKey][]*finding.Finding{}
	for _, f := range findings {
		switch f.Rule {
		case finding.ParameterRemoved:
			addParameter(gone, f, f.Before)
		case finding.ParameterAdded, finding.ParameterRequired:
			addParameter(come, f, f.After)
		}
	}

	// A finding that is replaced by nil is left out.
	replacements := map[*finding.Finding]*finding.Finding{}
	for key, removed := range gone {
		if added := come[key]; len(removed) == 1 && len(added) == 1 {
			replacements[removed[0]] = renamedParameter(removed[0], added[0])
			replacements[added[0]] = nil
		}
	}

	var joined []*finding.Finding
	for _, f := range findings {
		replacement, replaced := replacements[f]
		if !replaced {
			joined = append(joined, f)
		} else if replacement != nil {
			joined = append(joined, replacement)
		}
	}
	return joined
}

// addParameter files a finding under its key, if it is about a whole parameter.
func addParameter(index map[parameterKey][]*finding.Finding, f *finding.Finding, schema json.RawMessage) {
	if schema == nil || !placeOf(f.Path).isProperty {
		return
	}
	key := parameterKey{server: f.Server, tool: f.Name, parent: pointer.Parent(f.Path), schema: string(schema)}
	index[key] = append(index[key], f)
}

// renamedParameter has the two names as its values, as the finding on a renamed tool does.
func renamedParameter(removed, added *finding.Finding) *finding.Finding {
	oldName := placeOf(removed.Path).parameter
	newName := placeOf(added.Path).parameter
	need := "optional"
	if added.Rule == finding.ParameterRequired {
		need = "required"
	}

	renamed := *removed
	renamed.Fails = removed.Fails || added.Fails
	renamed.Path = added.Path
	renamed.Message = fmt.Sprintf("the parameter %s was renamed to %s, which is %s", oldName, newName, need)
	renamed.Before = json.RawMessage(safetext.Compact(oldName))
	renamed.After = json.RawMessage(safetext.Compact(newName))
	return &renamed
}

// isRename reports whether a finding's values are an old name and a new one.
func isRename(f *finding.Finding) bool {
	return f.Rule == finding.ToolRenamed || f.Rule == finding.ParameterRemoved && f.After != nil
}
