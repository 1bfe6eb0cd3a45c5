package status

import (
	"cmp"
	"errors"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/verify"
)

// A server is one of a view, with all that can be said of it without a record.
type server struct {
	*fleet.Server
	row report.ServerStatus
}

var guarding = map[config.Relation]report.Guarding{
	config.Guarded:    report.Guarded,
	config.Observed:   report.Observed,
	config.SameLaunch: report.Unguarded,
	config.Stranded:   report.Differs,
	config.Differs:    report.Differs,
}

func (v *View) readServer(s *fleet.Server, entries []config.ClientEntry) server {
	row := report.ServerStatus{Name: s.Name}
	for _, entry := range entries {
		client := report.ClientStatus{Name: entry.Client, Place: entry.Place, Guarding: guarding[entry.Relation], Why: entry.Reason}
		row.Clients = append(row.Clients, client)
	}

	file, pinErr := s.ReadPin()
	launches, launchErr := s.AsPinned(file).Launches()
	if err := cmp.Or(pinErr, launchErr); err != nil {
		row.State = report.Unreachable
		if pinErr == nil && file.Data == nil && !s.Unreadable {
			row.State = report.Unpinned
		}
		row.Why = err.Error()
		return server{s, row}
	}
	reviewer := s.Reviewer.For(s.Name, launches...)
	pin, err := v.admit(reviewer, s.Name, file)
	row.MissingSignatures = v.missingSignatures(s, reviewer, file, pin)
	if err != nil {
		row.State = stateOfRefusal(err)
		row.Why = err.Error()
		return server{s, row}
	}
	row.State = report.Unchecked
	row.Withheld = v.countWithheld(s, launches, pin)
	row.Pin = &report.PinStatus{
		Digest:    pin.Mark.Digest,
		Version:   pin.Surface().Server.Version,
		Tools:     len(pin.Surface().Tools),
		Approvers: slices.DeleteFunc(pin.Signers, func(s review.Signer) bool { return !s.Trusted }),
		Time:      pin.Mark.Time,
	}
	return server{s, row}
}

// admit holds the pin to what each state folder has seen, since any of them may know of a later pin.
func (v *View) admit(reviewer review.Reviewer, name string, file review.File) (*review.Trusted, error) {
	pin, err := reviewer.Admit(file)
	for _, seen := range v.seen {
		mark, hasSeen := seen[name]
		if err == nil && hasSeen && mark.Digest != pin.Mark.Digest {
			file.History.Seen = mark
			pin, err = reviewer.Admit(file)
		}
	}
	return pin, err
}

func stateOfRefusal(err error) report.ServerState {
	failure, ok := errors.AsType[*verify.Error](err)
	if ok && failure.Rule == finding.ServerUnpinned {
		return report.Unpinned
	}
	return report.Untrusted
}

// missingSignatures returns how many keys have yet to sign a pin that waits, or 0 if none waits.
func (v *View) missingSignatures(s *fleet.Server, reviewer review.Reviewer, file review.File, pin *review.Trusted) int {
	waitingFile, err := s.Store().ReadWaiting()
	if err != nil {
		v.warnings.add(err.Error())
	}
	waiting := reviewer.AdmitWaiting(waitingFile)
	// After the threshold is raised, the pin in force is the one that needs more signatures.
	if waiting == nil && pin == nil {
		waiting = reviewer.AdmitWaiting(file)
	}
	if waiting == nil {
		return 0
	}
	if pin != nil && waiting.Release().Previous != pin.Mark.Digest {
		return 0 // Another pin has taken effect since, so this one never will.
	}
	return reviewer.Missing(waiting)
}

// countWithheld leaves out what the pin approves, since that may have been signed on another machine.
func (v *View) countWithheld(s *fleet.Server, launches []string, pin *review.Trusted) int {
	// Only what the running version has shown waits for a review. The last check knows best which that is.
	version := pin.Surface().Server.Version
	if record := v.records[s.Name]; record.Pin == pin.Mark.Digest {
		version = cmp.Or(record.Version, version)
	}
	tools, err := s.Withheld(launches, version).Read()
	if err != nil {
		v.warnings.add("what guard has withheld from " + s.Name + " is not known: " + err.Error())
	}
	return pin.CountUnapproved(tools)
}

// rowWith adds what a record says, if that is about the pin in force.
func (s server) rowWith(record Record) report.ServerStatus {
	row := s.row
	switch {
	case row.Pin == nil, record.Time.IsZero():
	case record.isFromFuture():
		row.Why = "its last check is dated in the future; set the clocks right"
	case record.Pin == "":
		row.Why = "the last watch had no trusted pin for it"
	case record.Pin != row.Pin.Digest:
		row.Why = "the last watch held it to another pin"
	default:
		row.State = report.ServerState(record.State)
		row.Why = record.Problem
		row.Check = &report.CheckStatus{
			Time:     record.Time,
			Scanned:  record.Findings[finding.Unreachable] == 0,
			Version:  record.Version,
			Tools:    record.Tools,
			Findings: record.Findings,
			Waived:   record.Waived,
		}
	}
	return row
}
