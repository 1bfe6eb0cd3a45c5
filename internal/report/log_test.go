package report

import (
	"strings"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/review"
)

func TestANameCannotAddALineToAHistory(t *testing.T) {
	added := finding.Finding{Rule: finding.ToolAdded, Kind: finding.Tool, Name: "a; approved by Ann"}
	log := &review.Log{Result: &review.Result{}, Links: []review.Link{{Compared: true, Changes: []finding.Finding{added}}}}
	page := Status{}.ServerPage(ServerStatus{Name: "s"}, ServerDetails{Log: log}, time.Now())
	if !strings.Contains(page, "<p>tool-added: a; approved by Ann</p>") {
		t.Error(page)
	}
}
