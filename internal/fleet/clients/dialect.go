package clients

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
	"github.com/ssx-mcp/ssx/internal/lazy"
)

// A dialect lists the ways in which a client writes a variable. The first group
// of each expression is the variable's name.
type dialect []func() *regexp.Regexp

// extras add to a dialect, in all of an entry or in a part of it.
type extras struct {
	anywhere dialect
	// inValues is for the values of variables and headers.
	inValues  dialect
	inProgram dialect
}

var (
	bracedVariable   = lazy.Regexp(`\$\{([A-Za-z_]\w*(?::-[^}]*)?)\}`)
	bareVariable     = lazy.Regexp(`\$([A-Za-z_]\w*)`)
	prefixedVariable = lazy.Regexp(`\$\{(?:env:|input:)([\w.-]+)\}`)
	editorVariable   = lazy.Regexp(`\$\{(userHome|workspaceFolder|workspaceFolderBasename|pathSeparator)\}`)
	continueVariable = lazy.Regexp(`\$\{\{ *(?:secrets|inputs|env)\.([\w.-]+) *\}\}`)
	opencodeVariable = lazy.Regexp(`\{env:(\w+)\}`)
	opencodeFile     = lazy.Regexp(`\{file:([^{}]+)\}`)
	pluginSetting    = lazy.Regexp(`\$\{user_config\.([\w.-]+)\}`)
	slashVariable    = lazy.Regexp(`\$\{(/)\}`)
)

// A translator turns the text of one section's entries into that of ssx.yaml.
type translator struct {
	dialect dialect
	extras  extras
	section section
}

// with returns a translator that knows some more ways.
func (t translator) with(more dialect) translator {
	t.dialect = slices.Concat(t.dialect, more)
	return t
}

// translate rewrites a client's variables as ssx.yaml writes them, and escapes the rest.
func (t translator) translate(text string) string {
	known := slices.Concat(t.dialect, t.extras.anywhere)
	var translated strings.Builder
	for {
		match := known.firstVariable(text)
		if match == nil {
			return translated.String() + launch.Escape(text)
		}
		start, end := match[0], match[1]
		name := text[match[2]:match[3]]
		translated.WriteString(launch.Escape(text[:start]))
		translated.WriteString(t.reference(text[start:end], name))
		text = text[end:]
	}
}

// reference translates one variable, given as it is written and by its name.
func (t translator) reference(written, name string) string {
	if strings.HasPrefix(written, "{file:") {
		path := launch.Resolve(filepath.Dir(t.section.doc.File), name)
		return launch.FileReference(launch.Portable(t.section.workspace, path))
	}
	withoutDefault, _, _ := strings.Cut(name, ":-")
	if value, ok := t.section.defined[withoutDefault]; ok {
		return value
	}
	return "${" + variableName(written, name) + "}"
}

// firstVariable returns the offsets of the leftmost variable and of its name, or nil.
func (d dialect) firstVariable(text string) []int {
	var first []int
	for _, syntax := range d {
		match := syntax().FindStringSubmatchIndex(text)
		if match != nil && (first == nil || match[0] < first[0]) {
			first = match
		}
	}
	return first
}

var notInName = lazy.Regexp(`\W`)

// variableName returns the environment variable behind a reference. What a client
// would ask its user for, such as ${input:api-key}, comes from API_KEY.
func variableName(reference, name string) string {
	if name == "/" {
		return "pathSeparator"
	}
	if strings.Contains(name, ":-") {
		return name // It has a default, in the syntax of ssx.yaml already.
	}
	if strings.HasPrefix(reference, "${input:") || strings.HasPrefix(reference, "${user_config.") {
		name = strings.ToUpper(name)
	}
	return notInName().ReplaceAllString(name, "_")
}

// translateMembers merges the members of some objects. A later object wins.
func (t translator) translateMembers(objects ...document.Doc) map[string]string {
	t = t.with(t.extras.inValues)
	values := map[string]string{}
	for _, object := range objects {
		for name, value := range object.ScalarMembers() {
			values[name] = t.translate(value)
		}
	}
	return values
}
