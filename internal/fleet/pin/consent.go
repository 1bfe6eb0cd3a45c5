package pin

import (
	"fmt"

	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// The ways in which consent can be missing.
const (
	ErrDeclined    = review.Refusal("it is not pinned")
	ErrNobodyToAsk = review.Refusal("it is not pinned, because there is no terminal to ask on")
)

// A Console is how a run talks with the user.
type Console struct {
	// Show writes what the user is to consent to. The text is escaped, and laid out in Style.
	Show  func(text string) error
	Style report.Style
	// Ask puts a question, and reports whether the answer is yes. It is nil if there is no terminal.
	Ask func(question string) bool
	// Note writes findings to the log. The result may be nil.
	Note func(*review.Result)
	Say  func(message string)
	// Failed is told why a server was not pinned.
	Failed func(server string, err error)
}

// canAsk reports whether a person is there to answer.
func (r *Run) canAsk() bool {
	return !r.options.Yes && r.options.Console.Ask != nil
}

// agree gets the user's agreement, whether it was given beforehand or is given now.
func (r *Run) agree(question string) error {
	switch {
	case r.options.Yes:
		return nil
	case !r.canAsk():
		return ErrNobodyToAsk
	case !r.options.Console.Ask(question):
		return ErrDeclined
	}
	return nil
}

// say writes a line to the log. Its arguments may hold a server's text.
func (r *Run) say(format string, args ...any) {
	r.options.Console.Say(safetext.Line(fmt.Sprintf(format, args...)))
}

func (r *Run) consentToLaunch(d *draft) error {
	server := d.server
	text := safetext.Line(fmt.Sprintf("%s (%s) has a launch that is not pinned yet. It", server.Name, server.Place)) + "\n"
	// Without a person at a prompt the output goes to a log, where a URL's path must not stand.
	withPaths := r.canAsk()
	for _, line := range server.Describe(withPaths) {
		text += "  " + safetext.Line(line) + "\n"
	}
	if change := d.launchChange(); change != "" {
		text += safetext.Line(change) + "\n"
	}
	if err := r.options.Console.Show(safetext.Defuse(text)); err != nil {
		return err
	}
	return r.agree("Run " + server.Name + "?")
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
