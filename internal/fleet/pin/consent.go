package pin

import (
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// The ways in which consent can be missing.
const (
	ErrDeclined    = review.Refusal("nothing new is pinned")
	ErrNobodyToAsk = review.Refusal("it is not pinned, because there is no terminal to ask on")
)

// A Console is how a run talks with the user.
type Console struct {
	// Show writes what the user is to consent to. The text is escaped, and laid out in Style.
	Show  func(text string) error
	Style report.Style
	// Page is Show for a text that may be long, where a person is there to read it.
	Page func(text string) error
	// Ask puts a question. It is nil if there is no terminal.
	Ask func(question string, mayBeAll bool) Answer
	// Note writes findings to the log. The result may be nil.
	Note func(*review.Result)
	Say  func(message string)
	// Failed is told why a server was not pinned.
	Failed func(server string, err error)
	// Remark is told what was left out of a pin.
	Remark func(server string, err error)
}

// say writes a line to the log. Its arguments may hold a server's text.
func (r *Run) say(format string, args ...any) {
	r.options.Console.Say(safetext.Line(fmt.Sprintf(format, args...)))
}

// consentToLaunches asks once for each launch that is not pinned, however many servers share it.
func (r *Run) consentToLaunches() {
	unpinned := slices.DeleteFunc(slices.Clone(r.drafts), func(d *draft) bool { return d.err != nil || !d.hasNewLaunch() })
	sameLaunch := func(d *draft) string { return d.launches[0] + r.describeLaunch(d) }
	for _, group := range groupBy(unpinned, sameLaunch) {
		err := r.consentToLaunch(group)
		for _, d := range group {
			d.err = err
		}
	}
}

func (r *Run) consentToLaunch(group []*draft) error {
	var entries []string
	for _, d := range group {
		entries = append(entries, fmt.Sprintf("%s (%s)", d.server.Name, d.server.Place))
	}
	heading := entries[0] + " has a launch that is not pinned yet. It"
	if len(group) > 1 {
		heading = joinWithAnd(entries) + " share a launch that is not pinned yet. It"
	}
	text := safetext.Line(heading) + "\n" + r.describeLaunch(group[0])
	if err := r.options.Console.Show(safetext.Defuse(text)); err != nil {
		return err
	}
	return r.agree(question{text: "Run " + namesOf(group) + "?", kind: aboutLaunch})
}

// describeLaunch returns escaped lines that continue the word "It".
func (r *Run) describeLaunch(d *draft) string {
	// Without a person at a prompt the output goes to a log, where a URL's path must not stand.
	withPaths := r.canAsk()
	text := ""
	for _, line := range d.server.Describe(withPaths) {
		text += "  " + safetext.Line(line) + "\n"
	}
	if change := d.launchChange(); change != "" {
		text += safetext.Line(change) + "\n"
	}
	return text
}

// launchChange says what can be told of how the launch differs from the pinned one, if there is one.
func (d *draft) launchChange() string {
	if d.pinned == nil || d.pinned.Release().Launch == "" {
		return ""
	}
	if difference := d.server.DifferenceFrom(d.pinned.Release().Launch); difference != "" {
		return "Since it was pinned, " + difference + "."
	}
	if origin := d.pinned.Surface().Server.URL; origin != "" {
		return "The pinned launch connected to " + origin + ". The rest of it is kept only as a digest."
	}
	return "The pinned launch was another command. It is kept only as a digest, so the difference cannot be shown."
}
