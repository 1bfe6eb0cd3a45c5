package pin

import (
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/internal/safetext"
)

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
