package protect

import (
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/fleet/clients"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A shape says where an entry keeps the parts of its launch.
type shape struct {
	// at is the JSON Pointer to the members in the file. The other pointers start there.
	at      string
	members document.Doc
	// holder is the object with the program and its args, and programKey is the program's key in it.
	holder, programKey string
}

func shapeOf(entry clients.Entry) shape {
	s := shape{at: entry.Pointer, members: entry.Members, programKey: "command"}
	if transport := s.members.Get("/transport"); transport.Members() != nil {
		s.at += "/transport"
		s.members = transport
	}
	if s.members.Get("/command").Members() != nil {
		s.holder, s.programKey = "/command", "path"
	}
	return s
}

func (s shape) program() string { return pointer.Join(s.holder, s.programKey) }
func (s shape) args() string    { return s.holder + "/args" }

// hasOneList reports whether the program and its arguments are one list, as in opencode.
func (s shape) hasOneList() bool {
	return len(s.members.Get(s.program()).Items()) > 0
}

// has is also true of a member whose value is null.
func (s shape) has(at string) bool {
	_, ok := pointer.Get(s.members.Value, at)
	return ok
}

// isBlank reports whether a member is there and says nothing.
func (s shape) isBlank(at string) bool {
	value := s.members.Get(at).Value
	items, isList := value.([]any)
	return s.has(at) && (value == nil || value == "" || isList && len(items) == 0)
}

// transportKeys are the members in which clients name a transport.
var transportKeys = []string{"/type", "/transportType", "/transport"}
