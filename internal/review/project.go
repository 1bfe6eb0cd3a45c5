package review

import (
	"errors"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

// A Member is one server of a project, with its manifest as it was read.
type Member struct {
	Name     string
	Reviewer Reviewer
	// Pin has no data if there is no manifest. Problem says why it could not be read.
	Pin     File
	Problem error
}

// Admit returns the member's manifest, if that is trusted for its name. It does not look at the launch.
func (m Member) Admit() (*Trusted, error) {
	if m.Problem != nil {
		return nil, m.Problem
	}
	if m.Pin.Data == nil {
		message := "it is not pinned; review it with ssx pin " + safetext.ShellWord(m.Name)
		return nil, &verify.Error{Rule: finding.ServerUnpinned, Message: message}
	}
	return m.Reviewer.For(m.Name).Admit(m.Pin)
}

// CheckProject is [Reviewer.Check] for the pins of a project, with what shows only when they stand together.
// It reports only on the members whose names are wanted.
func CheckProject(members []Member, wanted map[string]bool) *Result {
	pins := map[string]*Trusted{}
	failures := map[string]error{}
	surfaces := map[string]*manifest.Surface{}
	for _, member := range members {
		pin, err := member.Admit()
		if err != nil {
			failures[member.Name] = err
			continue
		}
		pins[member.Name] = pin
		surfaces[member.Name] = pin.Surface()
	}
	across := check.Across(surfaces)

	var results []*Result
	for _, member := range members {
		if !wanted[member.Name] {
			continue
		}
		if err := failures[member.Name]; err != nil {
			results = append(results, member.failed(err))
			continue
		}
		results = append(results, member.check(pins[member.Name], across[member.Name]))
	}
	all := Merge(results)
	all.Compares = false
	return all
}

func (m Member) check(pin *Trusted, across []finding.Finding) *Result {
	r := m.Reviewer
	surface := pin.Surface()
	result := &Result{Subjects: []Subject{r.subjectOf(m.Pin, pin.Manifest, Verified)}}
	findings := slices.Concat(
		checkWithForms(surface, pin.Manifest, check.Surface),
		across,
		checkWithForms(surface, pin.Manifest, r.Policy.Or(pin.Policy()).Check),
	)
	r.Gate.add(result, m.Pin.Name, m.Name, findings)
	r.Gate.markTried(result, isForChecks)
	return result
}

// failed returns the result for a member whose manifest could not be read or was not trusted.
func (m Member) failed(err error) *Result {
	subject := Subject{File: m.Pin, Server: manifest.Server{Name: m.Name}}
	findings := unreachable(err)
	if failure, ok := errors.AsType[*verify.Error](err); ok {
		subject.Standing = Rejected
		findings = untrusted(failure)
	}
	result := &Result{Subjects: []Subject{subject}}
	m.Reviewer.Gate.add(result, m.Pin.Name, m.Name, findings)
	return result
}
