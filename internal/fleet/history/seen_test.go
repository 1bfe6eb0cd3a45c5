package history

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/internal/review"
)

func TestRunsThatShareAStateKeepTheNewestPin(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state", "seen")
	first, second := Seen{}, Seen{}
	for _, step := range []struct {
		run        Seen
		sees, want string
	}{
		{run: first, sees: "2025-01-01", want: "2025-01-01"},
		{run: second, sees: "2025-03-01", want: "2025-03-01"},
		{run: first, sees: "2025-02-01", want: "2025-03-01"},
		{run: first, sees: "2025-04-01", want: "2025-04-01"},
	} {
		day, _ := time.Parse(time.DateOnly, step.sees)
		if err := step.run.Remember(path, Seen{"notes": review.Mark{Digest: step.sees, Time: day}}); err != nil {
			t.Fatal(err)
		}
		saved, err := ReadSeen(path)
		if err != nil || saved["notes"].Digest != step.want {
			t.Errorf("after the pin of %s, the state has %v, %v", step.sees, saved, err)
		}
	}
}
