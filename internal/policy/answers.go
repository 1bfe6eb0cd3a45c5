package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/manifest"
)

// Answers are what a person says once for every tool of a server. Any may be empty.
type Answers struct {
	Owner, Enforcer       string
	Contexts              []string
	UseWhen, DoNotUseWhen []string
}

// An answer is the value for one member of a ScopeRail definition: a text, or a list of them.
type answer struct {
	at    string
	value any
}

// given returns the answers that are not empty.
func (a Answers) given() []answer {
	all := []answer{
		{at: "/useWhen", value: distinct(a.UseWhen)},
		{at: "/doNotUseWhen", value: distinct(a.DoNotUseWhen)},
		{at: "/eligibility/policyOwner", value: a.Owner},
		{at: "/eligibility/permittedContexts", value: distinct(a.Contexts)},
		{at: "/authorization/enforcedBy", value: a.Enforcer},
	}
	return slices.DeleteFunc(all, func(one answer) bool {
		list, isList := one.value.([]any)
		return one.value == "" || isList && len(list) == 0
	})
}

// distinct returns texts as a list without repeats, which ScopeRail does not allow.
func distinct(texts []string) (list []any) {
	for _, text := range texts {
		if !slices.Contains(list, any(text)) {
			list = append(list, text)
		}
	}
	return list
}

// check refuses answers that would make every definition invalid.
func (a Answers) check() error {
	tool := manifest.Definition{"name": "sample"}
	docs, err := document.Read("", []byte(draft(tool.Name(), tool, "", a)))
	if err != nil {
		return fmt.Errorf("a definition cannot hold the given values: %w", err)
	}
	if problems := formats.NewDefinition(docs[0]).Problems; len(problems) > 0 {
		return fmt.Errorf("a definition cannot hold the given values: %s", problems[0].Message)
	}
	return nil
}

// filled returns what a definition's member becomes once the answer takes the
// place of its TODO. The other items of a list stay. ok is false if it has no TODO.
func (a answer) filled(def *definition) (value any, ok bool) {
	items, isList := a.value.([]any)
	if !isList {
		return a.value, isTodo(def.Source.Text(a.at))
	}
	present := def.Source.Texts(a.at)
	kept := slices.DeleteFunc(slices.Clone(present), isTodo)
	hadTodo := len(kept) < len(present)
	for _, item := range items {
		kept = append(kept, item.(string))
	}
	return distinct(kept), hadTodo
}

func isTodo(text string) bool {
	return strings.HasPrefix(text, formats.Todo)
}
