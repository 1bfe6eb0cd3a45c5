package diff

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

var madeUpWord = regexp.MustCompile(fixture.WordPattern)

// wordsInUse returns the words of a worded schema, less those of its unused definitions.
// It searches the text, so that it shares no mistake with the code under test.
func wordsInUse(root map[string]any) map[string]bool {
	words := map[string]bool{}
	for queue := []any{setAt(root, []string{"$defs"}, absent)}; len(queue) > 0; queue = queue[1:] {
		for _, word := range madeUpWord.FindAllString(string(scrollEncoding(queue[0])), -1) {
			if definition := asObject(root["$defs"])[word]; definition != nil && !words[word] {
				queue = append(queue, definition)
			}
			words[word] = true
		}
	}
	return words
}

func shownBy(findings []finding.Finding) string {
	var shown strings.Builder
	for _, f := range findings {
		fmt.Fprintln(&shown, f.Rule, f.Path, f.Message, string(f.After))
	}
	return shown.String()
}

func TestEveryNewWordIsShown(t *testing.T) {
	newWords := 0
	for seed := range uint64(*seeds / 3) {
		r := fixture.NewRandom(seed)
		before := r.Worded()
		after := r.Reworded(before)
		for range seed % 3 {
			after = r.Reworded(after)
		}
		member := []string{"inputSchema", "outputSchema"}[seed%2]
		shown := shownBy(between(member, before, after))
		known := wordsInUse(before)
		for word := range wordsInUse(after) {
			if known[word] {
				continue
			}
			newWords++
			if !strings.Contains(shown, word) {
				t.Fatalf("seed %d: %s is unseen in the %s %s:\n%s", seed, word, member, scrollEncoding([]any{before, after}), shown)
			}
		}
	}
	t.Logf("%d pairs have %d new words", *seeds/3, newWords)
}

// The second drift differs from the first in one word or number.
func TestDifferentDriftsHaveDifferentFindings(t *testing.T) {
	wordOrBound := regexp.MustCompile(fixture.WordPattern + `|"maximum":[-\d.]+`)
	pairs := 0
	for seed := range uint64(*seeds / 5) {
		r := fixture.NewRandom(seed)
		before := r.Worded()
		first := r.Reworded(before)
		text := string(scrollEncoding(first))
		spots := wordOrBound.FindAllStringIndex(text, -1)
		spot := spots[r.IntN(len(spots))]
		other := "other"
		if text[spot[0]] == '"' {
			other = `"maximum":7`
		}
		second := fixture.JSON(t, text[:spot[0]]+other+text[spot[1]:])
		if canon.Equal(first, second) {
			continue
		}
		pairs++
		a, _ := json.Marshal(between("inputSchema", before, first))
		b, _ := json.Marshal(between("inputSchema", before, second))
		if string(a) == string(b) {
			t.Fatalf("seed %d: both drifts of %s give %s", seed, scrollEncoding([]any{before, first, second}), a)
		}
	}
	t.Logf("%d pairs of drifts", pairs)
}

func TestTextInsideABreak(t *testing.T) {
	const frame = `{'tools':[{'name':'t','inputSchema':{'properties':{'a':{'anyOf':[{'type':'null'},%s}}]}`
	const end = `]}}`
	check(t, frame, "t/inputSchema", [][3]string{
		{
			`{'type':'string','description':'One.'}` + end,
			`{'type':'integer','description':'Two.'}` + end,
			"input-narrowed /properties/a/anyOf {'a':''}; description-changed /properties/a/anyOf/1/description",
		},
		{
			`{'type':'string'}` + end,
			`{'$ref':'#/$defs/d'}` + end + `,'$defs':{'d':{'$ref':'#/$defs/e','type':'array'},'e':{'title':'Two.'}}`,
			"input-narrowed /properties/a/anyOf {'a':''}; metadata-changed /properties/a/anyOf",
		},
		{
			`{'type':'string','description':'One.'}` + end,
			`{'type':'integer'}` + end,
			"input-narrowed /properties/a/anyOf {'a':''}",
		},
		{
			`{'type':'string'}` + end,
			`{'type':'integer','x-mcp-header':'A','title':'Two.'}` + end,
			"input-narrowed /properties/a/anyOf {'a':''}; header-bound /properties/a/anyOf/1/x-mcp-header; metadata-changed /properties/a/anyOf",
		},
	})
}
