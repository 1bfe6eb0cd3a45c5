package config

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

var reference = lazy.Regexp(`\$\$\{|\$\{([A-Za-z_]\w*)(:-[^}]*)?\}`)

// literal protects text from expansion.
func literal(text string) string { return strings.ReplaceAll(text, "${", "$${") }

// References returns the names of the variables that a value draws on.
func References(text string) (names []string) {
	for _, m := range reference().FindAllStringSubmatch(text, -1) {
		if m[1] != "" {
			names = append(names, m[1])
		}
	}
	return names
}

// An expander fills in variables, and remembers the first that is not set.
type expander struct {
	workspace string
	err       error
}

func (s *Server) expander() *expander {
	workspace, _ := filepath.Abs(s.workspace)
	return &expander{workspace: workspace}
}

// Expand fills in the variables of a channel's target.
func (p *Project) Expand(words []string) (expanded []string, _ error) {
	x := (&Server{workspace: p.Dir}).expander()
	for _, word := range words {
		expanded = append(expanded, x.text(word))
	}
	return expanded, x.err
}

func (x *expander) text(template string) string {
	return reference().ReplaceAllStringFunc(template, func(match string) string {
		m := reference().FindStringSubmatch(match)
		value := os.Getenv(m[1])
		switch m[1] {
		case "":
			return "${"
		case "workspaceFolder":
			return x.workspace
		case "workspaceFolderBasename":
			return filepath.Base(x.workspace)
		case "pathSeparator":
			return string(filepath.Separator)
		case "userHome":
			value, _ = os.UserHomeDir()
		}
		if strings.HasPrefix(m[1], "SSX_KEY") {
			x.err = fmt.Errorf("the variable %s is for signing, and is given to nobody", m[1])
			return ""
		}
		if value == "" && m[2] != "" {
			return m[2][len(":-"):]
		}
		if value == "" && x.err == nil {
			x.err = fmt.Errorf("the variable %s is not set", m[1])
		}
		return value
	})
}

func (x *expander) path(template string) string {
	return (&Project{Dir: x.workspace}).resolve(x.text(template))
}

// A dialect is how a client writes variables. Its first group is the name.
type dialect []func() *regexp.Regexp

var (
	braced   = lazy.Regexp(`\$\{([A-Za-z_]\w*(?::-[^}]*)?)\}`)
	bare     = lazy.Regexp(`\$([A-Za-z_]\w*)`)
	prefixed = lazy.Regexp(`\$\{(?:env:|input:)([\w.-]+)\}`)
	editor   = lazy.Regexp(`\$\{(userHome|workspaceFolder|workspaceFolderBasename|pathSeparator)\}`)
	secrets  = lazy.Regexp(`\$\{\{ *(?:secrets|inputs|env)\.([\w.-]+) *\}\}`)
	opencode = lazy.Regexp(`\{env:(\w+)\}`)

	notInVariable = lazy.Regexp(`\W`)
)

// translate rewrites a client's variables as ssx.yaml writes them. What a
// client would ask its user for, as ${input:api-key}, comes from API_KEY.
func (dl dialect) translate(text string) string {
	var first []int
	for _, syntax := range dl {
		if m := syntax().FindStringSubmatchIndex(text); m != nil && (first == nil || m[0] < first[0]) {
			first = m
		}
	}
	if first == nil {
		return literal(text)
	}
	name := text[first[2]:first[3]]
	if strings.HasPrefix(text[first[0]:], "${input:") {
		name = strings.ToUpper(name)
	}
	if !strings.Contains(name, ":-") {
		name = notInVariable().ReplaceAllString(name, "_")
	}
	return literal(text[:first[0]]) + "${" + name + "}" + dl.translate(text[first[1]:])
}
