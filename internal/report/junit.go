package report

import (
	"encoding/xml"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// A junitFile is the whole document.
type junitFile struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

// A junitSuite is one run of ssx.
type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

// A junitCase is a finding or a manifest. It passes if it has no outcome.
type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitOutcome `xml:"failure"`
	Error   *junitOutcome `xml:"error"`
	Skipped *junitOutcome `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

// A junitOutcome says why a case did not pass.
type junitOutcome struct {
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// junitReport makes a test case of each finding, so that a CI system lists them.
func junitReport(r result, style Style) string {
	suite := junitSuite{Name: phrase("", style.Title, ": ") + safetext.Line(r.title())}
	for _, s := range r.Subjects {
		standing := r.standing(s, style.Advice)
		// A suite with no cases would look like a run that did not happen.
		if standing != "" || len(r.Findings) == 0 || r.PerServer && s.Standing == review.Verified {
			suite.add(junitCase{Class: safetext.Line(s.Name), Name: "manifest", Output: safetext.Line(standing)})
		}
	}
	if note := r.limitNote(); note != "" {
		suite.add(junitCase{Class: "report", Name: "limit", Output: note})
	}
	for _, f := range r.findings {
		suite.add(findingCase(f, style))
	}
	for _, f := range r.waived {
		c := emptyCase(f)
		c.Skipped = &junitOutcome{Message: safetext.Line("waived: " + f.Message + phrase("; reason: ", r.whyWaived(f), ""))}
		suite.add(c)
	}
	// Strings and counts always encode.
	out, _ := xml.MarshalIndent(junitFile{Suite: suite}, "", "  ")
	return xml.Header + string(out) + "\n"
}

// add keeps the counts in step with the cases.
func (s *junitSuite) add(c junitCase) {
	s.Cases = append(s.Cases, c)
	s.Tests++
	switch {
	case c.Failure != nil:
		s.Failures++
	case c.Error != nil:
		s.Errors++
	case c.Skipped != nil:
		s.Skipped++
	}
}

// emptyCase names the case of a finding, and gives it no outcome.
func emptyCase(f *finding.Finding) junitCase {
	name := strings.TrimSpace(string(f.Rule) + " " + f.Path)
	return junitCase{Class: safetext.Line(subjectName(f)), Name: safetext.Line(name)}
}

// findingCase makes a server that could not be scanned an error and not a failure, as the exit status does.
func findingCase(f *finding.Finding, style Style) junitCase {
	class := f.Rule.Class()
	p := printer{style: Style{Full: style.Full, AllNewText: true, Advice: style.Advice}}
	p.printGroup(group{f}, normal.of(string(class)))
	text := strings.TrimSpace(p.String())
	outcome := &junitOutcome{Type: string(class), Message: safetext.Line(f.Message), Text: text}

	c := emptyCase(f)
	switch {
	case class == finding.Unreachable:
		c.Error = outcome
	case f.Fails:
		c.Failure = outcome
	default:
		c.Output = text
	}
	return c
}
