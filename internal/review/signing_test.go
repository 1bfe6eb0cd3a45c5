package review

import (
	"fmt"
	"testing"

	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
)

// These hide text in tag characters, in two different ways.
const (
	hidden      = `Add.\udb40\udc61\udb40\udc62\udb40\udc63`
	otherHidden = `Add.\udb40\udc78\udb40\udc79\udb40\udc7a`
)

// A signing is a pin of the server bank. The zero values stand for what is absent.
type signing struct {
	pinned, live []string
	pinnedPolicy policy.Policy
	// release is the name that a publisher's manifest gives the server, and scope is what its key is trusted for.
	release, scope string
	released       []string // By default, the release has the live tools.
	releasedPolicy policy.Policy
	takeWeaker     bool
	configured     policy.Policy
	failOn, ignore []string
}

func (s signing) verdict(t *testing.T) Verdict {
	t.Helper()
	gate, err := NewGate(s.failOn, Matches(s.ignore))
	if err != nil {
		t.Fatal(err)
	}
	trust := keys.TrustList{{Key: public(ownKey)}, {Key: public(publisherKey), Servers: s.scope}}
	reviewer := Reviewer{Trust: trust, Gate: gate, Policy: s.configured}
	admit := func(file File) *Trusted {
		trusted, err := reviewer.Admit(file)
		if err != nil {
			t.Fatal(err)
		}
		return trusted
	}
	proposal := Proposal{Name: "bank", Surface: surfaceOf(t, "bank", s.live...), TakeWeakerPolicy: s.takeWeaker}
	if s.pinned != nil {
		proposal.Pinned = admit(fileOf(t, ownKey, surfaceOf(t, "bank", s.pinned...), manifest.Release{Policy: s.pinnedPolicy.Values()}))
		proposal.Stored = proposal.Pinned.Policy()
	}
	if s.released == nil {
		s.released = s.live
	}
	if s.release != "" {
		release := manifest.Release{Policy: s.releasedPolicy.Values()}
		proposal.Release = admit(fileOf(t, publisherKey, surfaceOf(t, s.release, s.released...), release))
	}
	return reviewer.MaySign(proposal)
}

// sumUp gives what a verdict needs, and the rate limit that it would sign for the first live tool.
func sumUp(t *testing.T, s signing) string {
	v := s.verdict(t)
	text := map[Consent]string{NeedsPrompt: "answer", NeedsYes: "agreement", NeedsNone: "vouched"}[v.Consent]
	if v.Unchanged {
		text = "unchanged"
	}
	if v.Refusal != nil {
		return "refused"
	}
	if limit, ok := v.Policy.Decide(surfaceOf(t, "bank", s.live...), policy.Caller{})[0].RateLimit(); ok {
		text += fmt.Sprint(", limit ", limit)
	}
	if v.WeakerPolicy != nil {
		text += ", weaker set aside"
	}
	return text
}

func TestMaySign(t *testing.T) {
	plain := []string{tool("add", "Add.")}
	reworded := []string{tool("add", "Add one.")}
	renamed := []string{tool("append", "Add.")}
	hiding := []string{tool("add", hidden)}
	strict, usual, lax := limited(t, "add", 1), limited(t, "add", 10), limited(t, "add", 100)

	for name, test := range map[string]struct {
		signing
		want string
	}{
		"a first pin": {signing{live: plain}, "agreement"},
		"no change":   {signing{pinned: plain, live: plain}, "unchanged"},
		"a change":    {signing{pinned: plain, live: reworded}, "agreement"},

		"a release in scope":                {signing{pinned: plain, live: reworded, release: "bank", scope: "bank"}, "vouched"},
		"in scope, under the vendor's name": {signing{pinned: plain, live: reworded, release: "acme", scope: "acme,bank"}, "vouched"},
		"a release out of scope":            {signing{pinned: plain, live: reworded, release: "weather", scope: "weather"}, "agreement"},
		"a release of something else":       {signing{pinned: plain, live: reworded, release: "bank", released: plain}, "refused"},
		"no waiver widens a release":        {signing{live: reworded, release: "bank", released: plain, ignore: []string{"*:/"}}, "refused"},

		"a stricter policy":                 {signing{pinned: plain, live: plain, pinnedPolicy: usual, release: "bank", releasedPolicy: strict}, "vouched, limit 1"},
		"ids with the vendor's name":        {signing{live: plain, release: "acme", releasedPolicy: limited(t, "acme.add", 1)}, "vouched, limit 1"},
		"a release without a policy":        {signing{pinned: plain, live: reworded, pinnedPolicy: usual, release: "bank"}, "vouched, limit 10"},
		"a weaker policy":                   {signing{pinned: plain, live: reworded, pinnedPolicy: usual, release: "bank", releasedPolicy: lax}, "vouched, limit 10, weaker set aside"},
		"a weaker policy, taken":            {signing{pinned: plain, live: plain, pinnedPolicy: usual, release: "bank", releasedPolicy: lax, takeWeaker: true}, "vouched, limit 100"},
		"the project's own policy":          {signing{pinned: plain, live: reworded, pinnedPolicy: usual, configured: usual, release: "bank", releasedPolicy: strict}, "vouched, limit 10"},
		"the project's weaker policy":       {signing{pinned: plain, live: plain, pinnedPolicy: usual, configured: lax, release: "bank"}, "agreement, limit 100"},
		"a rename without a release":        {signing{pinned: plain, live: renamed, pinnedPolicy: usual}, "agreement, limit 10"},
		"a rename without a policy":         {signing{pinned: plain, live: renamed, pinnedPolicy: usual, release: "bank"}, "vouched, limit 10"},
		"a rename with a weaker policy":     {signing{pinned: plain, live: renamed, pinnedPolicy: usual, release: "bank", releasedPolicy: limited(t, "append", 100)}, "vouched, limit 10, weaker set aside"},
		"a new tool beside a weaker policy": {signing{pinned: plain, live: []string{tool("abort", "Abort."), plain[0]}, pinnedPolicy: usual, release: "bank", releasedPolicy: append(limited(t, "abort", 2), lax...)}, "vouched, limit 2, weaker set aside"},
		"a rename that keeps a limit":       {signing{pinned: plain, live: renamed, pinnedPolicy: usual, release: "bank", releasedPolicy: limited(t, "append", 10)}, "vouched, limit 10"},

		"hidden text at first":           {signing{live: hiding}, "answer"},
		"new hidden text":                {signing{pinned: plain, live: hiding}, "answer"},
		"hidden text in a release":       {signing{pinned: plain, live: hiding, release: "bank"}, "answer"},
		"other hidden text":              {signing{pinned: hiding, live: []string{tool("add", otherHidden)}}, "answer"},
		"pinned text in another tool":    {signing{pinned: hiding, live: []string{tool("add", hidden), tool("pay", hidden)}}, "answer"},
		"pinned text beside a change":    {signing{pinned: hiding, live: []string{tool("add", hidden), tool("pay", "Pay.")}}, "agreement"},
		"pinned text in a renamed tool":  {signing{pinned: hiding, live: []string{tool("append", hidden)}}, "agreement"},
		"waived hidden text":             {signing{live: hiding, ignore: []string{"add:text-hidden"}}, "agreement"},
		"a waiver for another tool":      {signing{live: hiding, ignore: []string{"pay:text-hidden"}}, "answer"},
		"fewer classes are not a waiver": {signing{live: hiding, failOn: []string{"breaking"}}, "answer"},
	} {
		if got := sumUp(t, test.signing); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestHiddenTextInAPolicy(t *testing.T) {
	const spec = `{"id":"add","name":"Tool","version":"1.0.0","description":"` + hidden + `","inputs":{"type":"object"},"outputs":{"type":"object"}}`
	hiding, err := policy.Parse("spec.json", []byte(spec))
	if err != nil {
		t.Fatal(err)
	}
	if got := sumUp(t, signing{live: []string{tool("add", "Add.")}, release: "bank", releasedPolicy: hiding}); got != "answer" {
		t.Errorf("a pin from it needs %q", got)
	}

	surface := surfaceOf(t, "bank", tool("add", "Add."))
	without := Input{File: fileOf(t, nil, surface, manifest.Release{}), IsManifest: true}
	with := Input{File: fileOf(t, nil, surface, manifest.Release{Policy: hiding.Values()}), IsManifest: true}
	for want, baseline := range map[string]Input{"text-hidden": without, "": with} {
		result, err := Reviewer{}.Diff(baseline, with)
		if err != nil || rulesOf(result.Findings) != want {
			t.Errorf("diff finds %+v (%v), want %q", result, err, want)
		}
	}
}
