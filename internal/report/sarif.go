package report

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

type object = map[string]any

func sarif(r result, style Style) string {
	var rules []object
	for _, rule := range finding.Rules() {
		rules = append(rules, object{
			"id": rule, "shortDescription": object{"text": rule.Meaning()},
			"defaultConfiguration": object{"level": level(rule.Class(), rule.Class().FailsByDefault())},
			"properties":           object{"tags": []finding.Class{rule.Class()}},
		})
	}
	finder := newFinder(r)
	results := []object{}
	for i, f := range append(worstFirst(r.Findings), r.Waived...) {
		file, line := finder.find(f)
		message := safetext.Line(subjectName(f) + ": " + f.Message)
		if r.PerServer {
			message = safetext.Line(f.Server) + ": " + message
		}
		if f.Witness != nil {
			message += "; " + witness(f, style)
		}
		result := object{
			"ruleId": f.Rule, "ruleIndex": slices.Index(finding.Rules(), f.Rule), "level": level(f.Rule.Class(), f.Fails),
			"message": object{"text": sarifText.Replace(message)},
			"locations": []object{{
				"physicalLocation": object{"artifactLocation": object{"uri": fileURI(file)}, "region": object{"startLine": line}},
				"logicalLocations": []object{{"fullyQualifiedName": safetext.Line(subjectName(f) + f.Path)}},
			}},
			"partialFingerprints": object{"ssx/v1": fingerprint(f)},
			"properties":          object{"class": f.Rule.Class()},
		}
		if i >= len(r.Findings) {
			result["suppressions"] = []object{{"kind": "external", "justification": "--ignore"}}
		}
		results = append(results, result)
	}
	var notes []object
	for _, line := range append([]string{r.title() + ": " + r.headline()}, r.standings()...) {
		notes = append(notes, object{"level": "note", "message": object{"text": sarifText.Replace(safetext.Line(line))}})
	}
	return JSON(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "ssx", "rules": rules}},
			"invocations": []object{{"executionSuccessful": !r.Has(finding.Unreachable), "toolExecutionNotifications": notes}},
			"results":     results,
		}},
	})
}

// In SARIF's plain text, brackets make links and braces make placeholders.
var sarifText = strings.NewReplacer(`[`, `\[`, `]`, `\]`, `\`, `\\`, `{`, `{{`, `}`, `}}`)

func level(class finding.Class, fails bool) string {
	switch {
	case fails:
		return "error"
	case class == finding.Warning:
		return "warning"
	}
	return "note"
}

// fingerprint is the same for one edit, whatever its line.
func fingerprint(f finding.Finding) string {
	name := f.Name
	if f.Kind == "" {
		name = cmp.Or(f.Server, filepath.Base(f.File))
	}
	parts := []string{string(f.Rule), f.Server, string(f.Kind), name, f.Path, string(f.Before), string(f.After)}
	if f.Before == nil && f.After == nil { // then only the words tell two findings on one place apart
		parts = append(parts, digits().ReplaceAllString(f.Message, ""))
	}
	return strings.TrimPrefix(canon.Digest([]byte(strings.Join(parts, "\xff"))), "sha256:")
}

var digits = lazy.Regexp(`:\d+`)

func fileURI(path string) string {
	u := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if filepath.IsAbs(path) {
		u.Scheme, u.Path = "file", "/"+strings.TrimPrefix(u.Path, "/")
	}
	return u.String()
}
