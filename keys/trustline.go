package keys

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/ssx-mcp/ssx/canon"
)

const (
	revokedMarker = "@revoked"
	timeLayout    = "20060102150405"
)

var (
	errTwoKeys = errors.New("two keys on one line; start a new line for the second")
	// errAuthority marks a line to skip. Its key vouches for other keys, and is not itself a signer.
	errAuthority = errors.New("a certificate authority")
)

// parseLine reads one line of a trust list:
//
//	[@revoked] [PATTERNS [OPTIONS]] TYPE KEY [COMMENT]
//	[@revoked] [PATTERNS [OPTIONS]] v=MCPv1; k=ed25519; p=RAW-KEY [COMMENT]
//	[@revoked] RAW-KEY
//
// It returns an entry without a key for a line of another key type.
func parseLine(line string) (Entry, error) {
	var e Entry
	fields, err := splitFields(line)
	if err != nil {
		return e, err
	}
	if fields[0] == revokedMarker {
		e.Revoked = true
		fields = fields[1:]
	}
	if len(fields) == 1 {
		e.Key = parseRawKey(fields[0])
		if e.Key != nil {
			return e, nil
		}
	}
	start := findKey(fields)
	if start < 0 {
		return e, errors.New("expected [PATTERNS [OPTIONS]] ssh-ed25519 KEY [COMMENT], with the whole key")
	}
	e.Key, _ = parseSSHKey(fields[start], fields[start+1])
	e.Comment = strings.Join(fields[start+2:], " ")
	if hidesKey(e.Comment) {
		return e, errTwoKeys
	}
	// A revocation holds whatever stands before its key.
	if e.Revoked {
		return e, nil
	}
	if start == 2 && hasAuthority(fields[1]) {
		return Entry{}, errAuthority
	}
	if e.Key == nil || start == 0 {
		return e, nil
	}
	err = e.setServers(fields[0])
	if err == nil && start == 2 {
		err = e.setOptions(fields[1])
	}
	return e, err
}

// hidesKey reports whether a comment has swallowed another line, as when files without a last line end are joined.
func hidesKey(comment string) bool {
	_, revoked, _ := strings.Cut(comment, revokedMarker)
	return strings.Contains(comment, "ssh-ed25519 AAAA") || strings.Contains(revoked, proofPrefix)
}

// splitFields splits a line at its spaces. A registry proof becomes the two fields of an OpenSSH key.
func splitFields(line string) ([]string, error) {
	fields := splitUnquoted(line, unicode.IsSpace)
	hasKey := findKey(fields) >= 0
	if hasKey || !strings.Contains(line, proofPrefix) {
		return fields, nil
	}
	line, err := replaceProof(line)
	return splitUnquoted(line, unicode.IsSpace), err
}

// findKey returns the index of the key's type, which at most two fields come before, or -1.
// A pattern can look like a type, so it takes the first that a whole key follows.
func findKey(fields []string) int {
	for i := 0; i <= 2 && i+1 < len(fields); i++ {
		if _, ok := parseSSHKey(fields[i], fields[i+1]); ok {
			return i
		}
	}
	return -1
}

// setServers takes care that a misspelt marker or a misplaced option does not pass for a server's name.
func (e *Entry) setServers(field string) error {
	// A scope such as @acme/* is a name, not a marker.
	if strings.HasPrefix(field, "@") && !strings.ContainsAny(field, "/*?") {
		return errors.New("the only marker is @revoked; put a server name like this in quotes")
	}
	quoted := strings.HasPrefix(field, `"`)
	if hasAuthority(field) || (!quoted && strings.Contains(field, "=")) {
		return errors.New("options must follow the server patterns, such as *")
	}
	e.Servers = unquote(field)
	if e.Servers == "" || strings.Contains(e.Servers, `"`) {
		return errors.New("the server patterns are empty or badly quoted")
	}
	return nil
}

func splitOptions(field string) []string {
	return splitUnquoted(field, func(r rune) bool { return r == ',' })
}

func hasAuthority(options string) bool {
	return slices.ContainsFunc(splitOptions(options), func(option string) bool {
		return strings.EqualFold(option, "cert-authority")
	})
}

func (e *Entry) setOptions(field string) error {
	seen := map[string]bool{}
	for _, option := range splitOptions(field) {
		name, value, _ := strings.Cut(option, "=")
		name = strings.ToLower(name)
		if seen[name] {
			return fmt.Errorf("%s is given twice", name)
		}
		seen[name] = true
		if err := e.setOption(name, unquote(value)); err != nil {
			return err
		}
	}
	return nil
}

func (e *Entry) setOption(name, value string) error {
	var err error
	switch name {
	case "namespaces":
		if value == "" || strings.Contains(value, `"`) {
			return errors.New("namespaces is empty or badly quoted")
		}
		e.Namespaces = value
	case "valid-after":
		e.ValidAfter, err = parseTime(name, value)
	case "valid-before":
		e.ValidBefore, err = parseTime(name, value)
	default:
		err = fmt.Errorf("unknown option %.20q; the options are namespaces, valid-after and valid-before", name)
	}
	return err
}

// parseTime reads a time as OpenSSH does: it is local unless it ends in Z or UTC.
func parseTime(option, value string) (time.Time, error) {
	zone := time.Local
	digits, utc := strings.CutSuffix(strings.ToUpper(value), "Z")
	if !utc {
		digits, utc = strings.CutSuffix(digits, "UTC")
	}
	if utc {
		zone = time.UTC
	}
	switch len(digits) {
	case 8, 12, 14:
		t, err := time.ParseInLocation(timeLayout[:len(digits)], digits, zone)
		// The zero time is refused because it would read as "no bound".
		if err == nil && !t.IsZero() {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("%s must be YYYYMMDD[HHMM[SS]], in local time or followed by Z or UTC", option)
}

// splitUnquoted is like [strings.FieldsFunc], but does not split between double quotes.
func splitUnquoted(s string, isSeparator func(rune) bool) []string {
	var fields []string
	start := 0
	quoted := false
	for i, r := range s {
		if r == '"' {
			quoted = !quoted
		}
		if quoted || !isSeparator(r) {
			continue
		}
		if i > start {
			fields = append(fields, s[start:i])
		}
		start = i + utf8.RuneLen(r)
	}
	if start < len(s) {
		fields = append(fields, s[start:])
	}
	return fields
}

func unquote(s string) string {
	if len(s) >= 2 && s[0] == '"' && s[len(s)-1] == '"' {
		return s[1 : len(s)-1]
	}
	return s
}

// String returns the entry as a line that [ParseTrust] reads.
func (e Entry) String() string {
	key := strings.TrimSpace(Format(e.Key) + " " + e.Comment)
	if e.Revoked {
		return revokedMarker + " * " + key
	}
	scope := cmp.Or(e.Servers, "*")
	if needsQuotes(scope) {
		scope = `"` + scope + `"`
	}
	var options []string
	if e.Namespaces != "" {
		options = append(options, `namespaces="`+e.Namespaces+`"`)
	}
	if !e.ValidAfter.IsZero() {
		options = append(options, `valid-after="`+e.ValidAfter.UTC().Format(timeLayout)+`Z"`)
	}
	if !e.ValidBefore.IsZero() {
		options = append(options, `valid-before="`+e.ValidBefore.UTC().Format(timeLayout)+`Z"`)
	}
	if options != nil {
		scope += " " + strings.Join(options, ",")
	}
	return scope + " " + key
}

// needsQuotes reports whether patterns would otherwise be read as a marker, an
// option, a comment, JSON or several fields.
func needsQuotes(patterns string) bool {
	return hasAuthority(patterns) ||
		strings.ContainsAny(patterns, "@=#{ ") ||
		strings.ContainsFunc(patterns, canon.Invisible)
}
