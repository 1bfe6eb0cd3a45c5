package proxy

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/schema"
)

const maxTasks = 10_000

// A toolbox has the signed tools.
type toolbox struct {
	byName map[string]*tool // fixed after the first decision

	mu    sync.Mutex
	tasks map[string]*tool
	order []string
}

// A tool is a signed tool with its policy. A nil one, which only --observe lets
// a call reach, has no rules.
type tool struct {
	decided       atomic.Pointer[policy.Decision]
	input, output checker
	spec          atomic.Pointer[checker]

	mu    sync.Mutex
	calls []time.Time // those that count toward the rate limit
}

// A checker compiles its schema on first use. It is nil where there is no schema.
type checker func() (*schema.Checker, error)

func checkerOf(root any) checker {
	if root == nil {
		return nil
	}
	return sync.OnceValues(func() (*schema.Checker, error) { return schema.NewChecker(root) })
}

func (c checker) check(value any, exactKeys bool) *schema.Misfit {
	if c == nil {
		return nil
	}
	compiled, err := c()
	if err != nil {
		return &schema.Misfit{Rule: "the schema cannot be used: " + err.Error()}
	}
	return compiled.Check(value, exactKeys)
}

func (b *toolbox) adopt(decisions []policy.Decision) {
	if b.byName == nil {
		b.byName, b.tasks = map[string]*tool{}, map[string]*tool{}
		for _, d := range decisions {
			b.byName[d.Tool.Name()] = &tool{input: checkerOf(d.Tool["inputSchema"]), output: checkerOf(d.Tool["outputSchema"])}
		}
	}
	for _, d := range decisions {
		t, outputs := b.byName[d.Tool.Name()], checkerOf(d.Outputs())
		t.spec.Store(&outputs)
		t.decided.Store(&d)
	}
}

func (b *toolbox) get(name string) *tool { return b.byName[name] }

func (b *toolbox) remember(task string, t *tool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tasks[task], b.order = t, append(b.order, task); len(b.order) > maxTasks {
		delete(b.tasks, b.order[0])
		b.order = b.order[1:]
	}
}

func (b *toolbox) behind(task string) *tool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.tasks[task]
}

func (t *tool) decision() policy.Decision {
	if t == nil {
		return policy.Decision{}
	}
	return *t.decided.Load()
}

func (t *tool) name() string { return t.decision().Tool.Name() }

func (t *tool) timeout() time.Duration { return t.decision().Timeout() }

// overRate counts calls in a sliding window, which unlike a bucket allows no
// double burst. With take, a call that is within the limit counts.
func (t *tool) overRate(take bool) string {
	perMinute, limited := t.decision().RateLimit()
	if !limited {
		return ""
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for len(t.calls) > 0 && time.Since(t.calls[0]).Minutes()*min(perMinute, 1) >= 1 {
		t.calls = t.calls[1:]
	}
	if perMinute == 0 || float64(len(t.calls)+1) > max(perMinute, 1) {
		return fmt.Sprintf("its rate limit is %v a minute", perMinute)
	}
	if take {
		t.calls = append(t.calls, time.Now())
	}
	return ""
}

func (t *tool) checkArguments(arguments any) *schema.Misfit {
	if object(arguments) == nil {
		return &schema.Misfit{Rule: "they are not an object"}
	}
	return t.input.check(arguments, true)
}

func (t *tool) promisesStructure() bool {
	return t != nil && (t.output != nil || *t.spec.Load() != nil)
}

func (t *tool) checkResult(result map[string]any) (why string) {
	structured, present := result["structuredContent"]
	switch {
	case t == nil, !present && (result["isError"] == true || t.output == nil):
		return ""
	case !present:
		return "it has no structuredContent, which the tool's outputSchema promises"
	}
	if misfit := t.output.check(structured, false); misfit != nil {
		return "it does not fit the outputSchema: " + misfit.Rule
	}
	if misfit := t.spec.Load().check(structured, false); misfit != nil {
		return "it does not fit the outputs of its tool spec: " + misfit.Rule
	}
	return ""
}

// headers copies the arguments that x-mcp-header names, which a modern server requires.
func (t *tool) headers(arguments any, modern bool) http.Header {
	if !modern {
		return nil
	}
	header := http.Header{}
	var visit func(schema, value any)
	visit = func(schema, value any) {
		if name := text(object(schema)["x-mcp-header"]); name != "" && value != nil {
			spelled := fmt.Sprint(value)
			if strings.TrimSpace(spelled) != spelled || strings.HasPrefix(spelled, "=?base64?") || strings.ContainsFunc(spelled, func(r rune) bool { return r < ' ' || r > '~' }) {
				spelled = "=?base64?" + base64.StdEncoding.EncodeToString([]byte(spelled)) + "?="
			}
			header.Set("Mcp-Param-"+name, spelled)
		}
		for key, member := range object(value) {
			visit(object(object(schema)["properties"])[key], member)
		}
	}
	visit(t.decision().Tool["inputSchema"], arguments)
	return header
}
