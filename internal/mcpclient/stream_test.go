package mcpclient

import (
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// Whatever came before it, a whole event gets through.
func FuzzEvents(f *testing.F) {
	f.Add(": comment\nid: 1\ndata: {\"jsonrpc\":")
	f.Add("data:{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}\r\n\r\n")
	f.Fuzz(func(t *testing.T, before string) {
		var last jsonrpc.Message
		const event = "\n\nevent: message\r\ndata: {\"jsonrpc\":\"2.0\",\ndata:\"method\":\"last\"}\r\n\r\n"
		readEvents(strings.NewReader(before+event), new(position), func(m jsonrpc.Message) { last = m })
		if request, ok := last.(*jsonrpc.Request); !ok || request.Method != "last" {
			t.Fatalf("the last message is %+v", last)
		}
	})
}
