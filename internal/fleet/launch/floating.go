package launch

import (
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

var (
	// These name no one version: a tag or a range behind a package, or an image's latest.
	floatingVersion = lazy.Regexp(`^(@?[\w./-]+@(latest|next|beta|alpha|canary|[~^]\d[\w.]*|\*|\d+(\.\d+)?(\.x)?)|[\w./-]+(:\d+/[\w./-]+)?:latest)$`)
	packageRunner   = lazy.Regexp(`(?i)(^|[/\\])(npx|bunx|uvx)(\.cmd|\.exe)?$`)
	barePackage     = lazy.Regexp(`^(@[\w.-]+/)?\w[\w.-]*$`)
)

// FloatingPackage returns the word of the command that names a package but no one version of it, or "".
// What such a launch runs can change while its digest does not.
func (l Launch) FloatingPackage() string {
	argv := l.Argv()
	if i := slices.IndexFunc(argv, packageRunner().MatchString); i >= 0 {
		return floatingAfterRunner(argv[i+1:])
	}
	for _, word := range argv {
		if strings.HasSuffix(word, "latest") && floatingVersion().MatchString(word) {
			return word
		}
	}
	return ""
}

// floatingAfterRunner gives up at a flag that may take a value, since that could be a secret.
func floatingAfterRunner(args []string) string {
	for _, word := range args {
		switch {
		case slices.Contains([]string{"-y", "--yes", "-q", "--quiet", "-p", "--package", "--from"}, word):
		case floatingVersion().MatchString(word), barePackage().MatchString(word):
			return word
		default:
			return ""
		}
	}
	return ""
}
