package mcpclient

import (
	"encoding/json"
	"strings"
)

const (
	// maxQuoteInput bounds the work on a huge text, of which only the start is shown.
	maxQuoteInput = 64 << 10
	maxQuoteRunes = 400
)

// Redact removes all of a URL but its origin from a text.
func Redact(address, text string) string {
	return secretsOf(Server{URL: address}).redact(text)
}

// redact replaces each secret in a text with its label.
func (s *secrets) redact(text string) string {
	var pairs []string
	for _, secret := range s.all() {
		if strings.Contains(text, secret.value) {
			pairs = append(pairs, secret.value, secret.label)
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// quote makes a server's words fit for one line of a message.
func (s *secrets) quote(text string) string {
	if len(text) > maxQuoteInput {
		text = text[:maxQuoteInput]
	}
	words := strings.Fields(s.redact(text))
	return shorten(strings.Join(words, " "))
}

// shorten cuts between characters, and marks the cut.
func shorten(text string) string {
	runes := []rune(text)
	if len(runes) <= maxQuoteRunes {
		return text
	}
	return string(runes[:maxQuoteRunes]) + "…"
}

// findCredential returns the label of a credential that a JSON value holds, or "".
func (s *secrets) findCredential(v any) string {
	var credentials []secret
	for _, secret := range s.all() {
		if secret.credential {
			credentials = append(credentials, secret)
		}
	}
	if len(credentials) == 0 {
		return "" // This spares encoding a large surface.
	}
	encoded, _ := json.Marshal(v) // It was parsed, so it encodes.
	text := string(encoded)
	for _, credential := range credentials {
		if strings.Contains(text, credential.value) {
			return credential.label
		}
	}
	return ""
}
