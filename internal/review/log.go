package review

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

// A Log is the chain of a server's pins.
type Log struct {
	// Links are newest first. They end where the chain begins, or where it is broken.
	Links []Link
	// Result has a finding for each thing that is wrong with the chain.
	Result *Result
}

// A Link is one pin in a chain.
type Link struct {
	File    string
	Digest  string
	Signers []Signer
	Reason  string
	Version string
	Tools   int
	// Time is when it was made, and ExpiresAt is zero for never.
	Time, ExpiresAt time.Time
	// From is the publisher's release that this very pin was made from, or nil.
	From *manifest.Origin

	// IsFirst is set if no pin came before it. Compared is set if the one before it could be read.
	IsFirst, Compared bool
	NewLaunch         bool
	// Changes are those since the pin before it, without their values.
	Changes []finding.Finding
}

// Log verifies the chain of the member's pins, from the current one back to the first.
func (m Member) Log() (*Log, error) {
	if m.Problem != nil {
		return nil, m.Problem
	}
	log := &Log{Result: &Result{}}
	// A pin that has expired is still a true record.
	_, err := m.Admit()
	if failure, ok := errors.AsType[*verify.Error](err); ok && failure.Rule != finding.ManifestExpired {
		m.addTo(log, m.Pin, failure.Rule, failure.Message)
	}
	r := m.Reviewer
	pin := r.readPredecessor(m.Name, m.Pin)
	if pin == nil {
		return log, nil
	}
	link := linkOf(pin, r.signersOverTime(pin.Manifest))
	for !link.IsFirst {
		earlier, signers := m.readLink(log, pin)
		if earlier == nil {
			break
		}
		link.compare(earlier, pin)
		log.Links = append(log.Links, link)
		pin = earlier
		link = linkOf(pin, signers)
	}
	log.Links = append(log.Links, link)
	return log, nil
}

func (m Member) addTo(log *Log, file File, rule finding.Rule, message string) {
	log.Result.Subjects = append(log.Result.Subjects, Subject{File: File{Name: file.Name}, Standing: Rejected})
	m.Reviewer.Gate.add(log.Result, file.Name, m.Name, []finding.Finding{{Rule: rule, Message: message}})
}

// readLink returns the pin before another, and who signed it. It returns nil where the chain is broken.
func (m Member) readLink(log *Log, later *Predecessor) (*Predecessor, []Signer) {
	wanted := later.Release()
	file := m.Pin.History.Replaced(wanted.Previous)
	follows := "the pin of " + later.Mark.Time.Format(time.RFC3339) + " follows it"
	if file.Data == nil {
		m.addTo(log, file, finding.HistoryBroken, "it is missing or unreadable, and "+follows+"; restore it")
		return nil, nil
	}
	pin := m.Reviewer.readPredecessor(m.Name, file)
	if pin == nil || pin.Mark.Digest != wanted.Previous {
		m.addTo(log, file, finding.HistoryBroken, "it has been altered or replaced since "+follows+"; restore it")
		return nil, nil
	}

	// A digest does not cover signatures, so the later pin also says whose they were.
	signers := m.Reviewer.signersOverTime(pin.Manifest)
	for _, key := range wanted.PreviousSigners {
		i := slices.IndexFunc(signers, func(s Signer) bool { return s.Key.Equal(key) })
		if i < 0 {
			m.addTo(log, file, finding.HistoryBroken, "it has lost the signature by "+keys.Fingerprint(key)+"; restore it")
			continue
		}
		signers[i].Trusted = !m.Reviewer.Trust.Revokes(key)
	}
	m.checkLinkSigners(log, file, signers)
	return pin, signers
}

func (m Member) checkLinkSigners(log *Log, file File, signers []Signer) {
	if slices.ContainsFunc(signers, func(s Signer) bool { return s.Trusted }) {
		return
	}
	key := signers[0].Key
	if m.Reviewer.Trust.Revokes(key) {
		m.addTo(log, file, finding.SignerRevoked, fmt.Sprintf("it is signed by %s, which is revoked", keys.Fingerprint(key)))
		return
	}
	m.addTo(log, file, finding.SignerUntrusted, fmt.Sprintf(
		"it is signed by %s, which is not trusted; if that is a retired key of yours, list it with valid-before",
		keys.Fingerprint(key)))
}

func linkOf(pin *Predecessor, signers []Signer) Link {
	release := pin.Release()
	return Link{
		File:      pin.File.Name,
		Digest:    pin.Mark.Digest,
		Signers:   signers,
		Reason:    release.Reason,
		Version:   pin.Surface().Server.Version,
		Tools:     len(pin.Surface().Tools),
		Time:      pin.Mark.Time,
		ExpiresAt: release.ExpiresAt,
		From:      release.From,
		IsFirst:   release.Previous == "",
	}
}

// compare fills in what the link's pin changed.
func (l *Link) compare(earlier, pin *Predecessor) {
	l.Compared = true
	l.NewLaunch = earlier.Release().Launch != pin.Release().Launch
	if sameRelease(earlier.origin(), l.From) {
		l.From = nil // The record was only carried over.
	}
	changes := Differences(expectedFor(earlier.Manifest, earlier.Surface(), pin.Surface()), pin.Surface())
	changes = append(changes, newForms(earlier.Surface(), earlier.Manifest, pin.Manifest)...)
	changes = append(changes, storedPolicy(pin).Since(storedPolicy(earlier), pin.Surface(), formerNames(changes))...)
	for _, f := range changes {
		l.Changes = append(l.Changes, finding.Finding{Rule: f.Rule, Kind: f.Kind, Name: f.Name})
	}
}

func storedPolicy(pin *Predecessor) policy.Policy {
	return policy.Stored(pin.Manifest, pin.File.Name, pin.File.Data)
}

// At narrows the log to the link that was in force at a moment, if there was one.
func (l *Log) At(moment time.Time) {
	i := slices.IndexFunc(l.Links, func(link Link) bool { return !link.Time.After(moment) })
	if i < 0 || !l.Links[i].ExpiresAt.IsZero() && !moment.Before(l.Links[i].ExpiresAt) {
		l.Links = nil
		return
	}
	l.Links = l.Links[i : i+1]
}
