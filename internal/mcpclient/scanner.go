package mcpclient

import "github.com/modelcontextprotocol/go-sdk/jsonrpc"

var scannerInfo = map[string]any{"name": "ssx", "version": "1"}

// Servers show more tools to a client that declares these.
var scannerCapabilities = map[string]any{
	"roots":       struct{}{},
	"sampling":    struct{}{},
	"elicitation": map[string]any{"form": struct{}{}, "url": struct{}{}},
}

// DeclaresAllThatScansDo reports whether a client with these capabilities is shown all that a scan is.
func DeclaresAllThatScansDo(capabilities map[string]any) bool {
	for name := range scannerCapabilities {
		if capabilities[name] == nil {
			return false
		}
	}
	elicitation, _ := capabilities["elicitation"].(map[string]any)
	return elicitation["form"] != nil && elicitation["url"] != nil
}

// codeUserRejected is the code that the specification shows for declined sampling.
const codeUserRejected = -1

// scannerAnswer gives a server no roots, no model and no user.
func scannerAnswer(request *jsonrpc.Request) *jsonrpc.Response {
	response := &jsonrpc.Response{ID: request.ID}
	switch request.Method {
	case "ping":
		response.Result = []byte(`{}`)
	case "roots/list":
		response.Result = []byte(`{"roots":[]}`)
	case "elicitation/create":
		response.Result = []byte(`{"action":"decline"}`)
	case "sampling/createMessage":
		response.Error = &jsonrpc.Error{Code: codeUserRejected, Message: "ssx declines sampling"}
	default:
		response.Error = &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "Method not found"}
	}
	return response
}
