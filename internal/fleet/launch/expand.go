package launch

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/lazy"
)

// A reference is an escaped opening, a variable's name with an optional default, or a file's path.
var reference = lazy.Regexp(`\$\$\{|\$\{([A-Za-z_]\w*)(:-[^}]*)?\}|\$\{<([^{}]+)\}`)

// filePrefix tells a file from a variable among the names that [References] returns.
const filePrefix = "file "

// FileReference returns the text that expands to what a file holds.
func FileReference(path string) string {
	return "${<" + path + "}"
}

// Escape protects text from expansion.
func Escape(text string) string {
	return strings.ReplaceAll(text, "${", "$${")
}

// References returns the names of the variables and files that a value draws on.
func References(text string) []string {
	var names []string
	for _, match := range reference().FindAllStringSubmatch(text, -1) {
		if name := match[1]; name != "" {
			names = append(names, name)
		}
		if path := match[3]; path != "" {
			names = append(names, filePrefix+path)
		}
	}
	return names
}

// Expand fills in the variables of some words, as for a launch in that workspace.
func Expand(workspace string, words []string) ([]string, error) {
	x := Launch{Workspace: workspace}.expander()
	expanded := x.words(words)
	return expanded, x.err
}

// An expander fills in variables, and remembers the first that is not set.
type expander struct {
	workspace string
	err       error
}

func (l Launch) expander() *expander {
	return &expander{workspace: absolute(l.Workspace)}
}

func (x *expander) text(template string) string {
	return reference().ReplaceAllStringFunc(template, x.replace)
}

// path expands a path, and starts a relative one at the workspace.
func (x *expander) path(template string) string {
	return Resolve(x.workspace, x.text(template))
}

// optionalPath is path for a file that may be left out, also by an empty default.
func (x *expander) optionalPath(template string) string {
	if x.text(template) == "" {
		return ""
	}
	return x.path(template)
}

func (x *expander) words(templates []string) []string {
	var words []string
	for _, template := range templates {
		words = append(words, x.text(template))
	}
	return words
}

// values goes by name, so that the error is the same on every run.
func (x *expander) values(templates map[string]string) map[string]string {
	values := map[string]string{}
	for _, name := range sortedNames(templates) {
		values[name] = x.text(templates[name])
	}
	return values
}

// replace returns what one reference stands for.
func (x *expander) replace(text string) string {
	match := reference().FindStringSubmatch(text)
	if path := match[3]; path != "" {
		return x.content(path)
	}
	name := match[1]
	if name == "" {
		return "${"
	}
	if strings.HasPrefix(name, "SSX_KEY") {
		x.err = fmt.Errorf("the variable %s is for signing, and is given to nobody", name)
		return ""
	}
	if value := x.lookUp(name); value != "" {
		return value
	}
	fallback, hasDefault := strings.CutPrefix(match[2], ":-")
	if !hasDefault && x.err == nil {
		x.err = fmt.Errorf("the variable %s is not set", name)
	}
	return fallback
}

// content returns what a file holds, without the space around it.
func (x *expander) content(path string) string {
	data, err := document.Content(Resolve(x.workspace, path))
	x.err = cmp.Or(x.err, err)
	return strings.TrimSpace(string(data))
}

// lookUp knows the names that clients define, beside those of the environment.
func (x *expander) lookUp(name string) string {
	switch name {
	case "workspaceFolder":
		return x.workspace
	case "CLAUDE_PLUGIN_ROOT", "CLAUDE_PROJECT_DIR":
		// An installed plugin has these filled in. This one is in the folder where it is written.
		return cmp.Or(os.Getenv(name), x.workspace)
	case "workspaceFolderBasename":
		return filepath.Base(x.workspace)
	case "pathSeparator":
		return string(filepath.Separator)
	case "userHome":
		home, _ := os.UserHomeDir()
		return home
	}
	return os.Getenv(name)
}

func sortedNames(values map[string]string) []string {
	return slices.Sorted(maps.Keys(values))
}
