package report

import (
	"encoding/xml"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

type junitNote struct {
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type junitCase struct {
	Class   string     `xml:"classname,attr"`
	Name    string     `xml:"name,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
	Output  string     `xml:"system-out,omitempty"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

func junit(r result, style Style) string {
	suite := junitSuite{Name: style.Title + ": " + safetext.Line(r.title()), Skipped: len(r.Waived)}
	for _, s := range r.Subjects {
		if standing := r.standing(s); standing != "" || len(r.Findings) == 0 || r.PerServer && s.Standing == review.Verified {
			suite.Cases = append(suite.Cases, junitCase{Class: safetext.Line(s.Name), Name: "manifest", Output: safetext.Line(standing)})
		}
	}
	for i, f := range append(worstFirst(r.Findings), r.Waived...) {
		p := printer{style: Style{Full: style.Full}}
		p.group(group{f}, string(f.Rule.Class()), normal)
		c := junitCase{Class: safetext.Line(subjectName(f)), Name: safetext.Line(strings.TrimSpace(string(f.Rule) + " " + f.Path))}
		note := &junitNote{string(f.Rule.Class()), safetext.Line(f.Message), strings.TrimSpace(p.String())}
		switch {
		case i >= len(r.Findings):
			c.Skipped = &junitNote{Message: "waived: " + note.Message}
		case f.Rule.Class() == finding.Unreachable:
			c.Error = note
			suite.Errors++
		case f.Fails:
			c.Failure = note
			suite.Failures++
		default:
			c.Output = note.Text
		}
		suite.Cases = append(suite.Cases, c)
	}
	suite.Tests = len(suite.Cases)
	out, _ := xml.MarshalIndent(struct { // strings and counts always encode
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	return xml.Header + string(out) + "\n"
}
