// Package alert tells people when a server's state changes. Each channel gets
// one alert for each change. A failed delivery is retried on the next run.
package alert

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/fleet/channel"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// maxFindingsSize is about how many bytes of findings an alert holds at most.
// A kind of channel may allow less.
const maxFindingsSize = 1 << 20

// Advice is the caller's words for what the reader of an alert can do next.
// An alert leaves out advice whose words are empty.
type Advice struct {
	// Recheck is the command that checks servers once. A server's name may follow it.
	Recheck string
	// Report is for the report that an alert holds.
	Report report.Advice
}

// newAlert words the news that a server is in a state. All that an alert takes
// from a result, it takes here.
func newAlert(server, state string, r *review.Result, advice Advice) channel.Alert {
	text, findings := report.Excerpt(r, maxFindingsSize, report.Style{Advice: advice.Report})
	alert := channel.Alert{
		Server:   server,
		Time:     now(),
		State:    state,
		Findings: json.RawMessage(findings),
	}
	alert.Omitted = len(r.Findings) - alert.CountFindings()

	failing := failuresOf(r)
	if failing == (failures{}) {
		alert.Event = "recovered"
		alert.Summary = "matches its manifest again"
		return alert
	}
	alert.Event = string(failing.state())
	alert.Summary, alert.Next = failing.words(server, advice)
	alert.Summary += " (worst class: " + string(worstFailingClass(r)) + ")"
	alert.Text = text
	if release := failing.release; release != nil {
		alert.Release = &channel.Release{Version: release.Version, Signer: report.SignerLabel(release.Signer)}
	}
	return alert
}

func worstFailingClass(r *review.Result) finding.Class {
	fails := map[finding.Class]bool{}
	for _, f := range r.Findings {
		if f.Fails {
			fails[f.Rule.Class()] = true
		}
	}
	for _, class := range finding.Classes() {
		if fails[class] {
			return class
		}
	}
	return finding.Untrusted // That class fails whatever its findings say.
}

// now is the time as alerts give it, in UTC and whole seconds.
func now() time.Time {
	return time.Now().UTC().Truncate(time.Second)
}

// failures says which kinds of thing are wrong with a server.
type failures struct {
	untrusted     bool
	unreachable   bool
	changed       bool
	clientDiffers bool
	// unsigned is set if the server has a publisher, and the change is none of its newer releases.
	unsigned bool
	// release is set if the publisher has.
	release *review.SignedRelease
}

// failuresOf ignores findings that do not fail, since those raise no alert.
func failuresOf(r *review.Result) failures {
	var failing failures
	for _, f := range r.Findings {
		switch {
		case f.Rule.Class() == finding.Untrusted:
			failing.untrusted = true
		case !f.Fails:
			continue
		case f.Rule.Class() == finding.Unreachable:
			failing.unreachable = true
		case f.Rule == finding.ClientDiffers:
			failing.clientDiffers = true
		default:
			failing.changed = true
			failing.unsigned = failing.unsigned || f.Rule == finding.ReleaseUnsigned
		}
	}
	if failing.changed && len(r.Subjects) == 1 {
		failing.release = r.Subjects[0].Release
	}
	return failing
}

// state is what [review.Result.State] gives for a result that fails, without copying its findings.
func (f failures) state() review.State {
	switch {
	case f.untrusted:
		return review.Untrusted
	case f.changed, f.clientDiffers:
		return review.Drift
	}
	return review.Unreachable
}

// words returns what is wrong, to follow the server's name, and what to do about it.
func (f failures) words(server string, advice Advice) (summary, next string) {
	var problems, steps []string
	// A step for the server may end in a command, so the client's comes first.
	if f.clientDiffers {
		problems = append(problems, "is not what a client runs under that name")
		steps = append(steps, "Find out who changed the client's entry, and make it run the pinned server again.")
	}
	switch {
	case f.untrusted:
		problems = append(problems, "was not checked, because it has no trusted pin")
		steps = append(steps, "Find out who changed its launch or its manifest. If that is fine, run: ssx pin "+safetext.ShellWord(server))
	case f.release != nil:
		problems = append(problems, "now offers a release that its publisher has signed")
		steps = append(steps, "Approve the release with: ssx pin "+safetext.ShellWord(server))
	case f.changed:
		problem := "no longer offers what was pinned"
		if f.unsigned {
			problem += ", and no newer signed release accounts for the change"
		}
		problems = append(problems, problem)
		steps = append(steps, "Stop using it until someone has read the change. "+
			"If it is fine, accept it with: ssx pin "+safetext.ShellWord(server))
	case f.unreachable:
		problems = append(problems, "could not be scanned")
		steps = append(steps, recheckStep(server, advice))
	}
	return strings.Join(problems, ", and "), strings.Join(steps, " ")
}

func recheckStep(server string, advice Advice) string {
	if advice.Recheck == "" {
		return "Check the server and its credentials."
	}
	return "Check the server and its credentials, then run: " + advice.Recheck + " " + server
}
