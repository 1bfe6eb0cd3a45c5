package pin

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/manifest"
)

// A draft is one server's manifest in the making.
type draft struct {
	server   *fleet.Server
	launches []string
	// file and waitingFile are as they were when the run began.
	file, waitingFile review.File
	// predecessor is the pin that the new one will follow, if there is one.
	predecessor *review.Predecessor
	// pinned is that pin, if it is trusted. One that is not vouches for nothing.
	pinned *review.Trusted
	// waiting is a pin that is short of the threshold, if there is one.
	waiting *review.Trusted

	// live is what the server offers, and surface is as much of it as is to be signed.
	live, surface *manifest.Surface
	// release vouches for the surface. If a publisher is followed and has none that does, unvouched says why.
	release   *review.Trusted
	unvouched error
	across    review.Across
	// sighted are the tools that guard has withheld from the server.
	sighted []manifest.Definition

	verdict review.Verdict
	// err says why the server is not pinned. It leaves the draft out of every later step.
	err error
}

// begin looks at what is pinned.
func (r *Run) begin(d *draft) (err error) {
	server := d.server
	d.launches, err = server.Launches()
	if err != nil {
		return err
	}
	d.file, err = server.ReadPin()
	if err != nil {
		return err
	}
	d.waitingFile, err = server.Store().ReadWaiting()
	if err != nil {
		return err
	}
	if err := r.openPins(d); err != nil {
		return err
	}
	// A waiting pin may yet be cosigned with its policy. Only the verdict will tell.
	if d.waiting == nil {
		r.warnOfLostPolicy(d)
	}
	return nil
}

// openPins finds out what the server's files count for.
func (r *Run) openPins(d *draft) error {
	name := d.server.Name
	reviewer := d.server.Reviewer.For(name)
	sameLaunch := reviewer.For(name, d.launches...)
	d.predecessor = reviewer.PredecessorOf(name, d.file)
	d.waiting = sameLaunch.AdmitWaiting(d.waitingFile)
	if err := review.CheckChainGoesOn(d.file, d.predecessor); err != nil && !r.options.AllowOlder {
		return err
	}
	if d.file.Data == nil {
		return nil
	}
	var err error
	d.pinned, err = reviewer.Admit(d.file)
	if review.IsRollback(err) && !r.options.AllowOlder {
		return fmt.Errorf("%s: %w; %w", d.file.Name, err, review.ErrOlder)
	}
	if review.IsRollback(err) && d.predecessor != nil {
		// What the user approves is the change from the newest pin that is left.
		d.pinned, err = reviewer.Admit(d.predecessor.File)
	}
	if err == nil {
		return nil
	}
	// After the threshold is raised, the pin in force is the one that needs more signatures.
	if short := sameLaunch.AdmitWaiting(d.file); short != nil && d.waiting == nil {
		d.waiting = short
	}
	r.options.Warn(fmt.Sprintf("%s counts for nothing: %v", d.file.Name, err))
	return nil
}

// warnOfLostPolicy is for a policy that stands only in a pin which does not count, or only in the history.
func (r *Run) warnOfLostPolicy(d *draft) {
	reviewer := d.server.Reviewer
	if d.pinned != nil || reviewer.Policy != nil || reviewer.PolicyToCarry(nil, d.predecessor) != nil {
		return
	}
	for _, file := range []review.File{d.file, d.file.History.Newest} {
		// The manifest is read only to say what will be lost.
		m, err := manifest.Parse(file.Data)
		if err == nil && len(m.Release().Policy) > 0 {
			r.options.Warn("the policy in " + file.Name + " is not carried over; " +
				"configure one, or pin from a release that has one")
			return
		}
	}
}

func (d *draft) hasNewLaunch() bool {
	return d.pinned == nil || !d.pinned.Pins(d.launches)
}

// pinnedDefinitions returns the pinned manifest, unless it holds only hashes. Those cannot show a change.
func (d *draft) pinnedDefinitions() *review.Trusted {
	if d.pinned == nil || d.pinned.Surface().HashOnly {
		return nil
	}
	return d.pinned
}

// withOnly returns the pinned surface, with the named tools as they are now.
func (d *draft) withOnly(names []string) (*manifest.Surface, error) {
	if d.pinnedDefinitions() == nil {
		return nil, errors.New("single tools need a trusted manifest to start from; pin the whole server first")
	}
	narrowed := *d.pinnedDefinitions().Surface()
	for _, name := range names {
		if !hasTool(narrowed.Tools, name) && !hasTool(d.live.Tools, name) && !hasTool(d.sighted, name) {
			return nil, fmt.Errorf("it has no tool %q, and had none", name)
		}
	}
	tools := []manifest.Definition{} // A nil list would mean that the tools were not captured.
	for _, tool := range narrowed.Tools {
		if !slices.Contains(names, tool.Name()) {
			tools = append(tools, tool)
		}
	}
	for _, tool := range d.live.Tools {
		if slices.Contains(names, tool.Name()) {
			tools = append(tools, tool)
		}
	}
	narrowed.Tools = tools
	return &narrowed, nil
}

func hasTool(tools []manifest.Definition, name string) bool {
	return slices.ContainsFunc(tools, func(tool manifest.Definition) bool { return tool.Name() == name })
}
