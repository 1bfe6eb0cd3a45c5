package scan

import (
	"errors"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/manifest"
)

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
	members, err := read(data)
	if err != nil {
		return nil, err
	}
	info, whole := members["serverInfo"].(map[string]any)
	if whole {
		fillAbsent(members)
	}
	if !opts.Resources {
		delete(members, "resources")
	}
	if members["tools"] == nil {
		return nil, errors.New(`no tools found: expected an array of tools, {"tools": […]}, a JSON-RPC reply, a manifest, tool specs or toolmodel records`)
	}
	surface, err := manifest.NewSurface(members)
	if err != nil {
		return nil, err
	}
	for _, tool := range surface.Tools {
		schema, snakeCase := tool["input_schema"]
		if _, camelCase := tool["inputSchema"]; snakeCase && !camelCase {
			tool["inputSchema"] = schema
			delete(tool, "input_schema")
		}
	}
	surface.Server = serverOf(info)
	surface.Protocol, _ = members["protocolVersion"].(string)
	return surface, nil
}

func read(data []byte) (map[string]any, error) {
	docs, err := document.Read("", data)
	switch {
	case err != nil:
		return nil, err
	case len(docs) == 0:
		return nil, errors.New("no tools found: the file is empty, or has only comments")
	}
	members, err := unwrap(docs[0].Value)
	sent := members["serverInfo"] != nil || docs[0].Members()["result"] != nil
	if len(docs) == 1 && (err != nil || sent) { // what a server sent is never read as another format
		return members, err
	}
	if len(docs) > 1 || members["tools"] == nil {
		members = map[string]any{}
	}
	tools, err := formats.Tools(docs)
	if tools != nil {
		members["tools"] = tools
	}
	return members, err
}

func unwrap(v any) (map[string]any, error) {
	if tools, ok := v.([]any); ok {
		return map[string]any{"tools": tools}, nil
	}
	members, _ := v.(map[string]any)
	if members["tools"] == nil {
		if members["error"] != nil {
			return nil, errors.New("this is an error reply, not a list of tools")
		}
		if result := members["result"]; result != nil {
			return unwrap(result)
		}
	}
	if cursor := members["nextCursor"]; cursor != nil && cursor != "" {
		return nil, errors.New("it has a nextCursor, so it is one page of many; scan the server, or join the pages")
	}
	return members, nil
}

func fillAbsent(members map[string]any) {
	if members["instructions"] == nil {
		members["instructions"] = ""
	}
	capabilities, _ := members["capabilities"].(map[string]any)
	for _, l := range mcpclient.Lists {
		// A saved initialize result advertises tools without listing them.
		if members[l.Member] == nil && (l.Member != "tools" || capabilities["tools"] == nil) {
			members[l.Member] = []any{}
		}
	}
}
