package launch

import (
	"strconv"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// mask stands in for what is not shown.
const mask = "…"

// shownCommand hides what looks like a secret, and no more: a person has to see what will run.
func shownCommand(command []string, withPaths bool) string {
	return strings.Join(shownWords(command, withPaths), " ")
}

// shownWords masks each word, and quotes those whose bounds would not be clear.
func shownWords(command []string, withPaths bool) []string {
	var words []string
	previous := ""
	for _, word := range command {
		shown := maskURLs(maskCredential(previous, word), withPaths)
		if shown == "" || strings.ContainsAny(shown, " \t\"'") {
			shown = strconv.Quote(shown)
		}
		words = append(words, shown)
		previous = word
	}
	return words
}

var (
	namedValue = lazy.Regexp(`^([\w-]+)([=:] ?)(.+)$`)
	// A connection string such as "Server=x;Password=y" has a password inside.
	connectionPassword = lazy.Regexp(`(?i)((?:^|;) ?(?:password|pwd)=)[^\s;|&$\x60<>]+`)
)

// maskCredential hides a value whose flag or name says that it is a credential.
// It shows one that a shell could run, which would otherwise be a hiding place.
func maskCredential(previous, word string) string {
	if strings.Contains(word, "${") && !strings.Contains(word, ":-") {
		return word // It names a variable, and the secret is in there.
	}
	followsCredentialFlag := strings.HasPrefix(previous, "--") && mcpclient.IsCredential(previous)
	if followsCredentialFlag && !strings.ContainsAny(word, " ;|&") {
		return mask
	}
	word = connectionPassword().ReplaceAllString(word, "${1}"+mask)
	match := namedValue().FindStringSubmatch(word)
	if match == nil {
		return word
	}
	name, separator, value := match[1], match[2], match[3]
	if mcpclient.IsCredential(name) && !strings.ContainsAny(value, ";|&$`") {
		return name + separator + mask
	}
	return word
}

const (
	urlScheme = `[A-Za-z][\w+.-]*://`
	// A password may hold #, ? or / unescaped. What follows the colon is then no port, so it is no host either.
	// A name with a dot is left alone, because git reads "host:path" and a host must never be hidden.
	unescapedLogin = `[A-Za-z][\w-]*:\d*[^\d/?#$\\][^@\s\\]*@`
)

var (
	// A word may be one URL, alone or as the value of a flag.
	wholeURL = lazy.Regexp(`^([\w-]+=)?(` + urlScheme + `\S*)$`)
	// Within a script or a default, a URL ends where the syntax around it goes on.
	innerURL = lazy.Regexp(urlScheme + `(?:[^\s/@"'\x60;|()]*@)?(?:\$\{[^}]*\}|[^\s"'\x60;|<>(){}$])*`)
	// The groups are the scheme, the host, the path, the query and the fragment.
	// Some programs end the host at a backslash, so credentials never include one.
	urlParts = lazy.Regexp(`(?s)^(` + urlScheme + `)?(?:[^/?#\\]*@|` + unescapedLogin + `)?([^/?#]*)([^?#]*)(\?[^#]*)?(.*)$`)
)

// maskURLs masks every URL in a word, and leaves the text around them.
func maskURLs(word string, withPaths bool) string {
	if match := wholeURL().FindStringSubmatch(word); match != nil {
		return match[1] + maskURL(match[2], withPaths)
	}
	return innerURL().ReplaceAllStringFunc(word, func(url string) string {
		return maskURL(url, withPaths)
	})
}

// maskURL always drops the credentials and hides the values of the query.
func maskURL(url string, withPath bool) string {
	match := urlParts().FindStringSubmatch(url)
	scheme, host, path, query, fragment := match[1], match[2], match[3], match[4], match[5]
	if !withPath {
		return shownOrigin(scheme+host) + "/" + mask
	}
	return scheme + host + path + maskQuery(query) + fragment
}

var (
	queryPair    = lazy.Regexp(`[?&][^&]+`)
	oneReference = lazy.Regexp(`^\$\{\w+\}$`)
	shellSyntax  = lazy.Regexp(`[;|\x60]|\$\(`)
)

// maskQuery hides the values in a query, which starts with its question mark.
func maskQuery(query string) string {
	return queryPair().ReplaceAllStringFunc(query, func(pair string) string {
		// A part without a name is all value, after its separator.
		start := max(strings.Index(pair, "="), 0) + 1
		value := pair[start:]
		if value == "" || oneReference().MatchString(value) || shellSyntax().MatchString(value) {
			return pair
		}
		return pair[:start] + mask
	})
}

// shownOrigin returns the origin of a URL that may hold variables.
func shownOrigin(template string) string {
	if strings.HasPrefix(template, "${") {
		variable, _, _ := strings.Cut(template, "}")
		withoutDefault, _, _ := strings.Cut(variable, ":-")
		return "the URL in " + withoutDefault + "}"
	}
	if origin := mcpclient.Origin(template); strings.Contains(origin, "://") {
		return origin
	}
	match := urlParts().FindStringSubmatch(template)
	return match[1] + match[2]
}
