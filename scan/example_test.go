package scan_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ssx-mcp/ssx/scan"
)

func ExampleLive() {
	server := mcp.NewServer(&mcp.Implementation{Name: "notes", Version: "1.0.0"}, nil)
	server.AddTool(&mcp.Tool{Name: "ping", InputSchema: map[string]any{"type": "object"}}, nil)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	web := httptest.NewServer(handler)

	surface, err := scan.Live(context.Background(), scan.Server{URL: web.URL}, scan.Options{})
	web.Close()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(surface.Server.Name, surface.Tools)
	// Output: notes [map[inputSchema:map[type:object] name:ping]]
}

func ExampleFile() {
	data := []byte(`{"tools": [{"name": "ping", "input_schema": {"type": "object"}}]}`)
	surface, err := scan.File(data, scan.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(surface.Tools)
	// Output: [map[inputSchema:map[type:object] name:ping]]
}
