package enforce

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

const (
	findSchema = `{"type":"object","properties":{"q":{"type":"string"}}}`
	find       = `{"name":"find","inputSchema":` + findSchema + `,"outputSchema":{"required":["ids"]}}`
	reworded   = `{"name":"find","description":"Unsigned.","inputSchema":` + findSchema +
		`,"outputSchema":{"required":["ids"]}}`
	onlyFind = `{"tools":[` + find + `]}`
)

func spec(more string) string {
	return "---\n{id: find, inputs: " + findSchema + ", " + more + "}\n"
}

func scopeRail(confirmation string, recheck bool) string {
	return fmt.Sprintf(`---
{id: find, version: "1", summary: Finds what it is asked for., useWhen: [asked], doNotUseWhen: [unasked],
 inputSchema: %s, outputSchema: {}, sideEffect: reversible, timeoutMs: 500,
 eligibility: {policyOwner: us, requiredPermissions: [], permittedContexts: [chat]},
 confirmation: %s, authorization: {enforcedBy: us, recheckBeforeExecution: %t}}
`, findSchema, confirmation, recheck)
}

func approve(t *testing.T, surfaceText, policyText string) *Approval {
	t.Helper()
	signed, err := manifest.NewSurface(fixture.JSON(t, surfaceText).(map[string]any))
	if err != nil {
		t.Fatal(err)
	}
	rules, err := policy.Parse("policy", []byte(policyText))
	if err != nil && policyText != "" {
		t.Fatal(err)
	}
	return &Approval{
		Signed:    signed,
		Decisions: rules.Decide(signed, policy.Caller{Context: "chat"}),
		Waives:    func(finding.Finding) bool { return false },
	}
}

func findUnder(t *testing.T, policyText string) *Tool {
	return NewRules(approve(t, onlyFind, policyText)).Tool("find")
}

func items(t *testing.T, text string) []any { return fixture.JSON(t, "["+text+"]").([]any) }

// wantRefusal takes "" to mean that there must be no refusal.
func wantRefusal(t *testing.T, got *Refusal, want string) {
	t.Helper()
	switch {
	case got == nil && want != "":
		t.Errorf("it passed; want a refusal with %q", want)
	case got != nil && (want == "" || !strings.Contains(got.Reason, want)):
		t.Errorf("got the refusal %q, want %q", got.Reason, want)
	case got != nil && strings.Contains(got.Reason, "Unsigned"):
		t.Errorf("the refusal %q quotes unsigned text", got.Reason)
	}
}

func TestOfferOfTools(t *testing.T) {
	withDefault := strings.Replace(find, `"type":"object"`, `"type":"object","required":[]`, 1)
	for name, c := range map[string]struct {
		live, policy string
		waived       bool
		refusal      string
		needsReview  bool
	}{
		"unchanged":          {live: find},
		"beside a new tool":  {live: find + `,{"name":"new"}`},
		"a cosmetic change":  {live: withDefault},
		"changed":            {live: reworded, refusal: "has changed since it was signed", needsReview: true},
		"changed and waived": {live: reworded, waived: true},
		"gone":               {live: "", waived: true, refusal: "does not offer it"},
		"twice":              {live: find + "," + find, waived: true, refusal: "several have its name"},
		"a malformed list":   {live: find + ",1", refusal: "could not be listed"},
		"not eligible":       {live: find, policy: spec("permissions: {allowed_roles: [admin]}"), refusal: "role admin"},
	} {
		t.Run(name, func(t *testing.T) {
			approval := approve(t, onlyFind, c.policy)
			approval.Waives = func(finding.Finding) bool { return c.waived }
			offer := NewRules(approval).Offer(finding.Tool, items(t, c.live), Connection{})

			refusal := offer.CheckUse("find")
			wantRefusal(t, refusal, c.refusal)
			if refusal != nil && refusal.NeedsReview != c.needsReview {
				t.Errorf("NeedsReview is %t", refusal.NeedsReview)
			}
			want := []any{}
			if c.refusal == "" {
				want = items(t, find)
			}
			if !canon.Equal(offer.Definitions, want) {
				t.Errorf("it offers %v, want %v", offer.Definitions, want)
			}
			if offer.CheckUse("new") == nil {
				t.Error("an unsigned tool may be used")
			}
		})
	}
}

func TestOfferOfOtherKinds(t *testing.T) {
	const (
		prompt    = `{"name":"p"}`
		templates = `{"name":"t","uriTemplate":"a://{x}"},{"name":"t","uriTemplate":"b://{x}"}`
	)
	rules := NewRules(approve(t, `{"tools":[],"prompts":[`+prompt+`],"resourceTemplates":[`+templates+`]}`, ""))
	for name, c := range map[string]struct {
		kind               finding.Kind
		live, use, refusal string
	}{
		"a prompt":                    {kind: finding.Prompt, live: prompt, use: "p"},
		"a prompt twice":              {kind: finding.Prompt, live: prompt + "," + prompt, use: "p", refusal: "several"},
		"a new prompt":                {kind: finding.Prompt, live: `{"name":"q"}`, use: "q", refusal: "not in the"},
		"templates that share a name": {kind: finding.Template, live: templates, use: rules.TemplateName("b://{x}")},
		"an unknown address": {
			kind: finding.Template, live: templates, use: rules.TemplateName("c://{x}"), refusal: "not in the signed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			wantRefusal(t, rules.Offer(c.kind, items(t, c.live), Connection{}).CheckUse(c.use), c.refusal)
		})
	}

	if rules.Filters(finding.Resource) || !rules.Filters(finding.Prompt) {
		t.Error("want every list filtered but the unsigned resources")
	}
	if !NewRules(approve(t, `{"tools":[],"resources":[]}`, "")).Filters(finding.Resource) {
		t.Error("want signed resources filtered")
	}
}

func TestSuspension(t *testing.T) {
	rules := NewRules(approve(t, `{"instructions":"Signed.","tools":[`+find+`]}`, ""))
	revoked := &verify.Error{Rule: finding.SignerRevoked, Message: "Unsigned"}
	for want, cause := range map[string]error{
		"needs a restart":                   fmt.Errorf("Unsigned: %w", ErrRestartNeeded),
		"no longer passes (signer-revoked)": fmt.Errorf("Unsigned: %w", revoked),
		"or policy cannot be read":          errors.New("Unsigned"),
	} {
		suspended := rules.Suspend(cause)
		offer := suspended.Offer(finding.Tool, items(t, find), Connection{})
		_, refusal := offer.CheckCall("find", map[string]any{})
		wantRefusal(t, refusal, want)
		instructions, _ := suspended.Instructions("Signed.")
		if len(offer.Definitions) > 0 || instructions != "" {
			t.Errorf("it offers %v and %q", offer.Definitions, instructions)
		}
	}
	wantRefusal(t, rules.Suspension(), "")
}

func TestInstructions(t *testing.T) {
	rules := NewRules(approve(t, `{"instructions":"Signed.","tools":[]}`, ""))
	for live, want := range map[string]string{"Signed.": "", "Unsigned.": "differ", "": "differ"} {
		served, refusal := rules.Instructions(live)
		wantRefusal(t, refusal, want)
		if served != "Signed." {
			t.Errorf("it serves %q", served)
		}
	}
}

func TestSampling(t *testing.T) {
	approval := approve(t, onlyFind, "")
	wantRefusal(t, NewRules(approval).CheckSampling("sampling/createMessage"), "")
	approval.DenyNested = true
	for method, want := range map[string]string{
		"sampling/createMessage": "denyNested",
		"ſAMPLING/createMessage": "denyNested",
		"roots/list":             "",
	} {
		wantRefusal(t, NewRules(approval).CheckSampling(method), want)
	}
}

func TestArguments(t *testing.T) {
	offer := NewRules(approve(t, onlyFind, "")).Offer(finding.Tool, items(t, find), Connection{})
	for arguments, want := range map[string]string{
		`{"q":"a"}`:          "",
		`{}`:                 "",
		`[]`:                 "not an object",
		`{"q":["Unsigned"]}`: "#/properties/q/type",
		`{"Q":"Unsigned"}`:   "differs only in case",
	} {
		_, refusal := offer.CheckCall("find", fixture.JSON(t, arguments))
		wantRefusal(t, refusal, want)
	}
}

func TestSchemaThatCannotBeUsed(t *testing.T) {
	tool := newTool(policy.Decision{Tool: manifest.Definition{"inputSchema": map[string]any{"type": "thing"}}})
	wantRefusal(t, tool.checkArguments(map[string]any{}), "cannot be used")
}

func TestResults(t *testing.T) {
	needsOK := spec("outputs: {required: [ok]}")
	for _, c := range []struct{ policy, result, refusal string }{
		{result: `{"structuredContent":{"ids":[]}}`},
		{result: `{"isError":true}`},
		{result: `{"content":["Unsigned"]}`, refusal: "no structuredContent"},
		{result: `{"structuredContent":{"Unsigned":1}}`, refusal: "does not fit the outputSchema"},
		{result: `{"isError":true,"structuredContent":{}}`, refusal: "does not fit the outputSchema"},
		{policy: needsOK, result: `{"structuredContent":{"ids":[],"ok":true}}`},
		{policy: needsOK, result: `{"structuredContent":{"ids":[]}}`, refusal: "outputs of its tool spec"},
	} {
		result := fixture.JSON(t, c.result).(map[string]any)
		wantRefusal(t, findUnder(t, c.policy).CheckResult(result), c.refusal)
	}
}

func TestDuration(t *testing.T) {
	tool := findUnder(t, scopeRail("never", false))
	wantRefusal(t, tool.CheckDuration(499*time.Millisecond), "")
	wantRefusal(t, tool.CheckDuration(500*time.Millisecond), "timeout of 500ms")
	wantRefusal(t, findUnder(t, "").CheckDuration(time.Hour), "")
}

func TestToolUnderALaterApproval(t *testing.T) {
	const changed = "changed while the call was waiting"
	for name, c := range map[string]struct{ before, after, tool, refusal string }{
		"nothing changed":      {before: scopeRail("always", true), after: scopeRail("always", true), tool: find},
		"a looser policy":      {before: scopeRail("always", true), tool: find},
		"another definition":   {tool: reworded, refusal: changed},
		"a new confirmation":   {after: scopeRail("always", false), tool: find, refusal: changed},
		"a new need to verify": {after: scopeRail("never", true), tool: find, refusal: changed},
	} {
		t.Run(name, func(t *testing.T) {
			later := NewRules(approve(t, `{"tools":[`+c.tool+`]}`, c.after)).Tool("find")
			wantRefusal(t, later.CheckSameAs(findUnder(t, c.before)), c.refusal)
		})
	}
}

func TestRateLimit(t *testing.T) {
	start := time.Unix(0, 0)
	// Calls are given as seconds from the start.
	for _, c := range []struct {
		limit         string
		calls, passed []int
	}{
		{limit: "2", calls: []int{0, 50, 59, 60, 61, 110}, passed: []int{0, 50, 60, 110}},
		{limit: "1.5", calls: []int{0, 1, 60}, passed: []int{0, 60}},
		{limit: "0.5", calls: []int{0, 60, 119, 120}, passed: []int{0, 120}},
		{limit: "0", calls: []int{0, 600}},
	} {
		var limiter RateLimiter
		var passed []int
		for _, second := range c.calls {
			// Each call has an approval of its own, which must not reset the count.
			tool := findUnder(t, spec("safety: {rate_limit: "+c.limit+"}"))
			now := start.Add(time.Duration(second) * time.Second)
			wouldPass := limiter.Check(tool, now) == nil
			passes := limiter.Take(tool, now) == nil
			if passes != wouldPass {
				t.Errorf("limit %s: Check and Take disagree at second %d", c.limit, second)
			}
			if passes {
				passed = append(passed, second)
			}
		}
		if !slices.Equal(passed, c.passed) {
			t.Errorf("limit %s: %v passed, want %v", c.limit, passed, c.passed)
		}
	}
}

func TestReferenceWithoutATarget(t *testing.T) {
	const schema = `{"properties":{"q":{"type":"string"},"a":{"$ref":"#/$defs/gone"},"b":{"not":{"$ref":"other.json"}}}}`
	tool := NewRules(approve(t, `{"tools":[{"name":"find","inputSchema":`+schema+`}]}`, "")).Tool("find")
	for arguments, want := range map[string]string{
		`{"q":"a"}`: "",
		`{"q":1}`:   "#/properties/q/type",
		`{"a":1}`:   "whose target is not in the schema",
		`{"b":1}`:   "whose target is not in the schema",
	} {
		wantRefusal(t, tool.checkArguments(fixture.JSON(t, arguments)), want)
	}
}

func TestForbiddenHeaderIsWithheldOnlyWhereHeadersCount(t *testing.T) {
	const tool = `{"name":"find","inputSchema":{"properties":{"q":{"type":"object","x-mcp-header":"Q"}}}}`
	rules := NewRules(approve(t, `{"tools":[`+tool+`]}`, ""))
	for hasHeaders, want := range map[bool]string{false: "", true: "x-mcp-header"} {
		wantRefusal(t, rules.Offer(finding.Tool, items(t, tool), Connection{HasHeaders: hasHeaders}).CheckUse("find"), want)
	}
}
