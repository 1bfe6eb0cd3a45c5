package config

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

// These are odd characters, a leading dot or dash, a trailing dot, and the names that Windows reserves.
var notPortable = lazy.Regexp(`(?i)[^a-z0-9._@-]|^[.-]|\.$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

const (
	longestName   = 120
	shortenedName = 100
)

// FileName returns a name that is safe on every system, and that no other server has.
func FileName(server string) string {
	name := notPortable().ReplaceAllStringFunc(server, percentEncode)
	if name == "" || len(name) > longestName {
		// No encoded name has two percent signs in a row, so these cannot clash with one.
		sum := sha256.Sum256([]byte(server))
		name = name[:min(len(name), shortenedName)] + "%%" + fmt.Sprintf("%x", sum[:8])
	}
	return name + ".json"
}

func percentEncode(text string) string {
	var encoded strings.Builder
	for _, b := range []byte(text) {
		fmt.Fprintf(&encoded, "%%%02X", b)
	}
	return encoded.String()
}
