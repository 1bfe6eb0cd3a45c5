package proxy

import "testing"

// These are for the tasks of 2025-11-25.
const (
	taskScript = lists + "tools/call\n result {\"task\":{\"taskId\":\"t\"}}\n" +
		"tasks/result\n result {\"structuredContent\":{}}"
	callAsTask    = `"method":"tools/call","params":{"task":{},"name":"find"}`
	getTaskResult = `"method":"tasks/result","params":{"taskId":"t"}`
)

func TestTaskResultIsValidated(t *testing.T) {
	b := setup{script: taskScript}.connect(t)
	wantText(t, b.ask(callAsTask), `"taskId":"t"`)
	wantText(t, b.ask(getTaskResult), "does not fit the outputSchema")
}

// These are for the tasks extension.
const (
	startsTask = "tools/call\n" + ` result {"resultType":"task","taskId":"t","status":"working"}` + "\n"
	samples    = `"status":"input_required",` +
		`"inputRequests":{"a":{"method":"sampling/createMessage","params":"Unsigned words"}}`
	theTask = `"taskId":"t"`
)

func taskState(members string) string {
	return "tasks/get\n result {" + theTask + "," + members + "}\n"
}

// startTask returns a guard with denyNested, whose modern client has started the task t.
func startTask(t *testing.T, s setup) *bench {
	s.script = modernOnly + startsTask + s.script
	s.adjust = func(c *Config) { c.DenyNested = true }
	b := s.start(t)
	wantText(t, b.ask(modern("tools/call", `"name":"find"`)), `"resultType":"task"`)
	return b
}

func TestTasksGetTheChecksOfCalls(t *testing.T) {
	completed := func(result string) string { return `"status":"completed","result":` + result }
	for name, c := range map[string]struct {
		state, want string
		cancels     bool
	}{
		"a good result": {state: completed(`{"structuredContent":{"ids":[7]}}`), want: `"ids":[7]`},
		"a question": {
			state: `"status":"input_required","inputRequests":{"a":{"method":"elicitation/create"}}`,
			want:  "elicitation/create",
		},
		"a bad result": {state: completed(`{"structuredContent":{"Unsigned words":1}}`), want: "does not fit"},
		"a failure": {
			state: completed(`{"isError":true,"content":["Busy."],"structuredContent":{"Unsigned words":1}}`),
			want:  "Busy.",
		},
		"sampling":               {state: samples, want: "denyNested", cancels: true},
		"a result in other case": {state: `"Result":"Unsigned words"`, want: "two ways", cancels: true},
	} {
		t.Run(name, func(t *testing.T) {
			b := startTask(t, setup{script: lists + taskState(c.state)})
			wantText(t, b.ask(modern("tasks/get", theTask)), c.want)
			wantNoText(t, b.heard.String(), "Unsigned words")
			if c.cancels {
				b.received.await(t, "tasks/cancel")
				wantText(t, b.ask(modern("tasks/update", theTask)), c.want)
				wantNoText(t, b.received.String(), "tasks/update")
			}
		})
	}
}

func TestTaskNotificationIsChecked(t *testing.T) {
	notice := ` send {"jsonrpc":"2.0","method":"notifications/tasks","params":{` + theTask + "," + samples + "}}\n"
	b := startTask(t, setup{script: lists + "vendor/notify\n" + notice + " result {}"})
	b.send(modern("subscriptions/listen", `"notifications":{"taskIds":["t"]}`))
	b.heard.await(t, "acknowledged")
	b.ask(modern("vendor/notify", ""))
	b.heard.await(t, "denyNested")
	wantNoText(t, b.heard.String(), "Unsigned words")
}

func TestTaskIsStoppedAtItsTimeout(t *testing.T) {
	b := startTask(t, setup{
		script: lists + taskState(`"status":"working"`),
		policy: scopeRail("find", findSchema, unconfirmed+", timeoutMs: 1000"),
	})
	b.received.await(t, "tasks/cancel")
	wantText(t, b.ask(modern("tasks/get", theTask)), "timeout of 1s")
}

func TestTaskOfAChangedToolGetsNoAnswer(t *testing.T) {
	b := startTask(t, setup{transport: "stdio", script: lists + "tasks/update\n result {}\nvendor/restart\n exit 3"})
	wantText(t, b.ask(modern("tasks/update", theTask+`,"inputResponses":{"a":"first"}`)), `"result"`)
	wantText(t, b.received.String(), "first")

	b.writeFile("script", modernOnly+changedLists)
	b.ask(modern("vendor/restart", ""))
	wantText(t, b.ask(modern("tasks/update", theTask+`,"inputResponses":{"a":"second"}`)), "has changed")
	wantNoText(t, b.received.String(), "second")
}

func TestForeignTaskIsRefused(t *testing.T) {
	b := startTask(t, setup{script: lists + taskState(samples)})
	wantText(t, b.ask(modern("tasks/get", `"taskId":"other"`)), "did not start through")
	wantNoText(t, b.received.String(), "tasks/get")
}
