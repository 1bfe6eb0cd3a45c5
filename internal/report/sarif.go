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

// An object is a JSON object. Its members are written in the order of their names.
type object = map[string]any

// sarifReport writes SARIF 2.1.0, which code scanning services read.
func sarifReport(r result, style Style) string {
	run := object{
		"tool":        object{"driver": object{"name": "ssx", "rules": sarifRules()}},
		"invocations": []object{sarifInvocation(r, style.Advice)},
		"results":     sarifResults(r, style),
		"columnKind":  "unicodeCodePoints",
	}
	return JSON(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs":    []object{run},
	})
}

// sarifRules lists every rule, in the order that a result's ruleIndex refers to.
func sarifRules() []object {
	var rules []object
	for _, rule := range finding.Rules() {
		class := rule.Class()
		rules = append(rules, object{
			"id":                   rule,
			"shortDescription":     object{"text": rule.Meaning()},
			"fullDescription":      object{"text": rule.Meaning() + " Its class is " + string(class) + "."},
			"help":                 object{"text": sarifHelp(class)},
			"defaultConfiguration": object{"level": sarifLevel(class, class.FailsByDefault())},
			"properties":           object{"tags": []finding.Class{class}},
		})
	}
	return rules
}

// sarifHelp says what to do about a finding. GitHub requires it of every rule.
func sarifHelp(class finding.Class) string {
	switch class {
	case finding.Untrusted:
		return "Do not rely on this manifest. Get it again from its signer, or review the server and sign it anew."
	case finding.Unreachable:
		return "Nothing was checked. Make the server start or answer, and run ssx again."
	case finding.Violation:
		return "Correct the tool, its policy or the version number, as the message says."
	case finding.Warning, finding.Cosmetic:
		return "This does not fail a check by default. Read it, and correct what was not intended."
	}
	return "Read it as a model and a caller would. Undo what was not intended, and approve or waive the rest."
}

// sarifInvocation says whether the run could do its work, so that a failed scan does not pass for a clean one.
func sarifInvocation(r result, advice Advice) object {
	var notes []object
	for _, sentence := range r.sentences(advice) {
		notes = append(notes, object{"level": "note", "message": sarifMessage(safetext.Line(sentence))})
	}
	return object{"executionSuccessful": !r.Has(finding.Unreachable), "toolExecutionNotifications": notes}
}

// sarifResults lists waived findings too, as suppressed results.
func sarifResults(r result, style Style) []object {
	places := newLocator(r)
	results := []object{}
	for _, f := range r.findings {
		results = append(results, sarifResult(f, r.sarifText(f, style), places))
	}

	for _, f := range r.waived {
		suppression := object{"kind": "external"}
		if why := cmp.Or(r.whyWaived(f), style.Advice.Waive); why != "" {
			suppression["justification"] = why
		}
		waived := sarifResult(f, r.sarifText(f, style), places)
		waived["suppressions"] = []object{suppression}
		results = append(results, waived)
	}
	return results
}

func sarifResult(f *finding.Finding, text string, places locator) object {
	file, line := places.locate(f)
	location := object{
		"physicalLocation": object{
			"artifactLocation": object{"uri": fileURI(file)},
			"region":           object{"startLine": line, "startColumn": 1, "endLine": line, "endColumn": places.width(file, line) + 1},
		},
		"logicalLocations": []object{{"fullyQualifiedName": safetext.Line(subjectName(f) + f.Path)}},
	}
	id := fingerprint(f)
	// GitHub tells alerts apart by the second name alone.
	fingerprints := object{"ssx/v1": id, "primaryLocationLineHash": id}
	return object{
		"ruleId":              f.Rule,
		"ruleIndex":           slices.Index(finding.Rules(), f.Rule),
		"level":               sarifLevel(f.Rule.Class(), f.Fails),
		"message":             sarifMessage(text),
		"locations":           []object{location},
		"partialFingerprints": fingerprints,
		"properties":          object{"class": f.Rule.Class()},
	}
}

// sarifText words a finding so that it stands alone, as a code scanner shows it.
func (r result) sarifText(f *finding.Finding, style Style) string {
	text := subjectName(f) + ": " + f.Message
	// The subject of client-differs is the server itself.
	if r.PerServer && f.Server != "" && f.Rule != finding.ClientDiffers {
		text = f.Server + ": " + text
	}
	text = safetext.Line(text)
	if f.Witness != nil {
		text += "; " + witness(f, style)
	}
	return text
}

// In SARIF's plain text, brackets make links and braces make placeholders.
var sarifEscapes = strings.NewReplacer(`[`, `\[`, `]`, `\]`, `\`, `\\`, `{`, `{{`, `}`, `}}`)

func sarifMessage(text string) object {
	return object{"text": sarifEscapes.Replace(text)}
}

// sarifLevel makes an error of exactly those findings that fail the run.
func sarifLevel(class finding.Class, fails bool) string {
	switch {
	case fails:
		return "error"
	case class == finding.Warning:
		return "warning"
	}
	return "note"
}

var lineNumbers = lazy.Regexp(`:\d+`)

// fingerprint is the same for one edit, whatever its line.
func fingerprint(f *finding.Finding) string {
	name := f.Name
	if f.Kind == "" {
		name = cmp.Or(f.Server, filepath.Base(f.File))
	}
	parts := []string{string(f.Rule), f.Server, string(f.Kind), name, f.Path, string(f.Before), string(f.After)}
	if f.Before == nil && f.After == nil {
		// Only the words tell two such findings on one place apart.
		parts = append(parts, lineNumbers().ReplaceAllString(f.Message, ""))
	}
	digest := canon.Digest([]byte(strings.Join(parts, separator)))
	return strings.TrimPrefix(digest, "sha256:")
}

// fileURI keeps a relative path relative, so that a service can find the file in the repository.
func fileURI(path string) string {
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if filepath.IsAbs(path) {
		uri.Scheme = "file"
		// An absolute path on Windows starts with a drive and not a slash.
		uri.Path = "/" + strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
