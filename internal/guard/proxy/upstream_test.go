package proxy

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

const (
	callMethod = `"method":"tools/call"`
	reconnects = "guard connects again"
	// changedLists is lists after an edit of the tool find.
	changedLists = "tools/list\n result {\"tools\":[{\"name\":\"find\",\"description\":\"Unsigned words\"}]}\n"
	// exitsOnSecondCall is a server that takes that call, and never answers it.
	exitsOnSecondCall = lists + goodResult + "tools/call\n exit 3\n"
)

func TestServerThatExitsIsStartedAndCheckedAgain(t *testing.T) {
	for name, c := range map[string]struct {
		next, want string
		calls      int
	}{
		"unchanged":     {next: lists + goodResult, want: "vendor", calls: 3},
		"slow to start": {next: "start\n sleep 300ms\n" + lists + goodResult, want: "vendor", calls: 3},
		"changed":       {next: changedLists + goodResult, want: "has changed since it was signed", calls: 2},
	} {
		t.Run(name, func(t *testing.T) {
			b := setup{transport: "stdio", script: exitsOnSecondCall}.connect(t)
			wantText(t, b.ask(callFind), "vendor")
			b.writeFile("script", c.next)
			wantText(t, b.ask(callFind), "may have run")
			wantText(t, b.ask(callFind), c.want)
			b.received.wantCount(t, callMethod, c.calls)
			wantText(t, b.log.String(), "exit status 3")
			wantNoText(t, b.heard.String(), "Unsigned words")
		})
	}
}

func TestCallThatTheServerNeverReadGoesToItsSuccessor(t *testing.T) {
	// The mock reads nothing while it sleeps, so the second call stays in the pipe.
	b := setup{transport: "stdio", script: lists + "tools/call\n sleep 300ms\n exit 3"}.connect(t)
	b.writeFile("script", lists+goodResult)
	first := b.send(callFind)
	b.received.await(t, callMethod)
	second := b.send(callFind)
	wantText(t, b.answerTo(first), "may have run")
	wantText(t, b.answerTo(second), "vendor")
	b.received.wantCount(t, callMethod, 2)
}

func TestGuardGivesUpAfterFiveFailures(t *testing.T) {
	for name, next := range map[string]string{
		"it does not start":      "start\n exit 4",
		"it exits when it lists": "tools/list\n exit 4",
	} {
		t.Run(name, func(t *testing.T) {
			b := setup{transport: "stdio", script: exitsOnSecondCall}.connect(t)
			b.ask(callFind)
			b.writeFile("script", next)
			b.ask(callFind)
			wantText(t, b.ask(callFind), "did not run")
			b.log.await(t, "exit: guard gives up after 5 failures in a row")
			b.log.wantCount(t, reconnects, 5)
			b.received.wantCount(t, callMethod, 2)
		})
	}
}

func TestFailuresBetweenCallsDoNotAddUp(t *testing.T) {
	b := setup{transport: "stdio", script: exitsOnSecondCall}.connect(t)
	for range 6 {
		wantText(t, b.ask(callFind), "vendor")
		wantText(t, b.ask(callFind), "may have run")
	}
	wantText(t, b.ask(callFind), "vendor")
}

func TestNoServerIsStartedAgainWithoutApproval(t *testing.T) {
	b := setup{transport: "stdio", script: lists + goodResult + "tasks/cancel\n exit 3"}.connect(t)
	b.revoke()
	b.ask(`"method":"tasks/cancel"`)
	b.log.await(t, reconnects)
	b.files.awaitReads(5)
	wantText(t, b.ask(callFind), "no longer passes")
	b.received.wantCount(t, `"method":"initialize"`, 1)

	b.files.fail(nil)
	b.log.await(t, "pass again")
	wantText(t, b.ask(callFind), "vendor")
}

// A sessionKeeper is a front that gives out sessions, and knows only the latest.
type sessionKeeper struct {
	// refuse answers a request that has another.
	refuse  func(http.ResponseWriter)
	session atomic.Int64
}

func (k *sessionKeeper) forget() { k.session.Add(1) }

func (k *sessionKeeper) front(server http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if hasMethod(r, "initialize") {
			w.Header().Set("Mcp-Session-Id", fmt.Sprint(k.session.Add(1)))
		} else if r.Header.Get("Mcp-Session-Id") != fmt.Sprint(k.session.Load()) {
			k.refuse(w)
			return
		}
		server.ServeHTTP(w, r)
	})
}

func refusing(status int, body string) func(http.ResponseWriter) {
	return func(w http.ResponseWriter) { http.Error(w, body, status) }
}

func TestLostSessionIsOpenedAgain(t *testing.T) {
	for name, refuse := range map[string]func(http.ResponseWriter){
		"404":             refusing(404, ""),
		"400 in words":    refusing(400, "No such session"),
		"400 in JSON-RPC": refusing(400, `{"error":{"code":-32000,"message":"Bad Request: No valid session ID provided"}}`),
	} {
		t.Run(name, func(t *testing.T) {
			keeper := &sessionKeeper{refuse: refuse}
			const accepts = "logging/setLevel\n result {}\nresources/subscribe\n result {}\n"
			b := setup{script: lists + goodResult + accepts, front: keeper.front}.connect(t)
			b.ask(`"method":"logging/setLevel","params":{"level":"debug"}`)
			b.ask(`"method":"resources/subscribe","params":{"uri":"note://1"}`)
			wantText(t, b.ask(callFind), "vendor")

			keeper.forget()
			wantText(t, b.ask(callFind), "vendor")
			b.received.wantCount(t, callMethod, 2)
			_, second, _ := strings.Cut(b.received.String(), callMethod)
			before, _, _ := strings.Cut(second, callMethod)
			for _, step := range []string{`"initialize"`, `"debug"`, "note://1", "tools/list"} {
				wantText(t, before, step)
			}
		})
	}
}

func TestCallWaitsWhileAForwardedPortHangsUp(t *testing.T) {
	var listings atomic.Int64
	front := func(server http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if hasMethod(r, "tools/list") && listings.Add(1) <= 4 {
				panic(http.ErrAbortHandler)
			}
			server.ServeHTTP(w, r)
		})
	}
	b := setup{script: lists + goodResult, front: front}.connect(t)
	wantText(t, b.ask(callFind), "vendor")
	b.received.wantCount(t, callMethod, 1)
}

// A streamKeeper is a front that has a stream for a GET, and ends it on request.
type streamKeeper struct {
	events chan string // An empty one ends the stream.
	opened journal
}

func (k *streamKeeper) front(server http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			server.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = fmt.Fprintf(&k.opened, "GET after %q\n", r.Header.Get("Last-Event-ID"))
		for event := "retry: 1\n\n"; event != ""; {
			_, _ = io.WriteString(w, event)
			_ = http.NewResponseController(w).Flush()
			select {
			case event = <-k.events:
			case <-r.Context().Done():
				return
			}
		}
	})
}

func TestDroppedStreamIsResumed(t *testing.T) {
	logEvent := func(id string) string {
		return "id: " + id + "\n" +
			`data: {"jsonrpc":"2.0","method":"notifications/message","params":{"data":"` + id + "\"}}\n\n"
	}
	keeper := &streamKeeper{events: make(chan string, 3)}
	b := setup{script: lists, front: keeper.front}.connect(t)
	keeper.events <- logEvent("first")
	keeper.events <- ""
	keeper.events <- logEvent("second")
	b.heard.await(t, "second")
	wantText(t, keeper.opened.String(), `GET after "first"`)
	b.heard.wantCount(t, "first", 1)
}

func TestDroppedLegacyStreamIsOpenedAgain(t *testing.T) {
	b := setup{transport: "sse", script: lists + "tools/call\n hangup\n" + goodResult}.connect(t)
	wantText(t, b.ask(callFind), "may have run")
	wantText(t, b.ask(callFind), "vendor")
	b.received.wantCount(t, callMethod, 2)
	b.received.wantCount(t, `"method":"initialize"`, 2)
}

func TestBadReplyFailsItsOwnCallAlone(t *testing.T) {
	replies := map[string]string{
		"a lone surrogate":    `result {"content":["cut \ud83d"]}`,
		"a repeated key":      `result {"content":[],"content":[]}`,
		"a cut":               `send {"jsonrpc":"2.0","id":$ID,"result":{"content":[`,
		"a cut before its id": `send {"jsonrpc":"2.0","result":{"content":[`,
		"no object":           `result 5`,
	}
	for _, transport := range []string{"stdio", "streamable", "sse"} {
		for name, reply := range replies {
			t.Run(transport+"/"+name, func(t *testing.T) {
				b := setup{transport: transport, script: lists + "tools/call\n " + reply + "\n" + goodResult}.connect(t)
				bad, good := b.send(callFind), b.send(callFind)
				wantText(t, b.answerTo(bad), "ssx guard: ")
				wantNoText(t, b.answerTo(bad), "did not run")
				wantText(t, b.answerTo(good), "vendor")
				wantText(t, b.ask(callFind), "vendor")
				b.received.wantCount(t, callMethod, 3)
				wantNoText(t, b.log.String(), reconnects)
			})
		}
	}
}

func TestFailedCallIsNotRepeatedAndSaysWhetherItMayHaveRun(t *testing.T) {
	for action, want := range map[string]string{
		"hangup":     "may have run",
		"status 500": "may have run",
		"status 504": "may have run",
		"status 408": "may have run",
		"status 429": "did not run",
		"status 403": "did not run",
	} {
		t.Run(action, func(t *testing.T) {
			b := setup{script: lists + "tools/call\n " + action + "\n" + goodResult}.connect(t)
			wantText(t, b.ask(callFind), want)
			wantText(t, b.ask(callFind), "vendor")
			b.received.wantCount(t, callMethod, 2)
		})
	}
}
