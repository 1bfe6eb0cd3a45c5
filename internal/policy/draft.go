package policy

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/check/hidden"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/manifest"
)

// todo opens each value that a person must fill in.
const todo = "TODO"

// Drafted counts what [Init] did.
type Drafted struct{ Created, Updated, Kept int }

// Init writes a draft for each tool that has no ScopeRail definition in dir. With
// update, it also refreshes the schemas of the definitions that are there. It
// does what it can, and the error names the rest.
func Init(dir string, s *manifest.Surface, update bool, warn func(string)) (done Drafted, _ error) {
	if s.HashOnly {
		return done, errors.New("the source holds only hashes, and a definition needs the schemas: use the live server")
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return done, err
	}
	existing, err := loadPath(dir, document.Content, warn)
	if err != nil {
		return done, err
	}
	bindings, _ := existing.bind(s)
	var failures []error
	for _, b := range bindings {
		if b.rival != nil {
			failures = append(failures, fmt.Errorf("%.200q and %.200q would have one id; one of them needs another name", b.tool.Name(), b.rival.Name()))
			continue
		}
		for _, def := range slices.Concat(b.definitions[:]...) {
			changed, err := refresh(def, b.tool, update)
			if failures = append(failures, err); changed {
				done.Updated++
			} else {
				done.Kept++
			}
		}
		if b.definitions[formats.ScopeRail] == nil {
			err := create(dir, b.tool, s.Server.Name)
			if failures = append(failures, err); err == nil {
				done.Created++
			}
		}
	}
	return done, errors.Join(failures...)
}

func refresh(def *formats.Definition, tool manifest.Definition, update bool) (changed bool, _ error) {
	for i, member := range def.Format.SchemaMembers() {
		actual, _ := tool[formats.ScopeRail.SchemaMembers()[i]].(map[string]any)
		if stated := def.Get("/" + member); update && actual != nil && stated.Value != nil && !canon.Equal(stated.Value, actual) {
			data, err := stated.Replace(actual)
			if err != nil {
				return changed, fmt.Errorf("%s: %s is out of date, but %w; edit it by hand", stated.Place(), member, err)
			}
			if err := atomicfile.Write(def.File, data, 0o644); err != nil {
				return changed, err
			}
			changed = true
		}
	}
	return changed, nil
}

func create(dir string, tool manifest.Definition, server string) error {
	ids := []string{normal(tool.Name()), "tool." + normal(tool.Name())}
	i := slices.IndexFunc(ids, func(id string) bool { return document.Doc{Value: id}.Check(formats.ScopeRailID) == nil })
	if i < 0 {
		return fmt.Errorf("%.200q is too long for a ScopeRail id, which has at most 80 characters", tool.Name())
	}
	err := atomicfile.Create(filepath.Join(dir, ids[i]+".yaml"), []byte(draft(ids[i], tool, server)), 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w, and defines something else; rename that file", err)
	}
	return err
}

func draft(id string, tool manifest.Definition, server string) string {
	effect, why, access, confirmation := "consequential", "the hints do not rule out harm", "destroy", "always"
	if hints, _ := tool["annotations"].(map[string]any); hints["readOnlyHint"] == true {
		effect, why, access, confirmation = "none", "the server claims that it is read-only", "read", "when_consequential"
	} else if hints["destructiveHint"] == false {
		effect, why, access, confirmation = "reversible", "the server claims that it is not destructive", "write", "when_consequential"
	}
	schema := func(member string) string {
		members, _ := tool[member].(map[string]any)
		return document.YAML(member, members)
	}
	server = strings.Trim(normal(server), "._-")
	return fmt.Sprintf(`# A ScopeRail definition. Fill in what is marked, and check the rest.
%sversion: "1"
%suseWhen:
  - "%[3]s: when the agent should use it"
doNotUseWhen:
  - "%[3]s: when it should not"
eligibility:
  policyOwner: "%[3]s: the component that decides"
  requiredPermissions: ["%s.%s"]
  permittedContexts: [%[3]s] # such as chat or batch
sideEffect: %[6]s # none, reversible or consequential; %s
confirmation: %s # never, when_consequential or always
dataClasses: [confidential] # public, internal, confidential or restricted
authorization:
  enforcedBy: "%[3]s: the component that enforces it"
  recheckBeforeExecution: %[9]t
%s%s`,
		document.YAML("id", id), document.YAML("summary", summaryOf(tool)), todo, cmp.Or(server[:min(len(server), 100)], "tools"), access,
		effect, why, confirmation, effect != "none", schema("inputSchema"), schema("outputSchema"))
}

// summaryOf takes the description's first sentence, if that will do.
func summaryOf(tool manifest.Definition) string {
	description, _ := tool["description"].(string)
	sentence, _, more := strings.Cut(strings.Join(strings.Fields(description), " "), ". ")
	if more {
		sentence += "."
	}
	if n := len([]rune(sentence)); n < 12 || n > 400 || hidden.In(description) != nil {
		return todo + ": say what the tool does"
	}
	return sentence
}
