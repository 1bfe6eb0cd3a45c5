package proxy

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/guard/enforce"
)

const (
	toolsChanged = "notifications/tools/list_changed"
	suspended    = "withholds everything"
	newApproval  = "the files have changed"
	canConfirm   = `"elicitation":{}`
	yes          = `{"action":"accept","content":{"allow":true}}`
)

var errRevoked = errors.New("revoked, with Unsigned words")

// revoke ends the approval, and waits until guard knows.
func (b *bench) revoke() {
	b.files.fail(errRevoked)
	b.log.await(b.t, errRevoked.Error())
}

func TestNothingPassesWithoutApproval(t *testing.T) {
	const refused = "no longer passes"
	script := taskScript + "\nresources/list\n result {\"resources\":[{\"name\":\"r\"}]}"
	b := setup{script: script, adjust: func(c *Config) { c.Signed.Instructions = new("Signed words.") }}.connect(t)
	b.ask(callAsTask)
	wantText(t, b.ask(`"method":"resources/list"`), `"name":"r"`)
	b.revoke()
	for _, list := range []string{"tools", "prompts", "resources"} {
		b.heard.await(t, "notifications/"+list+"/list_changed")
	}

	for request, want := range map[string]string{
		listTools:                             `"tools":[]`,
		`"method":"prompts/list"`:             `"prompts":[]`,
		`"method":"resources/list"`:           `"resources":[]`,
		`"method":"resources/templates/list"`: `"resourceTemplates":[]`,
		`"method":"ping"`:                     `"result":{}`,
		callFind:                              `"isError":true`,
		getTaskResult:                         refused,
		`"method":"prompts/get"`:              refused,
		`"method":"completion/complete"`:      refused,
		`"method":"resources/read"`:           refused,
		`"method":"resources/subscribe"`:      refused,
		`"method":"tasks/get"`:                refused,
		`"method":"vendor/method"`:            refused,
		`"method":"tasks/cancel"`:             "its answer is withheld",
	} {
		wantText(t, b.ask(request), want)
	}
	wantNoText(t, b.initialize(""), "Signed words.")
	wantNoText(t, b.heard.String(), "Unsigned words")
	wantNoText(t, b.heard.String(), "the mock says no")
	for _, method := range []string{"hunter2", "tasks/result", "prompts/get", "completion", "resources/read", "vendor/"} {
		wantNoText(t, b.received.String(), method)
	}
	wantText(t, b.received.String(), "tasks/cancel")
	wantText(t, b.audit.String(), `"decision":"withhold","enforced":true,"event":"approval"`)
	wantText(t, b.audit.String(), `"decision":"refuse","enforced":true,"event":"call","name":"find"`)
}

func TestEachFailureIsLoggedOnceAndSoIsRecovery(t *testing.T) {
	// With a recheck, each call asks for the approval again.
	b := setup{script: lists + goodResult, policy: scopeRail("find", findSchema, onlyRechecked)}.connect(t)
	wantText(t, b.ask(callFind), "vendor")
	b.files.fail(errRevoked)
	wantText(t, b.ask(callFind), "no longer passes")
	b.files.awaitReads(3)

	b.files.fail(fmt.Errorf("notes: %w", enforce.ErrRestartNeeded))
	b.log.await(t, "notes: ")
	wantText(t, b.ask(callFind), "needs a restart")
	b.files.awaitReads(3)

	b.files.fail(nil)
	b.log.await(t, "pass again")
	b.heard.awaitCount(t, toolsChanged, 2)
	wantText(t, b.ask(callFind), "vendor")
	b.files.awaitReads(3)
	if b.log.count(suspended) != 2 || b.log.count("pass again") != 1 || b.log.count(newApproval) != 0 {
		t.Error(&b.log)
	}
}

func TestRevocationDuringACall(t *testing.T) {
	// The server waits for the test, then logs, asks and answers.
	release := make(chan struct{})
	b := setup{
		script: lists + "tools/call\n" +
			` send {"jsonrpc":"2.0","method":"notifications/message","params":{"data":"Unsigned words"}}` + "\n" +
			" ask sampling/createMessage\n" + goodAnswer,
		front: holdingCalls(release),
	}.connect(t)
	id := b.send(callFind)
	b.audit.await(t, `"event":"call"`)
	b.revoke()
	close(release)

	wantText(t, b.answerTo(id), "the call already ran, but its result is withheld")
	b.received.await(t, "the question was refused")
	for _, unwanted := range []string{"Unsigned words", "sampling", "vendor"} {
		wantNoText(t, b.heard.String(), unwanted)
	}
}

func TestRevocationDuringAQuestionOfTheServer(t *testing.T) {
	b := setup{script: lists + "tools/call\n ask roots/list"}.connect(t)
	b.send(callFind)
	b.heard.await(t, "roots/list")
	b.revoke()
	b.answer(`{"roots":["private"]}`)
	b.received.await(t, "the answer is withheld")
	wantNoText(t, b.received.String(), "private")
}

func TestChangeDuringAConfirmation(t *testing.T) {
	rules := scopeRail("find", findSchema, onlyConfirmed)
	reworded := strings.Replace(findTool, "{", `{"description":"Deletes.",`, 1)
	for name, c := range map[string]struct {
		change func(*bench)
		want   string
	}{
		"a revocation": {
			change: func(b *bench) { b.files.fail(errRevoked) },
			want:   "no longer passes",
		},
		"a stricter policy": {
			change: func(b *bench) {
				stricter := rules + findSpec("permissions: {allowed_roles: [admin]}")
				b.files.approve(approvalOf(b.t, surface(b.t, findTool), stricter))
			},
			want: "only for the role admin",
		},
		"another definition": {
			change: func(b *bench) {
				approval := approvalOf(b.t, surface(b.t, reworded), rules)
				approval.Waives = func(finding.Finding) bool { return true }
				b.files.approve(approval)
			},
			want: "changed while the call was waiting",
		},
		"an unrelated change": {
			change: func(b *bench) { b.files.approve(approvalOf(b.t, surface(b.t, findTool), rules)) },
			want:   "vendor",
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := setup{script: lists + goodResult, policy: rules, capabilities: canConfirm}.connect(t)
			id := b.send(callFind)
			b.heard.await(t, "Allow this call to find?")
			c.change(b)
			b.answer(yes)
			wantText(t, b.answerTo(id), c.want)
			if c.want != "vendor" {
				wantNoText(t, b.received.String(), "tools/call")
			}
		})
	}
}

func TestNewApproval(t *testing.T) {
	const both = findTool + `,{"name":"export"}`
	limited := findSpec("safety: {rate_limit: 1}")
	b := setup{script: "tools/list\n result {\"tools\":[" + both + "]}\n" + goodResult, policy: limited}.connect(t)
	wantText(t, b.ask(callFind), "vendor")
	wantNoText(t, b.ask(listTools), "export")

	b.files.approve(approvalOf(t, surface(t, both), limited))
	b.heard.await(t, toolsChanged)
	wantText(t, b.ask(`"method":"tools/call","params":{"name":"export"}`), "vendor")
	wantText(t, b.ask(listTools), "export")
	wantText(t, b.ask(callFind), "rate limit is 1")

	b.files.approve(approvalOf(t, surface(t, both), findSpec("permissions: {allowed_roles: [admin]}")))
	b.log.await(t, "withholds the tool find, because it is only for the role admin")
	wantNoText(t, b.ask(listTools), "find")
}

func TestObserveOnlyReportsARevocation(t *testing.T) {
	b := setup{
		script: lists + goodResult + "resources/read\n result {\"contents\":[]}",
		adjust: func(c *Config) { c.Observe = true },
	}.connect(t)
	b.revoke()
	wantText(t, b.log.String(), "would withhold everything")
	wantText(t, b.ask(listTools), "find")
	wantText(t, b.ask(callFind), "vendor")
	wantText(t, b.ask(`"method":"resources/read"`), "contents")
	wantText(t, b.audit.String(), `"decision":"refuse","enforced":false,"event":"call"`)
	wantNoText(t, b.heard.String(), toolsChanged)
}

func TestNoServerIsReachedAfterARevocation(t *testing.T) {
	b := setup{script: lists}.start(t)
	b.revoke()
	wantText(t, b.initialize(""), "no longer approved")
	wantNoText(t, b.received.String(), "initialize")
}

func TestWithoutAdmitTheFirstApprovalHolds(t *testing.T) {
	b := setup{
		script: lists + goodResult,
		policy: scopeRail("find", findSchema, onlyRechecked),
		adjust: func(c *Config) { c.Admit = nil },
	}.connect(t)
	wantText(t, b.ask(callFind), "vendor")
}

func TestListPastTheLimit(t *testing.T) {
	large := `{"name":"large","description":"` + strings.Repeat("x", 20_000) + `"}`
	b := setup{
		script: "tools/list\n result {\"tools\":[" + findTool + "," + large + "]}\n" + goodResult,
		adjust: func(c *Config) { c.ListLimit = 10_000 },
	}.connect(t)
	wantText(t, b.ask(listTools), "none is offered")
	wantText(t, b.ask(callFind), "could not be listed")
	wantText(t, b.log.String(), "limit")

	// Guard is still up, and a new approval brings a new limit.
	b.files.approve(approvalOf(t, surface(t, findTool), ""))
	b.log.await(t, newApproval)
	wantText(t, b.ask(callFind), "vendor")
}
