package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/glob"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A Gate decides which findings fail and which are waived. The zero Gate has
// the defaults.
type Gate struct {
	failOn  []finding.Class
	waivers []waiver
}

type waiver struct {
	kind    finding.Kind
	names   string
	rule    finding.Rule
	pointer string
}

// NewGate reads the values of --fail-on and --ignore.
func NewGate(failOn, ignore []string) (Gate, error) {
	var g Gate
	for _, list := range failOn {
		for name := range strings.SplitSeq(list, ",") {
			switch class := finding.Class(strings.TrimSpace(name)); {
			case class == "any":
				g.failOn = append(g.failOn, finding.Classes()...)
			case class == finding.Breaking:
				g.failOn = append(g.failOn, finding.Breaking, finding.Unknown)
			case slices.Contains(finding.Classes(), class):
				g.failOn = append(g.failOn, class)
			default:
				return g, fmt.Errorf("--fail-on: there is no class %q; use any, or some of %s", name, strings.Trim(fmt.Sprint(finding.Classes()), "[]"))
			}
		}
	}
	for _, text := range ignore {
		w, err := parseWaiver(text)
		if err != nil {
			return g, err
		}
		g.waivers = append(g.waivers, w)
	}
	return g, nil
}

func parseWaiver(text string) (w waiver, _ error) {
	// Names and pointers may both hold colons, and a name may be a URI.
	last, slash := strings.LastIndexByte(text, ':'), strings.Index(strings.ReplaceAll(text, "://", "..."), ":/")
	switch rule := finding.Rule(text[last+1:]); {
	case slash > 0:
		w.names, w.pointer = text[:slash], strings.TrimSuffix(text[slash+1:], "/")
	case last > 0 && rule.Class() != "":
		w.names, w.rule = text[:last], rule
	default:
		return w, fmt.Errorf("--ignore %q: expected 'TOOL-GLOB:/pointer' or 'TOOL-GLOB:rule-id'; ssx rules lists the ids", text)
	}
	w.kind = finding.Tool
	if w.names == string(finding.Instructions) {
		w.kind, w.names = finding.Instructions, "*"
	}
	for _, kind := range []finding.Kind{finding.Prompt, finding.Template, finding.Resource} {
		if names, ok := strings.CutPrefix(w.names, string(kind)+"/"); ok {
			w.kind, w.names = kind, names
			break
		}
	}
	return w, nil
}

func (w waiver) covers(f finding.Finding) bool {
	sameKind := f.Kind == w.kind || f.Kind == "" && w.kind == finding.Tool
	return sameKind && glob.Match(w.names, f.Name) && (w.rule == "" || w.rule == f.Rule) && pointer.Within(f.Path, w.pointer)
}

// Waives reports whether --ignore covers a finding.
func (g Gate) Waives(f finding.Finding) bool {
	return slices.ContainsFunc(g.waivers, func(w waiver) bool { return w.covers(f) })
}

// file puts findings into a report, each marked as it fails.
func (g Gate) file(r *Result, findings ...finding.Finding) {
	for _, f := range findings {
		class := f.Rule.Class()
		always := class == finding.Untrusted || class == finding.Unreachable
		if !always && g.Waives(f) {
			f.Fails = false
			r.Waived = append(r.Waived, f)
			continue
		}
		f.Fails = always || slices.Contains(g.failOn, class) || g.failOn == nil && class.FailsByDefault()
		r.Findings = append(r.Findings, f)
	}
}
