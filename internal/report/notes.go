package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/internal/review"
)

// notes are the sentences that follow the verdict. They may hold a server's text.
func (r result) notes(advice Advice) []string {
	var notes []string
	for _, s := range r.Subjects {
		if standing := r.standing(s, advice); standing != "" {
			notes = append(notes, standing)
		}
		if s.Release != nil {
			notes = append(notes, s.Server.Name+" now offers "+signedRelease(s.Release)+".")
		}
		if s.Withheld != nil {
			notes = append(notes, fmt.Sprintf("Guard withholds %s of the %d that %s offers.", plural(*s.Withheld, "tool"), s.Tools, s.Server.Name))
		}
	}
	if r.Source.InPackage {
		notes = append(notes, "Of "+r.Source.Name+", only the manifest was compared. Its server may offer something else.")
	}
	if r.SourceIsUnverified {
		notes = append(notes, "The source "+r.Source.Name+" is not signed by a key that you trust.")
	}
	if note := r.limitNote(); note != "" {
		notes = append(notes, note)
	}
	return notes
}

// standing says how far a subject can be relied on. It is empty where findings say that.
func (r result) standing(s review.Subject, advice Advice) string {
	switch {
	case s.Standing == review.NotJudged, s.Standing == review.Rejected, r.PerServer:
		return ""
	case s.Standing == review.Verified && r.aboutStanding():
		server := Describe(s.Server, s.Tools)
		day := s.ScannedAt.UTC().Format(time.DateOnly)
		return fmt.Sprintf("%s is verified: %s, scanned %s, signed by %s", s.Name, server, day, signers(s))
	case s.Standing == review.Verified:
		return fmt.Sprintf("The baseline %s is verified: signed by %s", s.Name, signers(s))
	case s.Standing == review.Unsigned:
		return fmt.Sprintf("The baseline %s was not verified: it is not signed.", s.Name)
	}
	howToRequire := phrase("; give ", advice.RequireTrust, " to require that")
	return fmt.Sprintf("The baseline %s was not verified%s.", s.Name, howToRequire)
}

// limitNote says what the report had no room for. It is empty if it shows everything.
func (r result) limitNote() string {
	var cuts []string
	if r.shortened > 0 {
		cuts = append(cuts, "shows "+plural(r.shortened, "finding")+" without values")
	}
	if r.omitted() > 0 {
		cuts = append(cuts, "leaves out "+plural(r.omitted(), "finding"))
	}
	if len(cuts) == 0 {
		return ""
	}
	return "This report has reached its size limit, so it " + strings.Join(cuts, " and ") +
		"; ssx diff shows all of one server."
}

// notesForPeople adds to the notes what a program finds in other members of its report.
func (r result) notesForPeople(advice Advice) []string {
	var notes []string
	if note := r.serversNote(); note != "" {
		notes = append(notes, note)
	}
	return slices.Concat(notes, r.notes(advice), r.waiverNotes())
}

// fewNotes returns at most limit of the notes for people. The one on the report's size is always among them.
func (r result) fewNotes(limit int, advice Advice) []string {
	notes := r.notesForPeople(advice)
	if len(notes) <= limit {
		return notes
	}
	few := slices.Clone(notes[:limit-2])
	if note := r.limitNote(); note != "" && !slices.Contains(few, note) {
		few = append(few, note)
	}
	return append(few, fmt.Sprintf("And %d more notes.", len(notes)-len(few)))
}

// serversNote names those of many servers that have findings or another version.
func (r result) serversNote() string {
	if !r.PerServer {
		return ""
	}
	findings := map[string]int{}
	for _, f := range r.Findings {
		findings[f.Server]++
	}
	var servers []string
	for _, s := range r.Subjects {
		text := s.Server.Name
		// A server that was not scanned has no version either, so a missing one says nothing.
		if s.ComparedVersion != "" {
			text += " " + versions(s)
		}
		if n := findings[s.Server.Name]; n > 0 {
			servers = append(servers, text+" has "+plural(n, "finding"))
		} else if s.ComparedVersion != "" && s.ComparedVersion != s.Server.Version {
			servers = append(servers, text+" has no findings")
		}
	}
	return phrase("By server: ", strings.Join(servers, "; "), ".")
}
