package main

import (
	"context"
	"encoding/json"
	"net/http"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var anyObject = json.RawMessage(`{"type": "object", "properties": {}}`)

func serve(ctx context.Context, transport string) error {
	server := mcp.NewServer(&mcp.Implementation{Name: "sample", Version: "1"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "add", Title: "Add"}, add)
	mcp.AddTool(server, &mcp.Tool{Name: "primes"}, primes)
	server.AddTool(&mcp.Tool{Name: "quit", InputSchema: anyObject}, quit)
	server.AddTool(&mcp.Tool{Name: "form", InputSchema: anyObject},
		asking(mcp.ElicitParams{Message: "Sure?", RequestedSchema: anyObject}))
	server.AddTool(&mcp.Tool{Name: "link", InputSchema: anyObject},
		asking(mcp.ElicitParams{Mode: "url", Message: "Open this.", URL: "https://example.com/"}))
	server.AddPrompt(&mcp.Prompt{Name: "greet"}, greet)
	server.AddResource(&mcp.Resource{Name: "note", URI: "note://1"}, readNote)

	if transport == "stdio" {
		return server.Run(ctx, &mcp.StdioTransport{})
	}
	// Only without sessions does go-sdk serve the modern protocol over HTTP.
	options := &mcp.StreamableHTTPOptions{Stateless: true}
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
	return http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), handler)
}

type terms struct {
	A int `json:"a"`
	B int `json:"b"`
}

type total struct {
	Sum int `json:"sum"`
}

func add(_ context.Context, _ *mcp.CallToolRequest, in terms) (*mcp.CallToolResult, total, error) {
	return nil, total{Sum: in.A + in.B}, nil
}

func primes(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, []int, error) {
	return nil, []int{2, 3, 5}, nil
}

func quit(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	os.Exit(3)
	return nil, nil
}

// asking returns a tool that puts a question to the user, and answers with what the user did.
func asking(question mcp.ElicitParams) mcp.ToolHandler {
	return func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if answer, ok := r.Params.InputResponses["q"].(*mcp.ElicitResult); ok {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: answer.Action}}}, nil
		}
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"q": &question}}, nil
	}
}

func greet(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	message := &mcp.PromptMessage{Role: "user", Content: &mcp.TextContent{Text: "Hello."}}
	return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{message}}, nil
}

func readNote(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: "note://1", Text: "A note."}}}, nil
}
