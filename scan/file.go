package scan

import (
	"errors"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/manifest"
)

var errNoTools = errors.New(`no tools found: expected an array of tools, {"tools": […]}, ` +
	"a JSON-RPC reply, a manifest, tool specs or toolmodel records")

// File returns the surface in a file's content: an array of tools, an object
// with a tools array, or a JSON-RPC reply that holds one. An object with
// serverInfo is a whole capture, so the sections that it lacks are empty. The
// tools may also be toolmodel records, or tool specs in YAML or Markdown.
//
// It refuses a manifest, whose content package verify hands over.
func File(data []byte, opts Options) (*manifest.Surface, error) {
	if manifest.Is(data) {
		return nil, errors.New("this is a manifest: open it with package verify")
	}
	members, err := readMembers(data)
	if err != nil {
		return nil, err
	}
	info, isWholeCapture := members["serverInfo"].(map[string]any)
	if isWholeCapture {
		fillAbsentSections(members)
	}
	if !opts.Resources {
		delete(members, "resources")
	}
	if members["tools"] == nil {
		return nil, errNoTools
	}
	surface, err := manifest.NewSurface(members)
	if err != nil {
		return nil, err
	}
	for _, tool := range surface.Tools {
		renameInputSchema(tool)
	}
	surface.Server = serverOf(info)
	surface.Protocol, _ = members["protocolVersion"].(string)
	return surface, nil
}

// readMembers returns a file's sections under the names that MCP gives them.
func readMembers(data []byte) (map[string]any, error) {
	docs, err := document.Read("", data)
	if err != nil {
		return nil, err
	}
	if len(docs) == 0 {
		return nil, errors.New("no tools found: the file is empty, or has only comments")
	}
	members := map[string]any{}
	if len(docs) == 1 {
		unwrapped, err := unwrap(docs[0].Value)
		if err != nil {
			return nil, err
		}
		// What a server sent is never read as another format.
		if unwrapped["serverInfo"] != nil || docs[0].Members()["result"] != nil {
			return unwrapped, nil
		}
		if unwrapped["tools"] != nil {
			members = unwrapped
		}
	}
	converted, err := formats.Tools(docs)
	if err != nil {
		return nil, err
	}
	if converted != nil {
		members["tools"] = converted
	}
	return members, nil
}

// unwrap finds the object with the sections in an array of tools, a JSON-RPC reply, or that object itself.
func unwrap(v any) (map[string]any, error) {
	if tools, ok := v.([]any); ok {
		return map[string]any{"tools": tools}, nil
	}
	members, _ := v.(map[string]any)
	if members["tools"] == nil && members["error"] != nil {
		return nil, errors.New("this is an error reply, not a list of tools")
	}
	if members["tools"] == nil && members["result"] != nil {
		return unwrap(members["result"])
	}
	if cursor := members["nextCursor"]; cursor != nil && cursor != "" {
		return nil, errors.New("it has a nextCursor, so it is one page of many; scan the server, or join the pages")
	}
	return members, nil
}

// fillAbsentSections makes the sections that a whole capture lacks empty.
func fillAbsentSections(members map[string]any) {
	if members["instructions"] == nil {
		members["instructions"] = ""
	}
	capabilities, _ := members["capabilities"].(map[string]any)
	for _, list := range mcpclient.Lists {
		// A saved initialize result advertises tools without listing them.
		if list.Member == "tools" && capabilities["tools"] != nil {
			continue
		}
		if members[list.Member] == nil {
			members[list.Member] = []any{}
		}
	}
}

// renameInputSchema reads input_schema, as some SDKs save it, as inputSchema.
func renameInputSchema(tool manifest.Definition) {
	schema, hasSnakeCase := tool["input_schema"]
	_, hasCamelCase := tool["inputSchema"]
	if hasSnakeCase && !hasCamelCase {
		tool["inputSchema"] = schema
		delete(tool, "input_schema")
	}
}
