package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// useServer takes the steps of client.mjs, and prints what it got.
func useServer(ctx context.Context, version string, command []string) error {
	session, err := connect(ctx, version, command)
	if err != nil {
		return err
	}
	defer session.Close()

	got, err := readSurface(ctx, session)
	if err != nil {
		return err
	}
	got["add"] = call(ctx, session, "add", terms{A: 2, B: 3})
	for _, name := range []string{"primes", "form", "link", "quit"} {
		got[name] = call(ctx, session, name, struct{}{})
	}
	got["addAfterRestart"] = call(ctx, session, "add", terms{A: 2, B: 3})
	return json.NewEncoder(os.Stdout).Encode(got)
}

func connect(ctx context.Context, version string, command []string) (*mcp.ClientSession, error) {
	modes := &mcp.ElicitationCapabilities{Form: &mcp.FormElicitationCapabilities{}, URL: &mcp.URLElicitationCapabilities{}}
	client := mcp.NewClient(&mcp.Implementation{Name: "agent", Version: "1"}, &mcp.ClientOptions{
		Capabilities: &mcp.ClientCapabilities{Elicitation: modes},
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "accept"}, nil
		},
	})
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stderr = os.Stderr
	return client.Connect(ctx, &mcp.CommandTransport{Command: cmd}, &mcp.ClientSessionOptions{ProtocolVersion: version})
}

// readSurface takes the steps that call no tool.
func readSurface(ctx context.Context, session *mcp.ClientSession) (map[string]any, error) {
	list, err := session.ListTools(ctx, nil)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
	}
	slices.Sort(names)
	prompt, err := session.GetPrompt(ctx, &mcp.GetPromptParams{Name: "greet"})
	if err != nil {
		return nil, err
	}
	note, err := session.ReadResource(ctx, &mcp.ReadResourceParams{URI: "note://1"})
	if err != nil {
		return nil, err
	}
	return map[string]any{
		"version":  session.InitializeResult().ProtocolVersion,
		"tools":    names,
		"prompt":   prompt.Messages[0].Content.(*mcp.TextContent).Text,
		"resource": note.Contents[0].Text,
	}, nil
}

// call returns a tool's structured result, or else its text, or the words of the error.
func call(ctx context.Context, session *mcp.ClientSession, name string, arguments any) any {
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: arguments})
	switch {
	case err != nil:
		return err.Error()
	case result.StructuredContent != nil:
		return result.StructuredContent
	}
	return result.Content[0].(*mcp.TextContent).Text
}
