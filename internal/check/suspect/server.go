package suspect

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/ssx-mcp/ssx/manifest"
)

// A Server knows the names that a server's text may use. It is safe for concurrent use.
type Server struct {
	// Most text needs none of these sets, so each is made on first use.
	tools func() map[string]bool
	names func() map[string]bool // the keys and values of all its definitions
	words func() map[string]bool // the words of its own name and of its tools' names

	// harmless has the sentences that show no signal in any tool. A large server repeats most of its sentences.
	harmless sync.Map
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
				for _, part := range nameParts(name) {
					words[part] = true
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
	var folded []byte
	for _, list := range lists {
		for _, def := range list {
			eachString(map[string]any(def), func(text string, _ path) {
				if strings.Contains(text, " ") {
					return
				}
				// Most names repeat, and looking one up copies nothing.
				folded = appendFolded(folded[:0], text)
				if !names[string(folded)] {
					names[string(folded)] = true
				}
			})
		}
	}
	return names
}

// fold gives one spelling to add_note, add-note and addNote.
func fold(name string) string {
	return string(appendFolded(make([]byte, 0, len(name)), name))
}

func appendFolded(folded []byte, name string) []byte {
	for _, r := range name {
		if r != '_' && r != '-' {
			folded = utf8.AppendRune(folded, unicode.ToLower(r))
		}
	}
	return folded
}

// nameParts returns the words of a name such as add_note, add-note or addNote, in lower case.
func nameParts(name string) []string {
	return strings.FieldsFunc(strings.ToLower(spaced(name)), func(r rune) bool { return r == ' ' || r == '-' })
}
