package channel

import (
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

func TestAnyAlertIsCutToFit(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		pieces := []string{"a", "é", "\U000e0041", "##[", "\n", `"`, "&"}
		return strings.Repeat(pieces[r.IntN(len(pieces))], []int{1, 300, 20_000}[r.IntN(3)])
	}
	deep := json.RawMessage(strings.Repeat("[", 190) + strings.Repeat("0,", 300) + "0" + strings.Repeat("]", 190))
	for range 10 {
		var findings []finding.Finding
		for range r.IntN(5) {
			findings = append(findings, finding.Finding{Rule: finding.DescriptionChanged, Message: text(), After: deep})
		}
		worst := finding.Finding{
			Rule: finding.ToolRemoved, Fails: true, Kind: finding.Tool,
			Server: text(), File: text(), Name: text(), Path: text(), Message: text(),
		}
		findings = append(findings, worst)
		whole := Alert{Server: text(), Next: text(), Text: text(), Findings: json.RawMessage(safetext.Compact(findings))}

		cut := whole.Within(maxBody)
		if size := encodedSize(cut); size > maxBody {
			t.Fatalf("it takes %d bytes", size)
		}
		if size := encodedSize(slackText(Delivery{Alert: cut})); size > maxBody {
			t.Fatalf("Slack's message takes %d bytes", size)
		}
		if cut.CountFindings()+cut.Omitted != len(findings) || !strings.Contains(string(cut.Findings), "tool-removed") {
			t.Fatalf("of %d findings it omits %d, and holds %.200s", len(findings), cut.Omitted, cut.Findings)
		}
	}
}

func TestRetryAfterIsRead(t *testing.T) {
	for _, c := range []struct {
		status int
		value  string
		want   time.Duration
	}{
		{status: 429, value: "7", want: 7 * time.Second},
		{status: 503, value: "0", want: time.Second},
		{status: 503, value: "Mon, 01 Jan 2001 00:02:00 GMT", want: 2 * time.Minute},
		{status: 503, value: "Sun, 31 Dec 2000 00:00:00 GMT", want: time.Second},
		{status: 429, value: "soon", want: time.Second},
		{status: 503, value: "-1", want: 0},
	} {
		header := http.Header{"Retry-After": {c.value}, "Date": {"Mon, 01 Jan 2001 00:00:00 GMT"}}
		if got := RetryAfter(newStatusError("", &http.Response{StatusCode: c.status, Header: header})); got != c.want {
			t.Errorf("%d with %q: got %v", c.status, c.value, got)
		}
	}
}
