package cli

import (
	"strconv"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

func shownURL(template string) string {
	if variable, _, _ := strings.Cut(template, "}"); strings.HasPrefix(template, "${") {
		name, _, _ := strings.Cut(variable, ":-")
		return "the URL in " + name + "}"
	}
	if origin := mcpclient.Origin(template); strings.Contains(origin, "://") {
		return origin
	}
	origin := urlOrigin().FindStringSubmatch(template)
	return origin[1] + origin[2]
}

var (
	urlOrigin  = lazy.Regexp(`^(\w+://)?(?:[^/?#]*@)?([^/?#]*)`)
	codeURL    = lazy.Regexp(`^(\w+\+\w+://)(?:[^/]*@)?(.*)`)
	keyedValue = lazy.Regexp(`^([\w-]+)([=:] ?)(.+)$`)
)

// shownCommand hides what looks like a secret, and no more: a person has to see what will run.
func shownCommand(command []string) string {
	words := make([]string, len(command))
	for i, word := range command {
		m := keyedValue().FindStringSubmatch(word)
		switch {
		case strings.Contains(word, "${") && !strings.Contains(word, ":-"):
		case i > 0 && strings.HasPrefix(command[i-1], "--") && mcpclient.IsCredential(command[i-1]) && !strings.ContainsAny(word, " ;|&"):
			word = "…"
		case m != nil && mcpclient.IsCredential(m[1]) && !strings.ContainsAny(m[3], ";|&$`"):
			word = m[1] + m[2] + "…"
		case strings.Contains(word, "://") && !strings.Contains(word, " ") && urlOrigin().FindStringSubmatch(word)[1] != "":
			word = shownURL(word) + "/…"
		case codeURL().MatchString(word): // its path says which code runs
			word = codeURL().ReplaceAllString(word, "$1$2")
		}
		if words[i] = word; strings.ContainsAny(word, " \t\"'") || word == "" {
			words[i] = strconv.Quote(word)
		}
	}
	return strings.Join(words, " ")
}
