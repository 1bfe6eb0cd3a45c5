package review

import (
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/glob"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A waiver sets aside the findings of one rule, or those at one pointer and below.
// It is written "GLOB:rule-id" or "GLOB:/pointer".
type waiver struct {
	kind    finding.Kind
	names   string // It is a glob.
	rule    finding.Rule
	pointer string
}

func parseWaiver(text string) (waiver, error) {
	// Names and pointers may both hold colons, and a name may be a URI.
	pointerColon := strings.Index(strings.ReplaceAll(text, "://", "..."), ":/")
	lastColon := strings.LastIndexByte(text, ':')
	rule := finding.Rule(text[lastColon+1:])

	var w waiver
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

func (w waiver) covers(f finding.Finding) bool {
	// A finding on the whole surface has no kind and no name, so the glob * covers it.
	sameKind := f.Kind == w.kind || f.Kind == "" && w.kind == finding.Tool
	sameRule := w.rule == "" || w.rule == f.Rule
	return sameKind && sameRule && glob.Match(w.names, f.Name) && pointer.Within(f.Path, w.pointer)
}
