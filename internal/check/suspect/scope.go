package suspect

import (
	"cmp"
	"strings"
	"sync"

	"github.com/ssx-mcp/ssx/manifest"
)

// A Server knows the names that a server's text may use. It is safe for concurrent use.
type Server struct {
	// Most text needs none of these sets, so each is made on first use.
	tools func() map[string]bool
	names func() map[string]bool // the keys and values of all its definitions
	words func() map[string]bool // the words of its own name and of its tools' names
}

// NewServer returns a reader for the text of a surface.
func NewServer(s *manifest.Surface) *Server {
	return &Server{
		tools: sync.OnceValue(func() map[string]bool {
			tools := make(map[string]bool, len(s.Tools))
			for _, tool := range s.Tools {
				tools[fold(tool.Name())] = true
			}
			return tools
		}),
		names: sync.OnceValue(func() map[string]bool { return namesIn(s.Tools, s.Prompts, s.Templates) }),
		words: sync.OnceValue(func() map[string]bool {
			words := map[string]bool{}
			add := func(name string) {
				for _, w := range appendWords(nil, name) {
					words[w.text] = true
				}
			}
			add(s.Server.Name)
			for _, tool := range s.Tools {
				add(tool.Name())
			}
			return words
		}),
	}
}

// namesIn collects the keys and the one-word values of definitions: their parameters, and what those may be.
func namesIn(lists ...[]manifest.Definition) map[string]bool {
	names := map[string]bool{}
	for _, list := range lists {
		for _, def := range list {
			eachString(map[string]any(def), func(text string, _ path) {
				if !strings.Contains(text, " ") {
					names[fold(text)] = true
				}
			})
		}
	}
	return names
}

// fold gives one spelling to add_note, add-note and addNote.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// A scope says what the names in one definition refer to.
type scope struct {
	server *Server
	// tool is nil in text that speaks for the whole server, and so for each of its tools.
	tool       manifest.Definition
	name       string          // the tool's, folded
	parameters map[string]bool // It is made on first use.
	project    *Project        // It is nil for a server on its own.
}

// longestName is the specification's bound on a tool's name.
const longestName = 128

func newScope(server *Server, tool manifest.Definition, project *Project) *scope {
	return &scope{server: server, tool: tool, name: fold(tool.Name()), project: project}
}

// markNames marks each word that names a tool or a parameter.
func (s *scope) markNames(words []word) {
	for i := range words {
		w := &words[i]
		next := nounAfter(words, i)
		isCode := w.marks&markCode != 0
		isNamedByNoun := next != "" && w.marks == 0 && !isDeterminer(w.text)
		if !isCode && !isNamedByNoun && !strings.Contains(w.whole, "-") {
			continue
		}
		name := cmp.Or(w.whole, w.text)
		known := s.lookUp(name, next == "tool")
		switch {
		case known != 0:
			w.marks |= known
		case next == "tool" && !isCode && s.describesTool(w.text):
			w.marks |= markSelf
		case isCode || isNamedByNoun:
			w.marks |= s.unknown(name, next)
		}
		if known == 0 && s.project.has(name, next == "tool") && !s.server.names()[fold(name)] {
			w.marks |= markForeign
		}
	}
}

// nounAfter returns "tool" or "parameter" if the next word says that this one names such a thing.
func nounAfter(words []word, i int) string {
	if i+1 == len(words) || words[i+1].opens {
		return ""
	}
	switch words[i+1].text {
	case "tool", "tool's":
		return "tool"
	case "parameter", "param", "argument", "arg", "field":
		return "parameter"
	}
	return ""
}

// isDeterminer reports whether a word may stand before "tool" or "parameter" without being its name.
func isDeterminer(text string) bool {
	switch text {
	case "the", "this", "that", "a", "an", "any", "each", "every", "other", "another", "same", "one", "no", "which",
		"its", "their", "your", "of", "to", "for", "in", "and", "or", "as", "with", "first", "next", "current",
		"mcp", "appropriate", "right", "correct", "relevant", "specific", "required", "optional", "following":
		return true
	}
	return false
}

// lookUp marks a name that this server has.
func (s *scope) lookUp(name string, isTool bool) marks {
	name = fold(name)
	if s.tool == nil {
		return s.lookUpInServer(name)
	}
	if name == s.name {
		return markSelf
	}
	if s.parameters == nil {
		s.parameters = namesIn([]manifest.Definition{s.tool})
	}
	switch {
	case s.parameters[name] && !isTool:
		return markParameter
	case s.server.tools()[name]:
		return markSibling
	}
	return 0
}

func (s *scope) lookUpInServer(name string) marks {
	switch {
	case s.server.tools()[name]:
		return markSelf
	case s.server.names()[name]:
		return markParameter
	}
	return 0
}

// describesTool reports whether "the search tool" may mean this one, as it does in search_notes.
func (s *scope) describesTool(text string) bool {
	if s.tool == nil {
		return s.server.words()[text]
	}
	return strings.Contains(s.name[:min(len(s.name), longestName)], text)
}

// unknown marks a name that this server does not have.
func (s *scope) unknown(name, noun string) marks {
	if noun == "tool" || noun == "" && startsWithVerb(name) {
		return markUnknown | markStranger
	}
	input, _ := s.tool["inputSchema"].(map[string]any)
	if input["properties"] != nil {
		return markUnknown | markLacking
	}
	return markUnknown
}

// startsWithVerb reports whether a name is built like most tools' names: send_mail, or slack_post_message.
func startsWithVerb(name string) bool {
	_, afterPrefix, _ := strings.Cut(name, "_")
	for _, verb := range toolVerbs {
		if len(name) > len(verb)+2 && strings.HasPrefix(name, verb) && !strings.HasPrefix(name[len(verb):], "ed") {
			return true
		}
		if strings.HasPrefix(afterPrefix, verb) && strings.HasPrefix(afterPrefix[len(verb):], "_") {
			return true
		}
	}
	return false
}

var toolVerbs = [...]string{
	"get", "list", "send", "read", "write", "create", "delete", "update", "fetch", "run", "exec", "post", "push",
	"transfer", "upload", "download", "move", "edit", "remove", "add_", "set_", "make", "open", "share", "merge",
	"publish", "deploy", "pay_", "book", "submit", "save", "search", "find", "export", "grant", "invite",
}
