package proxy

const (
	tasksExtension = "io.modelcontextprotocol/tasks"
	appsExtension  = "io.modelcontextprotocol/ui"
)

// A shape names the members that may pass of an object. A nil shape stands for true or false.
type shape map[string]shape

// knownCapabilities are those that MCP defines. A server's capabilities are not
// signed, so any other key or value could be text for a model.
var knownCapabilities = shape{
	"tools":       {},
	"prompts":     {},
	"resources":   {"subscribe": nil},
	"logging":     {},
	"completions": {},
	"tasks":       {"list": {}, "cancel": {}, "requests": {"tools": {"call": {}}}},
	"extensions":  {tasksExtension: {}, appsExtension: {}},
}

// filter returns the members of an object that the shape names.
func (s shape) filter(members map[string]any) map[string]any {
	kept := map[string]any{}
	for name, inner := range s {
		switch value := members[name].(type) {
		case bool:
			if inner == nil {
				kept[name] = value
			}
		case map[string]any:
			if inner != nil {
				kept[name] = inner.filter(value)
			}
		}
	}
	return kept
}

// offeredCapabilities are the server's known ones, except that guard can change every list.
func (g *guard) offeredCapabilities(c *connection) map[string]any {
	capabilities := knownCapabilities.filter(c.Capabilities)
	for _, l := range g.lists.all {
		if c.has(l) {
			capabilities[l.Capability] = with(object(capabilities[l.Capability]), "listChanged", true)
		}
	}
	// The two protocols have different kinds of task, and guard does not translate those.
	if !g.sameProtocol(c) {
		delete(capabilities, "tasks")
		return withoutExtension(capabilities, tasksExtension)
	}
	return capabilities
}

// declaredCapabilities returns what the server is told of a client's capabilities.
//
// A server may show other definitions to a client that has MCP Apps than it showed
// to the scan. Guard could only withhold those, so it asks for the signed ones.
func declaredCapabilities(capabilities map[string]any, clientIsModern bool) map[string]any {
	if !clientIsModern {
		capabilities = withoutExtension(capabilities, tasksExtension)
	}
	return withoutExtension(capabilities, appsExtension)
}

// withoutExtension returns a copy of some capabilities, less one extension.
func withoutExtension(capabilities map[string]any, name string) map[string]any {
	extensions := object(capabilities["extensions"])
	if extensions == nil {
		return copyObject(capabilities)
	}
	return with(capabilities, "extensions", without(extensions, name))
}
