package channel

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// An Alert says that a server's state changed. Receivers parse its JSON and
// state files hold it, so its members must stay as they are. A new member must be
// left out where it is empty, or the checksums of earlier state files would fail.
type Alert struct {
	Event  string    `json:"event"`
	Server string    `json:"server"`
	Time   time.Time `json:"time"`
	// State is the same whenever the same things are wrong, so that a receiver can drop repeats.
	State    string          `json:"state"`
	Summary  string          `json:"summary"`
	Next     string          `json:"next,omitempty"`
	Text     string          `json:"text,omitempty"`
	Findings json.RawMessage `json:"findings"`
	// Omitted counts the findings that the alert has no room for.
	Omitted int `json:"omitted,omitempty"`
	// Refused counts the alerts on this server that the receiver has refused since the last one it took.
	Refused int `json:"refused,omitempty"`
	// Release is set if the server's publisher has signed all that the server now offers.
	Release *Release `json:"release,omitempty"`
}

// A Release is a publisher's signed release.
type Release struct {
	Version string `json:"version"`
	Signer  string `json:"signer"`
}

// CountFindings returns how many findings the alert holds.
func (a Alert) CountFindings() int {
	return len(a.findings())
}

func (a Alert) findings() []json.RawMessage {
	var findings []json.RawMessage
	_ = json.Unmarshal(a.Findings, &findings) // ssx wrote them, and a checksum covers them on disk.
	return findings
}

// Within returns as much of the alert as fits in size bytes, as a receiver gets
// it. It keeps the worst findings. A size of 0 is no limit.
func (a Alert) Within(size int) Alert {
	if size == 0 || encodedSize(a) <= size {
		return a
	}
	a.Server = clip(a.Server)
	a.Next = clip(a.Next)
	if a.Release != nil {
		a.Release = &Release{Version: clip(a.Release.Version), Signer: clip(a.Release.Signer)}
	}
	a.Text = firstLines(a.Text, size/4)
	if encodedSize(a) <= size {
		return a
	}
	findings := worstFirst(a.findings())
	for i, f := range findings {
		// One huge finding must not crowd out the others.
		if encodedSize(f) > size/8 {
			findings[i] = brief(f)
		}
	}
	fitting := sort.Search(len(findings), func(last int) bool {
		return encodedSize(a.withFirst(last+1, findings)) > size
	})
	return a.withFirst(fitting, findings)
}

// withFirst returns the alert with the first n findings, and counts the others as omitted.
func (a Alert) withFirst(n int, findings []json.RawMessage) Alert {
	a.Findings = json.RawMessage(safetext.Compact(findings[:n]))
	a.Omitted += len(findings) - n
	return a
}

// encodedSize includes the escapes and the indentation, which can multiply a value's size.
func encodedSize(value any) int {
	return len(safetext.Document(value))
}

// firstLines returns the lines of a report that fit in about size bytes, and says if those are not all.
func firstLines(text string, size int) string {
	longestLine := size / 8
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if len(line) > longestLine {
			line = clip(strings.TrimSuffix(line, "\n")) + "\n"
		}
		size -= encodedSize(line)
		if size < 0 {
			return kept.String() + "… The alert has no room for the rest of this report.\n"
		}
		kept.WriteString(line)
	}
	return kept.String()
}

// worstFirst sorts findings by class, with those that fail before those that pass.
func worstFirst(findings []json.RawMessage) []json.RawMessage {
	classes := finding.Classes()
	ranks := map[string]int{}
	for _, raw := range findings {
		var f struct {
			Class finding.Class `json:"class"`
			Fails bool          `json:"fails"`
		}
		_ = json.Unmarshal(raw, &f)
		rank := slices.Index(classes, f.Class)
		if !f.Fails {
			rank += len(classes)
		}
		ranks[string(raw)] = rank
	}
	slices.SortStableFunc(findings, func(a, b json.RawMessage) int {
		return cmp.Compare(ranks[string(a)], ranks[string(b)])
	})
	return findings
}

// brief returns a finding without its values, and with only the start of its texts.
func brief(raw json.RawMessage) json.RawMessage {
	var members map[string]any
	_ = json.Unmarshal(raw, &members)
	delete(members, "before")
	delete(members, "after")
	delete(members, "witness")
	for name, value := range members {
		if text, ok := value.(string); ok {
			members[name] = clip(text)
		}
	}
	return json.RawMessage(safetext.Compact(members))
}

// clip keeps so few characters that all of an alert's short texts fit, even as escapes.
func clip(text string) string {
	start := fmt.Sprintf("%.400s", text)
	if start == text {
		return text
	}
	return start + "…"
}
