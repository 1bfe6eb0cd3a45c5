package pin

import (
	"fmt"

	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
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

func (r *Run) render(result *review.Result) string {
	return report.Text.Render(result, r.options.Console.Style)
}
