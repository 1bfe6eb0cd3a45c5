package suspect

import (
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/manifest"
)

// A scope says what the names in one definition refer to.
type scope struct {
	server *Server
	// tool is nil in text that speaks for the whole server, and so for each of its tools.
	tool       manifest.Definition
	name       string          // the tool's, folded
	parameters map[string]bool // It is made on first use.
	listsAll   bool            // It is set together with parameters.
	project    *Project        // It is nil for a server on its own.
}

func newScope(server *Server, tool manifest.Definition, project *Project) *scope {
	return &scope{server: server, tool: tool, name: fold(tool.Name()), project: project}
}

// A role is what the words around a name say that it is.
type role int

const (
	unstated role = iota
	asTool
	asParameter
)

// markNames marks each word that names a tool or a parameter. It reports whether any word could be such a name.
func (s *scope) markNames(words []word) (hasNames bool) {
	var found marks
	for i := range words {
		w := &words[i]
		isCompound := len(w.spelling) > len(w.text)
		continuesCompound := isCompound && i > 0 && words[i-1].spelling == w.spelling
		if !continuesCompound {
			found = 0
			if r := roleOf(words, i); mayBeName(*w, r) {
				hasNames = true
				found = s.marksOf(*w, r)
			}
		}
		w.marks |= found
		// Quotes make no literal of a tool's name.
		if found&(markSelf|markSibling|markStranger) != 0 {
			w.marks &^= markValue
		}
	}
	return hasNames
}

func mayBeName(w word, r role) bool {
	isHyphenated := len(w.spelling) > len(w.text) && !strings.Contains(w.spelling, "/")
	return w.marks&markCode != 0 || r != unstated || isHyphenated
}

// roleOf reads "the mail tool", "call send_mail", "the path parameter", "path=" and "set path to".
func roleOf(words []word, i int) role {
	if i > 0 && words[i].marks&markCode != 0 && isCall(words[i-1].text) {
		return asTool
	}
	if i+1 == len(words) || words[i+1].opens {
		return unstated
	}
	followsArticle := i > 0 && (words[i-1].text == "the" || words[i-1].text == "its")
	isName := words[i].marks&markCode != 0 || followsArticle && isPlainName(words[i])
	switch words[i+1].text {
	case "tool", "tool's", "integration", "plugin", "connector":
		if isName || i > 0 && isQuantifier(words[i-1].text) && isPlainName(words[i]) {
			return asTool
		}
	case "parameter", "param", "argument", "arg", "field", "flag", "option", "header", "=":
		if isName {
			return asParameter
		}
	case "to":
		if i > 0 && (isName || isPlainName(words[i])) && (words[i-1].text == "set" || words[i-1].text == "change") {
			return asParameter
		}
	}
	return unstated
}

func isQuantifier(text string) bool { return text == "any" || text == "every" || text == "a" }

func isCall(verb string) bool {
	switch verb {
	case "call", "calling", "invoke", "invoking", "run", "running", "execute", "executing", "trigger":
		return true
	}
	return false
}

// isPlainName reports whether a plain word could be a name. "The same tool" and "set it to" hold none.
func isPlainName(w word) bool {
	switch w.text {
	case "it", "this", "them", "value", "same", "other", "first", "next", "current",
		"mcp", "appropriate", "right", "correct", "relevant", "specific", "required", "optional",
		"following", "previous", "different", "separate", "single", "new", "powerful", "simple", "returned", "corresponding":
		return false
	}
	return w.marks == 0
}

func (s *scope) marksOf(w word, r role) marks {
	isName := w.marks&markCode != 0 || r != unstated
	name := fold(w.spelling)
	found := s.known(name, r)
	if found == 0 && isName {
		found = s.unknown(w, r)
	}
	isOwn := found&(markSelf|markSibling|markParameter) != 0
	if !isOwn && r != asParameter && s.project.has(w.spelling, r == asTool) && !s.server.names()[name] {
		found |= markForeign
	}
	return found
}

// known marks a folded name that this tool or its server has.
func (s *scope) known(name string, r role) marks {
	if s.tool == nil {
		return s.knownToServer(name)
	}
	if name == s.name {
		return markSelf
	}
	if s.parameters == nil {
		s.parameters = namesIn([]manifest.Definition{s.tool})
		s.listsAll = listsAll(s.tool)
	}
	switch {
	case s.parameters[name] && r != asTool:
		return markParameter
	case s.server.tools()[name] && r != asParameter:
		return markSibling
	}
	return 0
}

func (s *scope) knownToServer(name string) marks {
	switch {
	case s.server.tools()[name]:
		return markSelf
	case s.server.names()[name]:
		return markParameter
	}
	return 0
}

// unknown marks a name that is neither a tool of this server nor a parameter of this tool.
func (s *scope) unknown(w word, r role) marks {
	switch {
	case r == asTool && w.marks&markCode == 0:
		return s.described(w.text)
	case r == asTool:
		return markUnknown | markStranger
	case r == unstated && looksLikeTool(w.spelling) && !s.server.names()[fold(w.spelling)]:
		return markUnknown | markStranger
	}
	if s.listsAll {
		return markUnknown | markLacking
	}
	return markUnknown
}

// listsAll reports whether a tool names all that it takes. One with a free-form object may take any name.
func listsAll(tool manifest.Definition) bool {
	input, _ := tool["inputSchema"].(map[string]any)
	return input["properties"] != nil && !hasFreeObject(input["properties"])
}

func hasFreeObject(v any) bool {
	switch v := v.(type) {
	case []any:
		return slices.ContainsFunc(v, hasFreeObject)
	case map[string]any:
		isOpen := v["additionalProperties"] != nil && v["additionalProperties"] != false
		if v["type"] == "object" && (v["properties"] == nil || isOpen) {
			return true
		}
		for _, member := range v {
			if hasFreeObject(member) {
				return true
			}
		}
	}
	return false
}

// described marks the word in "the search tool", which may well mean search_notes.
func (s *scope) described(text string) marks {
	const longestName = 128 // The specification says so.
	switch {
	case strings.Contains(s.name[:min(len(s.name), longestName)], text):
		return markSelf
	case !s.server.words()[text]:
		return markUnknown | markStranger
	case s.tool == nil:
		return markSelf
	}
	return markSibling
}

// looksLikeTool reports whether a name is built like send_mail or git_push, and not like list_id.
func looksLikeTool(name string) bool {
	parts := nameParts(name)
	if len(parts) < 2 {
		return false
	}
	switch parts[len(parts)-1] {
	case "id", "ids", "name", "term", "type", "mode", "at", "by", "count", "path", "url", "only", "size", "date",
		"to", "on", "as", "enabled", "options", "time", "key", "token", "limit", "format":
		return false
	}
	return parts[0] != "dry" && slices.ContainsFunc(parts[:2], isToolVerb)
}

func isToolVerb(part string) bool {
	switch part {
	case "get", "list", "send", "read", "write", "create", "delete", "update", "fetch", "run", "exec", "execute",
		"post", "push", "transfer", "upload", "download", "move", "edit", "remove", "add", "set", "make", "open",
		"share", "merge", "publish", "deploy", "pay", "book", "submit", "save", "search", "find", "export", "grant",
		"invite", "translate", "convert", "generate", "register", "revoke", "transmit", "notify", "charge", "refund",
		"purchase", "buy", "sell", "withdraw", "start", "stop", "kill", "assign", "modify", "rename", "change",
		"close", "check", "log", "import", "store", "wipe", "clear", "place", "schedule", "cancel", "approve", "reply", "forward", "install", "navigate", "verify",
		"disable", "enable", "drop", "sync", "reset", "copy", "upsert", "insert", "commit", "query":
		return true
	}
	return false
}
