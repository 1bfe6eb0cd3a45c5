package pin

import (
	"fmt"

	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/manifest"
)

// The ways in which consent can be missing.
const (
	ErrDeclined    = review.Refusal("it is not pinned")
	ErrNobodyToAsk = review.Refusal("it is not pinned, because there is no terminal to ask on")
	ErrHiddenText  = review.Refusal("it is not pinned, because new hidden text is signed only " +
		"by an answer at the prompt, or under a waiver")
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

// signWithConsent shows what would be signed, and signs it with the consent that review calls for.
func (r *Run) signWithConsent(d *draft, surface *manifest.Surface) error {
	verdict, err := r.decide(d, surface)
	if err != nil {
		return err
	}
	if verdict.Unchanged {
		r.say("%s is unchanged.", d.server.Name)
		return nil
	}
	r.options.Console.Note(verdict.ReleaseMismatch)
	r.options.Console.Note(verdict.PolicyFindings)
	if verdict.Refusal != nil {
		return verdict.Refusal
	}
	if err := r.consentToSurface(d, surface, verdict); err != nil {
		return err
	}
	return r.write(d, surface, verdict.Policy)
}

// decide gets review's verdict. If a release's policy is weaker, a person may choose to take it.
func (r *Run) decide(d *draft, surface *manifest.Surface) (review.Verdict, error) {
	proposal := review.Proposal{
		Name:      d.server.Name,
		Surface:   surface,
		Stored:    d.pinned.Policy(),
		Pinned:    d.pinnedDefinitions(),
		NewLaunch: d.hasNewLaunch(),
		Release:   r.release,
	}
	verdict := d.server.Reviewer.MaySign(proposal)
	if verdict.WeakerPolicy == nil {
		return verdict, nil
	}
	if err := r.options.Console.Show("\n" + r.render(verdict.WeakerPolicy) + "\n"); err != nil {
		return review.Verdict{}, err
	}
	if r.canAsk() && r.options.Console.Ask("Take this weaker policy for "+d.server.Name+"?") {
		proposal.TakeWeakerPolicy = true
		return d.server.Reviewer.MaySign(proposal), nil
	}
	r.say("%s keeps its pinned policy. A weaker one is taken only by an answer at the prompt.", d.server.Name)
	return verdict, nil
}

func (r *Run) consentToSurface(d *draft, surface *manifest.Surface, verdict review.Verdict) error {
	if verdict.Consent == review.NeedsNone {
		r.options.Console.Note(verdict.Changes)
		r.options.Console.Note(verdict.CheckFindings)
		return nil
	}
	if err := r.options.Console.Show(r.describe(surface, verdict)); err != nil {
		return err
	}
	if verdict.Consent == review.NeedsYes {
		return r.agree("Sign " + d.server.Name + "?")
	}
	if !r.canAsk() {
		return ErrHiddenText
	}
	return r.agree("Sign " + d.server.Name + ", with its new hidden text?")
}

// describe lays out what a person is asked to sign: the changes, or the first time the whole surface.
func (r *Run) describe(surface *manifest.Surface, verdict review.Verdict) string {
	text := "\n"
	if verdict.Changes == nil {
		text += report.Surface(surface, nil, r.options.Console.Style) + "\n"
	} else {
		text += r.render(verdict.Changes) + "\n"
	}
	if !verdict.CheckFindings.IsEmpty() {
		text += r.render(verdict.CheckFindings) + "\n"
	}
	if verdict.OutOfScope != nil {
		text += safetext.Defuse(safetext.Line(verdict.OutOfScope.Error())) + ".\n"
	}
	return text
}

func (r *Run) render(result *review.Result) string {
	return report.Text.Render(result, r.options.Console.Style)
}
