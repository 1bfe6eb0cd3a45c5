package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/keys"
)

// A Status says how each server of a project stands.
type Status struct {
	// Servers are sorted worst first.
	Servers []ServerStatus
	// Warnings are about the project as a whole.
	Warnings []string
}

// A ServerState is a [review.State], or says why a server has none.
type ServerState string

// The states of a server.
const (
	Untrusted               = ServerState(review.Untrusted)
	Drift                   = ServerState(review.Drift)
	Unpinned    ServerState = "unpinned"
	Unreachable             = ServerState(review.Unreachable)
	Unchecked   ServerState = "unchecked"
	Clean                   = ServerState(review.Clean)
)

// ServerStates are all the states, worst first.
var ServerStates = []ServerState{Untrusted, Drift, Unpinned, Unreachable, Unchecked, Clean}

// A ServerStatus is one row of a status. Its texts are not escaped.
type ServerStatus struct {
	Name  string
	State ServerState
	// Why explains the state, where the findings of a check do not.
	Why string
	// Pin is nil unless a pin is trusted for the server's launch.
	Pin *PinStatus
	// Check is nil unless the last check was against that pin.
	Check *CheckStatus
	// MissingSignatures is how many keys have yet to sign a pin that waits.
	MissingSignatures int
	// Withheld is how many tools guard has kept for a review, which the pin does not approve yet.
	Withheld int
	Clients  []ClientStatus
}

// A PinStatus is what was approved, by whom and when.
type PinStatus struct {
	Digest    string
	Version   string
	Tools     int
	Approvers []review.Signer
	Time      time.Time
}

// A CheckStatus is what watch found. It has a version and tools only if the server was scanned.
type CheckStatus struct {
	Time     time.Time
	Scanned  bool
	Version  string
	Tools    int
	Findings map[finding.Class]int
	Waived   int
}

// Guarding says what stands between a client and a server.
type Guarding string

// The ways in which a client may run a server.
const (
	Guarded   Guarding = "guarded"   // Guard holds the server to its pin.
	Observed  Guarding = "observed"  // Guard refuses nothing.
	Unguarded Guarding = "unguarded" // The client runs the server itself.
	Differs   Guarding = "differs"   // The client runs something else, or a guard with other settings.
)

// A ClientStatus is a server's entry in the config of one client.
type ClientStatus struct {
	Name     string
	Place    string
	Guarding Guarding
	// Why is set for an entry that differs.
	Why string
}

// isExposed reports whether any client gets at the server without guard.
func (s ServerStatus) isExposed() bool {
	return slices.ContainsFunc(s.Clients, func(c ClientStatus) bool { return c.Guarding != Guarded })
}

// isGuarded is false of a server that has no client, since nothing is known of how that is run.
func (s ServerStatus) isGuarded() bool {
	return len(s.Clients) > 0 && !s.isExposed()
}

// version gives the pin's, and after it that of the last check if that is another.
func (s ServerStatus) version() string {
	if s.Pin == nil {
		return ""
	}
	const most = 24
	pinned := clip(s.Pin.Version, most)
	if s.Check == nil || !s.Check.Scanned || clip(s.Check.Version, maxNameLength) == clip(s.Pin.Version, maxNameLength) {
		return pinned
	}
	return cmp.Or(pinned, "none") + " → " + cmp.Or(clip(s.Check.Version, most), "none")
}

// tools counts those of the pin, and after them those of the last check if that found more or fewer.
func (s ServerStatus) tools() string {
	if s.Pin == nil {
		return ""
	}
	if s.Check == nil || !s.Check.Scanned || s.Check.Tools == s.Pin.Tools {
		return fmt.Sprint(s.Pin.Tools)
	}
	return fmt.Sprintf("%d → %d", s.Pin.Tools, s.Check.Tools)
}

func (s ServerStatus) checked() string {
	if s.Check == nil {
		return ""
	}
	return toTheMinute(s.Check.Time)
}

func toTheMinute(moment time.Time) string { return moment.UTC().Format("2006-01-02 15:04") }

// approved names each key by its comment in the trust list, or else by the start of its fingerprint.
func (s ServerStatus) approved() string {
	if s.Pin == nil {
		return ""
	}
	var names []string
	for _, signer := range s.Pin.Approvers {
		names = append(names, cmp.Or(clip(signer.Name, 40), clip(keys.Fingerprint(signer.Key), 19)))
	}
	return s.Pin.Time.Format(time.DateOnly) + " by " + strings.Join(names, " and ")
}

// notes say what the columns of a row do not.
func (s ServerStatus) notes() []string {
	var notes []string
	if s.Why != "" {
		notes = append(notes, s.Why)
	}
	for _, client := range s.Clients {
		if client.Why != "" {
			notes = append(notes, "the entry at "+client.Place+" differs: "+client.Why)
		}
	}
	if found := s.found(); found != "" {
		notes = append(notes, found)
	}
	if s.MissingSignatures > 0 {
		notes = append(notes, "a pin waits for "+plural(s.MissingSignatures, "more signature"))
	}
	if s.Withheld > 0 {
		notes = append(notes, "guard has withheld "+plural(s.Withheld, "tool")+"; review that with ssx pin "+safetext.ShellWord(s.Name))
	}
	return notes
}

// found counts the findings of the last check. A clean server may have some too, which did not fail.
func (s ServerStatus) found() string {
	if s.Check == nil || s.State == Unreachable {
		return ""
	}
	var counts []string
	for _, class := range finding.Classes() {
		if n := s.Check.Findings[class]; n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, class))
		}
	}
	if s.Check.Waived > 0 {
		counts = append(counts, fmt.Sprintf("%d waived", s.Check.Waived))
	}
	if s.State == Clean {
		return phrase("findings that do not fail: ", strings.Join(counts, ", "), "")
	}
	return phrase("findings: ", strings.Join(counts, ", "), "")
}

func (s Status) count(matches func(ServerStatus) bool) int {
	n := 0
	for _, server := range s.Servers {
		if matches(server) {
			n++
		}
	}
	return n
}

func (s Status) countIn(state ServerState) int {
	return s.count(func(server ServerStatus) bool { return server.State == state })
}
