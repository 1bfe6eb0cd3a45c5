package glob

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Every run tries the same cases, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

func TestAgreesWithARegularExpression(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringMatching(`[aé/*?[]{0,5}`).Draw(t, "pattern")
		name := rapid.StringMatching(`[aé/*[]{0,5}`).Draw(t, "name")
		expression := strings.NewReplacer("*", ".*", "?", ".", "[", `\[`).Replace(pattern)
		if want := regexp.MustCompile("^" + expression + "$").MatchString(name); Match(pattern, name) != want {
			t.Fatalf("want %v", want)
		}
	})
}
