package policy

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/manifest"
)

// Since reports how the policy for a surface's tools differs from an earlier one.
// formerNames maps each renamed tool to the name that it had.
func (p Policy) Since(earlier Policy, s *manifest.Surface, formerNames map[string]string) (findings []finding.Finding) {
	if len(earlier) == 0 {
		return nil
	}
	former := *s
	former.Tools = slices.Clone(s.Tools)
	for i, tool := range s.Tools {
		if name, renamed := formerNames[tool.Name()]; renamed {
			former.Tools[i] = manifest.Definition{"name": name}
		}
	}
	before, _ := earlier.bind(&former)
	after, _ := p.bind(s)
	for i, b := range after {
		for _, format := range []formats.Format{formats.ScopeRail, formats.Spec} {
			f := finding.Finding{Kind: finding.Tool, Name: b.tool.Name()}
			switch old, now := before[i].of(format), b.of(format); {
			case old != nil && b.definitions[format] == nil:
				f.Rule, f.Message = finding.PolicyWeakened, fmt.Sprintf("its %s was dropped", format)
				findings = append(findings, f)
			case old != nil && now != nil:
				findings = append(findings, changes(f, old, now, "")...)
			}
		}
	}
	return findings
}

// changes yields one finding for each member that differs.
func changes(f finding.Finding, old, now *formats.Definition, at string) (findings []finding.Finding) {
	before, after := old.Get(at), now.Get(at)
	members := now.Format.SchemaMembers()
	if canon.Equal(before.Value, after.Value) || at == "/"+members[0] { // the tool's own diff has that
		return nil
	}
	if names := slices.AppendSeq(slices.Collect(maps.Keys(before.Members())), maps.Keys(after.Members())); names != nil && at != "/"+members[1] {
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			findings = append(findings, changes(f, old, now, pointer.Join(at, name))...)
		}
		return findings
	}
	if was, is := before.Texts(""), after.Texts(""); len(was) > 0 && len(is) > 0 && len(missingFrom(was, is))+len(missingFrom(is, was)) == 0 {
		return nil
	}
	member := strings.Join(pointer.Keys(at), ".")
	f.File, f.Line, f.Before, f.After = after.File, after.Line(), raw(before.Value), raw(after.Value)
	f.Rule, f.Message = finding.PolicyChanged, "the policy's "+member+" changed"
	if how := weakening(old, now, at); how != "" {
		f.Rule, f.Message = finding.PolicyWeakened, "weaker policy: "+member+" "+how
	} else if slices.Contains(guidance, member) {
		f.Rule = finding.DescriptionChanged
	}
	return []finding.Finding{f}
}

func raw(v any) json.RawMessage {
	if v == nil {
		return nil
	}
	text, _ := json.Marshal(v) // it was parsed, so it encodes
	return text
}

// weakening says how a change to one member admits more, or returns "".
func weakening(old, now *formats.Definition, at string) string {
	was, is := old.Texts(at), now.Texts(at)
	listed := func(verb string, words []string) string {
		if len(words) == 0 {
			return ""
		}
		return verb + " " + strings.Join(words, ", ")
	}
	when := func(weaker bool) string {
		switch after := raw(now.Get(at).Value); {
		case !weaker:
			return ""
		case after == nil:
			return "was dropped"
		default:
			return "is now " + string(after)
		}
	}
	bound := func(def *formats.Definition) float64 {
		if n, ok := def.Number(at); ok {
			return n
		}
		return math.Inf(1)
	}
	milder := func(scale []string) bool { return rank(scale, now.Text(at)) < rank(scale, old.Text(at)) }
	stillCached := old.Get("/cache/allowed").Value == true && now.Get("/cache/allowed").Value == true

	switch at {
	case "/eligibility/requiredPermissions", "/eligibility/deniedContexts":
		return listed("lost", missingFrom(is, was))
	case "/eligibility/permittedContexts":
		return listed("gained", missingFrom(was, is))
	case "/permissions/allowed_roles":
		if was == nil || is == nil {
			return when(is == nil)
		}
		return listed("gained", missingFrom(was, is))
	case "/sideEffect":
		return when(milder(formats.SideEffects))
	case "/confirmation":
		return when(milder(formats.Confirmations))
	case "/dataClasses":
		return when(dataClass(now) < dataClass(old))
	case "/authorization/recheckBeforeExecution":
		return when(old.Get(at).Value == true)
	case "/safety/pii_allowed":
		return when(old.Get(at).Value == false)
	case "/timeoutMs", "/safety/rate_limit":
		return when(bound(now) > bound(old))
	case "/cache/allowed":
		return when(now.Get(at).Value == true)
	case "/cache/ttlSeconds":
		return when(stillCached && bound(now) > bound(old))
	case "/cache/scope": // an unstated scope could be any
		return when(stillCached && old.Text(at) != "global" && (now.Text(at) == "" || old.Text(at) == "" && now.Text(at) == "global" || old.Text(at) != "" && !milder(formats.CacheScopes)))
	case "/outputs":
		return when(now.Get(at).Value == nil)
	}
	return ""
}
