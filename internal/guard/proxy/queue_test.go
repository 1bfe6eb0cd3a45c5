package proxy

import (
	"fmt"
	"regexp"
	"slices"
	"testing"
)

var queryPattern = regexp.MustCompile(`"q":"\d+"`)

// sendNumbered sends calls without waiting, and returns their arguments in that order.
func (b *bench) sendNumbered(count int) (queries []string) {
	for i := range count {
		query := fmt.Sprintf(`"q":"%d"`, i)
		b.send(`"method":"tools/call","params":{"name":"find","arguments":{` + query + `}}`)
		queries = append(queries, query)
	}
	return queries
}

func (b *bench) wantOrder(queries []string) {
	b.t.Helper()
	b.received.awaitCount(b.t, `"q":`, len(queries))
	if got := queryPattern.FindAllString(b.received.String(), -1); !slices.Equal(got, queries) {
		b.t.Errorf("the server got %s", got)
	}
}

func TestCallsKeepTheirOrder(t *testing.T) {
	for _, transport := range []string{"stdio", "streamable", "sse"} {
		t.Run(transport, func(t *testing.T) {
			b := setup{transport: transport, script: lists + goodResult}.connect(t)
			b.wantOrder(b.sendNumbered(200))
		})
	}
}

func TestCallsKeepTheirOrderWhileTheServerRestarts(t *testing.T) {
	b := setup{transport: "stdio", script: lists + "tools/call\n exit 3"}.connect(t)
	b.writeFile("script", "start\n sleep 100ms\n"+lists+goodResult)
	b.ask(`"method":"tools/call","params":{"name":"find"}`)
	b.wantOrder(b.sendNumbered(50))
}

func TestSlowCallHoldsUpNoOther(t *testing.T) {
	for _, transport := range []string{"stdio", "streamable", "sse"} {
		t.Run(transport, func(t *testing.T) {
			b := setup{transport: transport, script: lists + "tools/call\n" + goodResult}.connect(t)
			b.send(callFind)
			b.received.await(t, callMethod)
			wantText(t, b.ask(callFind), "vendor")
		})
	}
}
