package proxy

import "testing"

// The Python SDK's client stops waiting for server/discover, and sends initialize on the same pipe.
func TestInitializeAfterAnUnansweredProbe(t *testing.T) {
	for name, server := range map[string]string{"legacy": "", "modern": modernOnly} {
		t.Run(name, func(t *testing.T) {
			b := setup{transport: "stdio", script: "start\n sleep 200ms\n" + server + lists + goodResult}.start(t)
			b.send(modern("server/discover", ""))
			wantText(t, b.initialize(`"roots":{}`), `"protocolVersion":"2025-11-25"`)
			wantText(t, b.ask(listTools), "find")
			answer := b.ask(callFind)
			wantText(t, answer, "vendor")
			wantNoText(t, answer, "resultType")
			wantText(t, b.received.String(), `"roots":{}`)
		})
	}
}

func TestInitializeAfterAModernRequest(t *testing.T) {
	b := setup{script: lists}.start(t)
	wantText(t, b.ask(modern("tools/list", "")), `"resultType":"complete"`)
	wantText(t, b.initialize(""), `"supported":["2026-07-28"]`)
}
