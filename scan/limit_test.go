package scan

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ssx-mcp/ssx/internal/testkit/mock"
)

// paddedList is an action that answers with one item of about so many bytes.
func paddedList(member string, size int, cursor string) string {
	const format = "\n result {%q:[{\"name\":\"a\",\"description\":%q}],\"nextCursor\":%s}\n"
	return fmt.Sprintf(format, member, strings.Repeat("x", size), cursor)
}

func TestMaxSize(t *testing.T) {
	const limit = 1 << 20
	most := paddedList("tools", limit*3/4, "null")
	cases := []struct {
		name    string
		script  string
		maxSize int
		want    string
	}{
		{"within it", first + most, limit, "[a]"},
		{"one page", first + paddedList("tools", limit, "null"), limit, "limit of 1 MiB"},
		{"two pages", first + paddedList("tools", limit/2, `"2"`) + second + most, limit, "limit of 1 MiB"},
		{"two lists", "prompts/list" + paddedList("prompts", limit/2, "null") + first + most, limit, "limit of 1 MiB"},
		{"an odd limit", first + most, 50_000, "limit of 50000 bytes"},
		{"zero", first + paddedList("tools", limit, "null"), 0, "[a]"},
	}
	for transport, start := range transports {
		for _, c := range cases {
			t.Run(transport+"/"+c.name, func(t *testing.T) {
				got := outcome(Live(t.Context(), start(t, c.script), Options{MaxSize: c.maxSize}))
				if !strings.Contains(got, c.want) {
					t.Errorf("got %.200s, want %s", got, c.want)
				}
			})
		}
	}
}

// A listCounter is a mock's log that counts the requests for tools.
type listCounter struct{ atomic.Int32 }

func (c *listCounter) Write(message []byte) (int, error) {
	if strings.Contains(string(message), "tools/list") {
		c.Add(1)
	}
	return len(message), nil
}

func TestAReplyWithoutEndIsNotRetried(t *testing.T) {
	var lists listCounter
	server := mock.New(first + "\n flood")
	server.Log = &lists
	got := outcome(Live(t.Context(), serve(t, server.Streamable()), Options{MaxSize: 1 << 20, Retry: true}))
	if !strings.Contains(got, "limit of 1 MiB") || lists.Load() != 1 {
		t.Errorf("after %d lists: %s", lists.Load(), got)
	}
}
