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
	// byClue has the indexes of the waivers whose findings must all have a certain clue.
	byClue map[clue][]int
}

// A clue is something about a finding's name that can be looked up.
type clue struct {
	text string
	part namePart
}

type namePart int

const (
	wholeName namePart = iota
	nameStart
	nameEnd
)

// maxClue bounds the lookups for one name.
const maxClue = 64

// clueOf returns the longest fixed text at either end of a glob.
func clueOf(names string) clue {
	first, last := strings.IndexAny(names, "*?"), strings.LastIndexAny(names, "*?")
	if first < 0 {
		return clue{text: names, part: wholeName}
	}
	start, end := names[:first], names[last+1:]
	if len(end) > len(start) {
		return clue{text: end[max(len(end)-maxClue, 0):], part: nameEnd}
	}
	return clue{text: start[:min(len(start), maxClue)], part: nameStart}
}

func newWaiverSet(waivers []Waiver) (waiverSet, error) {
	set := waiverSet{byClue: map[clue][]int{}}
	for i, waiver := range waivers {
		p, err := parseWaiver(waiver.Match)
		if err != nil {
			return waiverSet{}, err
		}
		p.Waiver = waiver
		set.all = append(set.all, p)
		set.byClue[clueOf(p.names)] = append(set.byClue[clueOf(p.names)], i)
	}
	return set, nil
}

// covering returns the waivers in force that cover a finding, in the order in which they were given.
func (s waiverSet) covering(f finding.Finding) []Waiver {
	if len(s.all) == 0 || alwaysFails(f) {
		return nil
	}
	candidates := slices.Clone(s.byClue[clue{text: f.Name, part: wholeName}])
	for length := range min(len(f.Name), maxClue) + 1 {
		candidates = append(candidates, s.byClue[clue{text: f.Name[:length], part: nameStart}]...)
		candidates = append(candidates, s.byClue[clue{text: f.Name[len(f.Name)-length:], part: nameEnd}]...)
	}
	slices.Sort(candidates)
	var found []Waiver
	for _, i := range candidates {
		if p := &s.all[i]; p.covers(f) && !p.HasLapsed() {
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
	return sameKind && sameRule && pointer.Within(f.Path, w.pointer) && glob.Match(w.names, f.Name)
}
