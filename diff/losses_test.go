package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

func removals(findings []finding.Finding) []finding.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool {
		return f.Rule != finding.ParameterRemoved
	})
}

// respelled moves the cases around, and into definitions or out of them.
func respelled(r fixture.Random, s fixture.Spelling, cases fixture.Cases) fixture.Spelling {
	s.Order = r.Perm(len(cases))
	if r.IntN(3) == 0 {
		s.Referred = !s.Referred
	}
	if r.IntN(4) == 0 {
		s.Shared = !s.Shared
	}
	return s
}

func TestNoRemovalIsHarmless(t *testing.T) {
	for seed := range uint64(*seeds / 3) {
		r := fixture.NewRandom(seed)
		cases := r.Cases()
		spelling := r.Spelling()
		before := spelling.Schema(cases)

		loser := r.IntN(len(cases))
		gone := cases[loser][0]
		cases[loser] = cases[loser][1:]
		if seed%2 == 0 {
			spelling = respelled(r, spelling, cases)
		}
		after := spelling.Schema(cases)

		findings := between("inputSchema", before, after)
		removed := removals(findings)
		if len(removed) != 1 || !strings.HasSuffix(removed[0].Path, "/"+gone) {
			t.Fatalf("seed %d: %s went from %s:\n%s", seed, gone, scrollEncoding([]any{before, after}), shownBy(findings))
		}
	}
	t.Logf("%d removals", *seeds/3)
}

func TestNoMoveIsARemoval(t *testing.T) {
	for seed := range uint64(*seeds / 3) {
		r := fixture.NewRandom(seed)
		cases := r.Cases()
		spelling := r.Spelling()
		before := spelling.Schema(cases)
		spelling = respelled(r, spelling, cases)
		if seed%2 == 0 {
			spelling.Hoisted = cases[0][0]
		}
		after := spelling.Schema(cases)

		findings := between("inputSchema", before, after)
		// Without tags, a move can change how many cases of a oneOf accept a call.
		mayBreak := spelling.Keyword == "oneOf" && !spelling.Tagged
		if len(removals(findings)) > 0 || !mayBreak && has(findings, finding.Breaking, finding.Unknown) {
			t.Fatalf("seed %d: nothing went from %s:\n%s", seed, scrollEncoding([]any{before, after}), shownBy(findings))
		}
	}
	t.Logf("%d moves", *seeds/3)
}

func TestCasesOfAUnion(t *testing.T) {
	of := func(kind, more string) string {
		return `{'required':['k'],'properties':{'k':{'enum':[` + kind + `]}` + more + `}}`
	}
	union := func(cases ...string) string { return `'oneOf':[` + strings.Join(cases, ",") + `]` }
	const x = `,'x':{'type':'null'}`
	const hasX = `{'properties':{'x':{}}}`
	const test = `'if':{'required':['k']},`
	check(t, `{'tools':[{'name':'t','inputSchema':{'type':'object',%s}}]}`, "t/inputSchema", [][3]string{
		{union(of("1", x), of("2", x)), union(of("1", ""), of("2", x)), "parameter-removed /oneOf/0/properties/x"},
		{union(of("1", ""), of("2", x)), union(of("1", x), of("2", x)), "parameter-added /oneOf/0/properties/x"},
		{
			union(of("1,2", x)),
			union(of("1", x), of("2", "")),
			"input-compatible /oneOf/0/properties/k/enum; input-compatible /oneOf; parameter-removed /oneOf/0/properties/x",
		},
		{
			`'properties':{'x':{'type':'null'}},` + union(of("1", ""), of("2", "")),
			union(of("1", x), of("2", "")),
			"parameter-removed /properties/x; input-compatible /oneOf/0/properties/x",
		},
		{
			union(of("1", `,'x':{}`), of("2", "")),
			`'properties':{'x':{'type':'null'}},` + union(of("1", ""), of("2", "")),
			"input-narrowed /properties/x {'k':1,'x':''}; input-compatible /oneOf/0/properties/x",
		},
		{
			test + `'then':` + hasX + `,'else':` + hasX,
			test + `'else':` + hasX,
			"input-compatible /then; parameter-removed /then/properties/x",
		},
		{union(of("1", x), of("2", x)), union(of("2", x)), "input-narrowed /oneOf {'k':1}"},
	})
}

// list spells n things, each with its number.
func list(n int, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, ",")
}

func TestWideUnions(t *testing.T) {
	const oneCase = `{'type':'object','required':['k'],'properties':{'k':{'const':%d},'x':{'title':'One.'}}}`
	const frame = `{'tools':[{'name':'t','inputSchema':{'type':'object',%s}}]}`
	inline := func(n int) string { return `'oneOf':[` + list(n, oneCase) + `]` }
	referred := func(n int) string {
		return `'oneOf':[` + list(n, `{'$ref':'#/$defs/d%d'}`) + `],'$defs':{` + list(n, `'d%[1]d':`+strings.Replace(oneCase, "%d", "%[1]d", 1)) + `}`
	}
	for _, union := range []func(int) string{inline, referred} {
		check(t, frame, "t/inputSchema", [][3]string{
			{union(500), union(501), "input-compatible /oneOf; metadata-changed /oneOf"},
			{union(501), union(500), "input-narrowed /oneOf {'k':500}"},
		})
	}

	withoutX := strings.ReplaceAll(inline(100), `'x':{'title':'One.'}`, `'y':{}`)
	findings := Surfaces(surface(t, fmt.Sprintf(frame, inline(100))), surface(t, fmt.Sprintf(frame, withoutX)))
	if len(removals(findings)) != 100 || len(findings) != 200 {
		t.Error(spell(findings, ""))
	}
}
