package report

import (
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// maxSuspectContext is the longest text that is shown around a suspect sentence, unless it is new.
const maxSuspectContext = 400

// A textKey names a place in one definition.
type textKey struct {
	server, name, path string
	kind               finding.Kind
}

// withoutRepeatedText drops the value of a finding on suspect text where the reader has it anyway.
// The message quotes the sentence, and the value is the whole text around it.
func withoutRepeatedText(findings []*finding.Finding, textIsNew bool) []*finding.Finding {
	isSuspect := func(f *finding.Finding) bool { return f.Rule == finding.TextSuspect }
	if !slices.ContainsFunc(findings, isSuspect) {
		return findings
	}
	shown := map[textKey]bool{}
	for _, f := range findings {
		if !isSuspect(f) && f.After != nil {
			shown[textKeyOf(f)] = true
		}
	}

	list := slices.Clone(findings)
	for i, f := range findings {
		if !isSuspect(f) {
			continue
		}
		tooLong := !textIsNew && len(f.After) > maxSuspectContext
		if tooLong || isShown(shown, textKeyOf(f)) {
			bare := *f
			bare.After = nil
			list[i] = &bare
		}
		shown[textKeyOf(f)] = true
	}
	return list
}

func textKeyOf(f *finding.Finding) textKey {
	return textKey{server: f.Server, kind: f.Kind, name: f.Name, path: f.Path}
}

// isShown reports whether a place is shown by itself, or inside a larger value.
func isShown(shown map[textKey]bool, key textKey) bool {
	for !shown[key] && key.path != "" {
		key.path = pointer.Parent(key.path)
	}
	return shown[key]
}
