package main

import (
	"context"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A notebook keeps notes in memory. Its methods are the server's tools.
type notebook struct {
	mu    sync.Mutex
	notes []string
}

// A query is the input of search_notes. A limit of 0 means none.
type query struct {
	Query string `json:"query"`
	Limit int    `json:"limit,omitempty"`
}

// matches is the output of search_notes.
type matches struct {
	Notes []string `json:"notes"`
}

// A note is the input of add_note. go-sdk makes the tool's schema from it.
type note struct {
	Text string `json:"text" jsonschema:"What to remember."`
}

func (b *notebook) search(_ context.Context, _ *mcp.CallToolRequest, q query) (*mcp.CallToolResult, matches, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var found matches
	for _, text := range b.notes {
		if q.Limit > 0 && len(found.Notes) == q.Limit {
			break
		}
		if strings.Contains(text, q.Query) {
			found.Notes = append(found.Notes, text)
		}
	}
	return nil, found, nil
}

func (b *notebook) add(_ context.Context, _ *mcp.CallToolRequest, n note) (*mcp.CallToolResult, any, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.notes = append(b.notes, n.Text)
	stored := &mcp.TextContent{Text: "Stored."}
	return &mcp.CallToolResult{Content: []mcp.Content{stored}}, nil, nil
}
