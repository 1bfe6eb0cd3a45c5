package safetext

import (
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

var plainWord = lazy.Regexp(`^[\pL\pN_@%+=:,./-]+$`)

// ShellWord quotes a word for a command that the user may paste into a shell, if it needs that.
func ShellWord(word string) string {
	if plainWord().MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
