package review

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/glob"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A Waiver sets findings aside, so that they do not fail.
type Waiver struct {
	// Match is "TARGET:/pointer" or "TARGET:rule-id".
	Match  string
	Reason string
	// Until is the first moment at which it waives nothing. It is zero for never.
	Until time.Time
	// Place says where it was written, if that was in a file.
	Place string
}

// Matches returns a waiver without a reason or an end for each match.
func Matches(matches []string) []Waiver {
	var waivers []Waiver
	for _, match := range matches {
		waivers = append(waivers, Waiver{Match: match})
	}
	return waivers
}

// HasLapsed reports whether the waiver's end has passed.
func (w Waiver) HasLapsed() bool {
	return !w.Until.IsZero() && !time.Now().Before(w.Until)
}

// A pattern is a waiver whose match has been read. It covers the findings of
// one rule, or those at one pointer and below.
type pattern struct {
	Waiver
	kind    finding.Kind
	names   string // It is a glob.
	rule    finding.Rule
	pointer string
}

// A waiverSet finds the waivers for a finding without trying each of thousands.
type waiverSet struct {
	all []pattern
	// byName has the waivers that spell out one name, and withGlob has the others.
	byName   map[string][]pattern
	withGlob []pattern
}

func newWaiverSet(waivers []Waiver) (waiverSet, error) {
	set := waiverSet{byName: map[string][]pattern{}}
	for _, waiver := range waivers {
		p, err := parseWaiver(waiver.Match)
		if err != nil {
			return waiverSet{}, err
		}
		p.Waiver = waiver
		set.all = append(set.all, p)
		if strings.ContainsAny(p.names, "*?") {
			set.withGlob = append(set.withGlob, p)
		} else {
			set.byName[p.names] = append(set.byName[p.names], p)
		}
	}
	return set, nil
}

// covering returns the waivers in force that cover a finding.
func (s waiverSet) covering(f finding.Finding) []Waiver {
	if alwaysFails(f) {
		return nil
	}
	var found []Waiver
	for _, p := range slices.Concat(s.byName[f.Name], s.withGlob) {
		if p.covers(f) && !p.HasLapsed() {
			found = append(found, p.Waiver)
		}
	}
	return found
}

func parseWaiver(text string) (pattern, error) {
	// Names and pointers may both hold colons, and a name may be a URI.
	pointerColon := strings.Index(strings.ReplaceAll(text, "://", "..."), ":/")
	lastColon := strings.LastIndexByte(text, ':')
	rule := finding.Rule(text[lastColon+1:])

	var w pattern
	switch {
	case pointerColon > 0:
		w.kind, w.names = parseTarget(text[:pointerColon])
		w.pointer = strings.TrimSuffix(text[pointerColon+1:], "/")
	case lastColon > 0 && rule.Class() != "":
		w.kind, w.names = parseTarget(text[:lastColon])
		w.rule = rule
	default:
		const forms = "'TOOL-GLOB:/pointer' or 'TOOL-GLOB:rule-id'"
		return w, fmt.Errorf("%q is not a waiver: expected %s; ssx rules lists the ids", text, forms)
	}
	return w, nil
}

// parseTarget reads "instructions", "KIND/GLOB", or a bare glob, which names tools.
func parseTarget(text string) (kind finding.Kind, names string) {
	if text == string(finding.Instructions) {
		return finding.Instructions, "*"
	}
	for _, kind := range []finding.Kind{finding.Prompt, finding.Template, finding.Resource} {
		if names, ok := strings.CutPrefix(text, string(kind)+"/"); ok {
			return kind, names
		}
	}
	return finding.Tool, text
}

func (w pattern) covers(f finding.Finding) bool {
	// A finding on the whole surface has no kind and no name, so the glob * covers it.
	sameKind := f.Kind == w.kind || f.Kind == "" && w.kind == finding.Tool
	sameRule := w.rule == "" || w.rule == f.Rule
	return sameKind && sameRule && glob.Match(w.names, f.Name) && pointer.Within(f.Path, w.pointer)
}
