package mcpclient

import (
	"bytes"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/canon"
)

// Connections are tested through packages scan and guard.

func TestADamagedReplyPastTheLimitIsNotExamined(t *testing.T) {
	line := []byte(`{"jsonrpc":"2.0","id":1,"result":{},"result":{}}`)
	for limit, want := range map[int]string{10: "limit of 10 bytes", 100: "repeated key"} {
		_, err := decodeLine(line, func() int { return limit })
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzLines(f *testing.F) {
	f.Add([]byte(`{"jsonrpc":"2.0","id":1,"result":{"tools":[]}}`))
	f.Add([]byte(`[{"jsonrpc":"2.0","method":"ping"},1,{"jsonrpc":"2.0","id":null,"error":{"code":1}}]`))
	f.Add([]byte(`{"jsonrpc":"2.0","id":1,"result":{},"Result":[],"result":1}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			return
		}
		messages, _ := decodeLine(line, Client{}.listLimit)
		v, _ := canon.Parse(line)
		envelope, single := v.(map[string]any)
		for _, message := range messages {
			if response, ok := message.(*jsonrpc.Response); ok && single {
				if result, _ := canon.Parse(response.Result); !canon.Equal(result, envelope["result"]) {
					t.Fatalf("the result is read as %s", response.Result)
				}
			}
		}
	})
}
