package clients

import (
	"regexp"
	"strings"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
	"github.com/ssx-mcp/ssx/internal/lazy"
)

// A dialect lists the ways in which a client writes a variable. The first group
// of each expression is the variable's name.
type dialect []func() *regexp.Regexp

var (
	bracedVariable   = lazy.Regexp(`\$\{([A-Za-z_]\w*(?::-[^}]*)?)\}`)
	bareVariable     = lazy.Regexp(`\$([A-Za-z_]\w*)`)
	prefixedVariable = lazy.Regexp(`\$\{(?:env:|input:)([\w.-]+)\}`)
	editorVariable   = lazy.Regexp(`\$\{(userHome|workspaceFolder|workspaceFolderBasename|pathSeparator)\}`)
	continueVariable = lazy.Regexp(`\$\{\{ *(?:secrets|inputs|env)\.([\w.-]+) *\}\}`)
	opencodeVariable = lazy.Regexp(`\{env:(\w+)\}`)
)

// translate rewrites a client's variables as ssx.yaml writes them, and escapes the rest.
func (d dialect) translate(text string) string {
	var translated strings.Builder
	for {
		match := d.firstVariable(text)
		if match == nil {
			return translated.String() + launch.Escape(text)
		}
		start, end := match[0], match[1]
		name := text[match[2]:match[3]]
		translated.WriteString(launch.Escape(text[:start]))
		translated.WriteString("${" + variableName(text[start:end], name) + "}")
		text = text[end:]
	}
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
	if strings.Contains(name, ":-") {
		return name // It has a default, in the syntax of ssx.yaml already.
	}
	if strings.HasPrefix(reference, "${input:") {
		name = strings.ToUpper(name)
	}
	return notInName().ReplaceAllString(name, "_")
}

// translateMembers merges the members of some objects. A later object wins.
func (d dialect) translateMembers(objects ...document.Doc) map[string]string {
	values := map[string]string{}
	for _, object := range objects {
		for name, value := range object.ScalarMembers() {
			values[name] = d.translate(value)
		}
	}
	return values
}
