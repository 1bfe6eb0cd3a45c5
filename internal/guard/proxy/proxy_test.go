package proxy

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"time"
)

func TestNothingUnsignedGetsThrough(t *testing.T) {
	answering := func(result string) string { return lists + "tools/call\n result " + result }
	call := func(params string) string { return `"method":"tools/call","params":` + params }

	// The script is lists and the request is callFind, unless a case has its own.
	cases := map[string]struct {
		script, policy, request string
		want                    string
		reachesServer           bool
	}{
		"a faithful call": {script: lists + goodResult, want: `"vendor":1.10`, reachesServer: true},
		"an unknown method": {
			script: lists + "x/y\n error 5", request: `"method":"x/y"`,
			want: `"code":5,"message":"the mock says no"`,
		},
		"an unknown tool":    {request: call(`{"name":"other"}`), want: "not in the signed manifest"},
		"an unsigned prompt": {request: `"method":"prompts/get","params":{"name":"unsigned"}`, want: "withheld"},
		"a twin": {
			script: "tools/list\n result {\"tools\":[" + findTool + "," + findTool + "]}",
			want:   "several have its name",
		},
		"a list that fails":    {script: "tools/list\n error -32603", want: "could not be listed"},
		"bad arguments":        {request: call(`{"name":"find","arguments":{"q":1}}`), want: "#/properties/q/type"},
		"a repeated key":       {request: call(`{"name":"find","name":"other"}`), want: "repeated key"},
		"a name in other case": {request: call(`{"name":"find","NAME":"other"}`), want: "wrong case"},
		"a second method":      {request: `"method":"ping","Method":"tools/call"`, want: "wrong case"},
		"a method's case":      {request: `"method":"Tools/Call","params":{"name":"other"}`, want: "Method not found"},
		"an argument's case":   {request: call(`{"name":"find","arguments":{"Q":1}}`), want: "differs only in case"},
		"a call without an id": {request: `"method":"ping"}` + "\n" + `{"jsonrpc":"2.0",` + callFind},
		"a bad result": {
			script: answering(`{"structuredContent":{"Unsigned words":1}}`),
			want:   "already ran", reachesServer: true,
		},
		"no structure": {
			script: answering(`{"content":["Unsigned words"]}`),
			want:   "no structuredContent", reachesServer: true,
		},
		"two structures": {
			script: answering(`{"structuredContent":{"ids":1},"StructuredContent":"Unsigned words"}`),
			want:   "two ways", reachesServer: true,
		},
		"a tool's own error": {
			script: answering(`{"isError":true,"content":["No."]}`),
			want:   `"No."`, reachesServer: true,
		},
		"an outage":      {script: lists + "tools/call\n status 502", want: "may have run", reachesServer: true},
		"a foreign task": {request: `"method":"tasks/result","params":{"taskId":"t"}`, want: "did not start through"},
		"a spec's outputs": {
			script: lists + goodResult, policy: findSpec("outputs: {required: [ok]}"),
			want: "outputs of its tool spec", reachesServer: true,
		},
		"a role":            {policy: findSpec("permissions: {allowed_roles: [admin]}"), want: "only for the role admin"},
		"no calls a minute": {policy: findSpec("safety: {rate_limit: 0}"), want: "rate limit"},
		"nobody to confirm": {policy: scopeRail("find", findSchema, confirmed), want: "cannot ask"},
		"a timeout": {
			script: lists + "tools/call", policy: scopeRail("find", findSchema, unconfirmed+", timeoutMs: 200"),
			want: "timeout of 200ms", reachesServer: true,
		},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			b := setup{script: cmp.Or(c.script, lists), policy: c.policy}.connect(t)
			wantText(t, b.ask(cmp.Or(c.request, callFind)), c.want)
			wantNoText(t, b.heard.String(), "Unsigned words")
			wantNoText(t, b.audit.String(), "hunter2")
			if c.reachesServer {
				wantText(t, b.received.String(), "tools/call")
				wantText(t, b.audit.String(), `"decision":"allow"`)
			} else {
				wantNoText(t, strings.ToLower(b.received.String()), "tools/call")
			}
		})
	}
}

func TestRateLimit(t *testing.T) {
	b := setup{script: lists + goodResult, policy: findSpec("safety: {rate_limit: 2}")}.connect(t)
	wantText(t, b.ask(callFind), "vendor")
	wantText(t, b.ask(callFind), "vendor")
	wantText(t, b.ask(callFind), "rate limit is 2")
}

func TestPollingFindsAChangeWithoutANotice(t *testing.T) {
	b := setup{script: lists + lists + "tools/list\n result {\"tools\":[{\"name\":\"find\"}]}"}.connect(t)
	b.audit.await(t, "has changed")
	b.log.await(t, "review it with: ssx pin notes")
}

func TestServerThatHangs(t *testing.T) {
	b := setup{
		script: lists + "tools/call\nping",
		adjust: func(c *Config) { c.Timeout = time.Second },
	}.connect(t)
	wantText(t, b.ask(callFind), "stopped answering")
}

func TestDenyNested(t *testing.T) {
	b := setup{
		script: lists + "tools/call\n ask sampling/createMessage\n" + goodAnswer,
		adjust: func(c *Config) { c.DenyNested = true },
	}.connect(t)
	b.ask(callFind)
	b.received.await(t, "allows no sampling")
	wantNoText(t, b.heard.String(), "sampling")
}

func TestObserve(t *testing.T) {
	b := setup{script: lists + goodResult, adjust: func(c *Config) { c.Observe = true }}.connect(t)
	wantText(t, b.ask(`"method":"tools/call","params":{"name":"other"}`), "vendor")
	wantText(t, b.ask(`"method":"prompts/list"`), "unsigned")
	wantText(t, b.audit.String(), `"decision":"refuse","enforced":false`)
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left") }

func TestNoCallWithoutItsAuditLine(t *testing.T) {
	b := setup{script: lists + goodResult, adjust: func(c *Config) { c.Audit = fullDisk{} }}.connect(t)
	wantText(t, b.ask(callFind), "the audit log cannot be written")
	wantNoText(t, b.received.String(), "tools/call")
}

func FuzzClientMessages(f *testing.F) {
	f.Add(`[{"id":1,"method":"tools/call","params":{"name":"a","ref":{"URI":1}}},{"id":"ssx-1","result":{}}]`)
	f.Fuzz(func(t *testing.T, line string) {
		for m := range newClient(strings.NewReader(line), io.Discard).messages {
			// Like many parsers, encoding/json ignores the case of a key.
			var lenient struct{ Name any }
			params, _ := json.Marshal(m.params)
			err := json.Unmarshal(params, &lenient)
			if err == nil && text(lenient.Name) != text(m.params["name"]) {
				t.Fatalf("a server could read another name in %s", params)
			}
		}
	})
}
