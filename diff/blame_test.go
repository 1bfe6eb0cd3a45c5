package diff

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ssx-mcp/ssx/finding"
)

func TestOneBreakAmongManyEdits(t *testing.T) {
	const frame = `{'tools':[{'name':'t','inputSchema':{'type':'object','properties':{%s,'%s':{'maximum':%d}}}}]}`
	for _, name := range []string{"a", "p150x", "z"} {
		before := surface(t, fmt.Sprintf(frame, list(300, `'p%03d':{'type':'string','maxLength':1%[1]d}`), name, 5))
		after := surface(t, fmt.Sprintf(frame, list(300, `'p%03d':{'type':'string','maxLength':2%[1]d}`), name, 4))
		findings := Surfaces(before, after)
		rest := slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool {
			return f.Rule == finding.InputCompatible
		})
		want := fmt.Sprintf("input-narrowed /%s/maximum {'%[1]s':5}", name)
		if got := spell(rest, "t/inputSchema/properties"); got != want || len(findings) != 301 {
			t.Errorf("%d findings, with %.300s", len(findings), got)
		}
	}
}
