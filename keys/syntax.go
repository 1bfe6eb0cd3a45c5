package keys

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/ssx-mcp/ssx/canon"
)

const (
	revokedMarker = "@revoked"
	timeLayout    = "20060102150405"
)

// ParseTrust reads a trust list. Each line is a comment, a public key, an
// OpenSSH allowed-signers line whose patterns name servers, or "@revoked" and a
// key. Keys that are not Ed25519 are skipped. PEM public keys and Matrix
// Scroll's {"trusted_public_keys": […]} are read too.
func ParseTrust(data []byte) (TrustList, error) {
	text, err := canon.Text(data)
	if err != nil {
		return nil, err
	}
	switch start := bytes.TrimSpace(text); {
	case bytes.Contains(start, []byte("PRIVATE KEY-----")):
		return nil, errors.New("this is a private key; give its .pub file")
	case bytes.HasPrefix(start, []byte("{")):
		return parseScrollTrust(text)
	case bytes.HasPrefix(start, []byte("-----BEGIN")):
		return parsePEM(start)
	}
	var list TrustList
	// A lone CR ends a line too, or a revocation could vanish into a comment.
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") {
		if strings.ContainsRune(line, 0) {
			return nil, fmt.Errorf("line %d: it holds a NUL, so the file is damaged or partly UTF-16; save it as UTF-8", i+1)
		}
		// Joining files with cat leaves byte order marks at the start of lines.
		if line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); line == "" || line[0] == '#' {
			continue
		}
		entry, err := parseLine(line)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		if entry.Key != nil {
			list = append(list, entry)
		}
	}
	return list, nil
}

func parseScrollTrust(text []byte) (TrustList, error) {
	v, err := canon.Parse(text)
	if err != nil {
		return nil, err
	}
	doc, _ := v.(map[string]any)
	items, ok := doc["trusted_public_keys"].([]any)
	if !ok {
		return nil, errors.New("not a trust list: it has no trusted_public_keys array")
	}
	list := make(TrustList, len(items))
	for i, item := range items {
		encoded, _ := item.(string)
		if list[i].Key = rawKey(encoded); list[i].Key == nil {
			return nil, fmt.Errorf("/trusted_public_keys/%d is not an Ed25519 key in base64", i)
		}
	}
	return list, nil
}

// parseLine returns an entry without a key for a line of another key type.
func parseLine(line string) (e Entry, err error) {
	fields := splitUnquoted(line, unicode.IsSpace)
	if e.Revoked = fields[0] == revokedMarker; e.Revoked {
		fields = fields[1:]
	}
	if len(fields) == 1 && rawKey(fields[0]) != nil {
		e.Key = rawKey(fields[0])
		return e, nil
	}
	for at := 0; at <= 2 && at+1 < len(fields); at++ {
		key, ok := sshKey(fields[at], fields[at+1])
		if !ok {
			continue
		}
		e.Key, e.Comment = key, strings.Join(fields[at+2:], " ")
		if strings.Contains(e.Comment, "ssh-ed25519 AAAA") {
			return e, errors.New("two keys on one line; start a new line for the second")
		}
		if key != nil && !e.Revoked && at > 0 {
			err = e.parseScope(fields[:at])
		}
		return e, err
	}
	return e, errors.New("expected [PATTERNS [OPTIONS]] ssh-ed25519 KEY [COMMENT], with the whole key")
}

func (e *Entry) parseScope(fields []string) error {
	patterns := fields[0]
	// A misspelt marker or a misplaced option must not pass for a server's name.
	if name, marker := strings.CutPrefix(patterns, "@"); marker && !strings.ContainsAny(name, "/*?") {
		return errors.New("the only marker is @revoked; put a server name like this in quotes")
	}
	if patterns == "cert-authority" || patterns[0] != '"' && strings.Contains(patterns, "=") {
		return errors.New("options must follow the server patterns, such as *")
	}
	if e.Servers = unquote(patterns); e.Servers == "" || strings.Contains(e.Servers, `"`) {
		return errors.New("the server patterns are empty or badly quoted")
	}
	if len(fields) == 1 {
		return nil
	}
	seen := map[string]bool{}
	for _, option := range splitUnquoted(fields[1], func(r rune) bool { return r == ',' }) {
		name, value, _ := strings.Cut(option, "=")
		if name = strings.ToLower(name); seen[name] {
			return fmt.Errorf("%s is given twice", name)
		}
		seen[name] = true
		if err := e.setOption(name, unquote(value)); err != nil {
			return err
		}
	}
	return nil
}

func (e *Entry) setOption(name, value string) (err error) {
	switch name {
	case "namespaces":
		if e.Namespaces = value; value == "" || strings.Contains(value, `"`) {
			err = errors.New("namespaces is empty or badly quoted")
		}
	case "valid-after":
		e.ValidAfter, err = parseTime(name, value)
	case "valid-before":
		e.ValidBefore, err = parseTime(name, value)
	default:
		err = fmt.Errorf("unknown option %.20q; the options are namespaces, valid-after and valid-before", name)
	}
	return err
}

func parseTime(option, value string) (time.Time, error) {
	zone := time.Local
	digits, utc := strings.CutSuffix(strings.ToUpper(value), "Z")
	if utc {
		zone = time.UTC
	}
	if n := len(digits); n == 8 || n == 12 || n == 14 {
		if t, err := time.ParseInLocation(timeLayout[:n], digits, zone); err == nil && !t.IsZero() {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("%s must be YYYYMMDD[HHMM[SS]], with Z for UTC", option)
}

func splitUnquoted(s string, separates func(rune) bool) (fields []string) {
	start, quoted := 0, false
	for i, r := range s {
		if quoted = quoted != (r == '"'); !quoted && separates(r) {
			if i > start {
				fields = append(fields, s[start:i])
			}
			start = i + len(string(r))
		}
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
	if scope == "cert-authority" || strings.ContainsAny(scope, "@=#{ ") || strings.ContainsFunc(scope, canon.Invisible) {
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
