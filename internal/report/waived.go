package report

import (
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/review"
)

// waiversOf looks up the waiver of each finding. That must be done while they have their own names.
func waiversOf(r *review.Result, original, shown []*finding.Finding) map[*finding.Finding]review.Waiver {
	waivers := map[*finding.Finding]review.Waiver{}
	for i, f := range original {
		waivers[shown[i]] = r.WaiverOf(*f)
	}
	return waivers
}

// lastDay returns the last day on which a waiver holds. It is empty if the waiver has no end.
func lastDay(w review.Waiver) string {
	if w.Until.IsZero() {
		return ""
	}
	return w.Until.Add(-time.Nanosecond).Format(time.DateOnly)
}

// whyWaived gives the reason and the end of a finding's waiver. It is empty if that has neither.
func (r result) whyWaived(f *finding.Finding) string {
	w := r.waivers[f]
	return strings.TrimSpace(clip(w.Reason, maxInlineCharacters) + phrase(" (until ", lastDay(w), ")"))
}

// waiverNotes has a sentence for each reason, so that it shows even where the findings do not.
func (r result) waiverNotes() []string {
	var notes []string
	for _, g := range groupBy(r.waived, r.whyWaived) {
		if why := r.whyWaived(g[0]); why != "" {
			notes = append(notes, "Waived, "+plural(len(g), "finding")+" on "+g.who(whoWidth)+": "+why)
		}
	}
	return notes
}
