package policy

import (
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// These patterns find credentials. Each of the last three has one group, for the value.
const (
	knownToken = `\b(?:(?:AKIA|ASIA)[0-9A-Z]{16}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}` +
		`|npm_\w{30,}|xox[abeprs]-[\w-]{10,}|[sr]k_(?:live|test)_\w{10,}|sk-[\w-]*\d[\w-]{10,}|sk-[A-Za-z]{20,}` +
		`|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`
	privateKey    = `-----BEGIN [A-Z ]*PRIVATE KEY`
	urlPassword   = `://[^\s/:@]+:([^\s/@]+)@`
	authorization = `(?i:\b(?:bearer|basic) +([\w.~+/=-]{12,}))`
	labelledValue = `(?i:(?:passw(?:or)?d|secret|token|api[ _-]?key)["']?(?: *[=:] *| is )["']?([^\s"',]{6,}))`
)

var credential = lazy.Regexp(
	knownToken + "|" + privateKey + "|" + urlPassword + "|" + authorization + "|" + labelledValue)

// holdsCredential knows tokens by their common prefixes, and other secrets by their labels.
func holdsCredential(text string) bool {
	return slices.ContainsFunc(credential().FindAllStringSubmatch(text, -1), isCredential)
}

// isCredential tells a real value from a placeholder or a plain word, as in
// "the password is required".
func isCredential(match []string) bool {
	const digits = "0123456789"
	inURL := match[1]
	inHeader := match[2]
	labelled := match[3]
	switch {
	case isPlaceholder(inURL + inHeader + labelled):
		return false
	case inHeader != "":
		return len(inHeader) >= 20 || strings.ContainsAny(inHeader, digits)
	case labelled != "":
		return strings.ContainsAny(labelled, digits)
	}
	return true
}

// isPlaceholder recognizes values such as <token>, $TOKEN and xxxx.
func isPlaceholder(value string) bool {
	return strings.ContainsAny(value, "<>{}*") ||
		strings.HasPrefix(value, "$") ||
		strings.Contains(strings.ToLower(value), "xxx")
}

var (
	// wordBreak matches between the words of workEmail or of work_email.
	wordBreak    = lazy.Regexp(`([a-z0-9])([A-Z])|[^A-Za-z0-9]+`)
	personalWord = lazy.Regexp(`\b(e ?mails?|(tele)?phones?|ssn|social security|passport|iban|dob|birth(day|date)?` +
		`|surname|tax id|national id|(first|last|full|given|family) ?name` +
		`|(home|street|postal|mailing|billing|shipping) address|credit card|card number)\b`)
)

// personalParameters returns the properties of a schema, at any depth, that look like personal data.
func personalParameters(root any) (names []string) {
	doc := schema.NewDocument(root)
	var visit func(v any)
	visit = func(v any) {
		node, _ := v.(map[string]any)
		properties, _ := node["properties"].(map[string]any)
		for name, property := range properties {
			if isPersonal(name, property) {
				names = append(names, name)
			}
		}
		for key, value := range node {
			for _, sub := range doc.Subschemas(key, value) {
				visit(sub)
			}
		}
	}
	visit(root)
	slices.Sort(names)
	return slices.Compact(names)
}

// isPersonal goes by a property's name and format. A boolean such as sendEmail holds no data.
func isPersonal(name string, property any) bool {
	keywords, _ := property.(map[string]any)
	if keywords["format"] == "email" {
		return true
	}
	words := strings.ToLower(wordBreak().ReplaceAllString(name, "$1 $2"))
	return keywords["type"] != "boolean" && personalWord().MatchString(words)
}
