package keys

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
)

// ParseTrust reads a trust list. Each line is a comment, a public key, an
// OpenSSH allowed-signers line whose patterns name servers, or "@revoked" and a
// key. OpenSSH keys that are not Ed25519 are skipped. The MCP registry's proof,
// "v=MCPv1; k=ed25519; p=BASE64", may stand for a key. PEM public keys and
// Matrix Scroll's {"trusted_public_keys": […]} are read too.
//
// A cert-authority line is skipped, since no manifest is signed with a certificate.
func ParseTrust(data []byte) (TrustList, error) {
	return ParseTrustWithWarnings(data, func(string) {})
}

// ParseTrustWithWarnings is [ParseTrust], and calls warn if it skips cert-authority
// lines, whose authors expect them to have an effect.
func ParseTrustWithWarnings(data []byte, warn func(message string)) (TrustList, error) {
	text, err := canon.Text(data)
	if err != nil {
		return nil, err
	}
	trimmed := bytes.TrimSpace(text)
	switch {
	case bytes.Contains(trimmed, []byte("PRIVATE KEY-----")):
		return nil, errors.New("this is a private key; give its .pub file")
	case bytes.HasPrefix(trimmed, []byte("{")):
		return parseScrollTrust(text)
	case bytes.HasPrefix(trimmed, []byte("-----BEGIN")):
		return parsePublicPEM(trimmed)
	}
	return parseLines(string(text), warn)
}

func parseLines(text string, warn func(string)) (TrustList, error) {
	var list TrustList
	var authorities []int // their line numbers
	for i, line := range splitLines(text) {
		if strings.ContainsRune(line, 0) {
			return nil, fmt.Errorf("line %d: it holds a NUL, so the file is damaged or partly UTF-16; save it as UTF-8", i+1)
		}
		// Joining files with cat leaves byte order marks at the start of lines.
		line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
		if line == "" || line[0] == '#' {
			continue
		}
		entry, err := parseLine(line)
		if errors.Is(err, errAuthority) {
			authorities = append(authorities, i+1)
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		if entry.Key != nil {
			list = append(list, entry)
		}
	}
	if len(authorities) > 0 {
		warn(describeSkipped(authorities))
	}
	return list, nil
}

// describeSkipped is one warning for all the cert-authority lines of a list.
func describeSkipped(lines []int) string {
	place := fmt.Sprintf("line %d is", lines[0])
	if len(lines) > 1 {
		place = fmt.Sprintf("line %d and %d more are", lines[0], len(lines)-1)
	}
	return place + " skipped: ssx accepts no certificates, so cert-authority trusts nobody; list each signer's own key"
}

// splitLines ends a line at a lone CR too, or a revocation could vanish into a comment.
func splitLines(text string) []string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n")
	return strings.Split(text, "\n")
}

// parseScrollTrust reads Matrix Scroll's list, whose keys are trusted for every server.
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
		key := parseRawKey(encoded)
		if key == nil {
			return nil, fmt.Errorf("/trusted_public_keys/%d is not an Ed25519 key in base64", i)
		}
		list[i] = Entry{Key: key}
	}
	return list, nil
}
