// Package pin takes a project's servers from their launch to a signed manifest.
//
// A run has three steps. [Start] gets consent to each launch that is not pinned yet.
// [Run.Scan] captures the surfaces. [Run.Finish] asks package review what may be
// signed, gets the consent that this takes, and writes the manifests.
// A server that fails in one step is left out of the later ones, and the others go on.
package pin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/signer"
	"github.com/ssx-mcp/ssx/manifest"
)

// Options say what to pin, and with whom to talk about it.
type Options struct {
	fleet.Options
	// Tools, if there are any, are the only ones whose changes are accepted.
	Tools []string
	// Release is the path of a publisher's manifest that may stand in for consent.
	Release string
	// Yes is set if the user has agreed beforehand, and so is not to be asked.
	Yes bool

	KeyFile string
	Keys    signer.Finder
	Console Console
}

// A Run is the pinning of some servers.
type Run struct {
	options Options
	fleet   *fleet.Fleet
	release *review.Trusted
	signer  *signer.Signer
	drafts  []*draft
}

// A draft is one server's manifest in the making.
type draft struct {
	server   *fleet.Server
	launches []string
	// file is the manifest as it was when the run began.
	file review.File
	// pinned is that manifest, if it is trusted. One that is not vouches for nothing.
	pinned *review.Trusted

	surface *manifest.Surface
	scanErr error
}

// Start reads the project and the key, and gets consent to new launches. It runs nothing.
func Start(options Options) (*Run, error) {
	loaded, err := fleet.Load(options.Options)
	if err != nil {
		return nil, err
	}
	r := &Run{options: options, fleet: loaded}
	r.release, err = r.openRelease()
	if err != nil {
		return nil, err
	}
	r.signer, err = options.Keys.Find(options.KeyFile)
	if err != nil {
		return nil, err
	}
	for _, server := range loaded.Servers {
		d, err := r.begin(server)
		if err != nil {
			options.Console.Failed(server.Name, err)
			continue
		}
		r.drafts = append(r.drafts, d)
	}
	return r, nil
}

// openRelease verifies a publisher's manifest for the server that it names itself.
// Whether its signer may vouch for the project's server is decided with the surface.
func (r *Run) openRelease() (*review.Trusted, error) {
	path := r.options.Release
	if path == "" {
		return nil, nil
	}
	data, err := r.options.Read(path)
	if err != nil {
		return nil, err
	}
	release, err := r.fleet.Servers[0].Reviewer.Admit(review.File{Name: path, Data: data})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return release, nil
}

// begin looks at what is pinned, and gets consent to the launch if that is not.
func (r *Run) begin(server *fleet.Server) (*draft, error) {
	launches, err := server.Launches()
	if err != nil {
		return nil, err
	}
	file, err := server.ReadPin()
	if err != nil {
		return nil, err
	}
	d := &draft{server: server, launches: launches, file: file}
	if file.Data != nil {
		d.pinned, err = server.Reviewer.For(server.Name).Admit(file)
		if err != nil {
			r.warnOfUntrustedPin(d, err)
		}
	}
	if d.hasNewLaunch() {
		return d, r.consentToLaunch(d)
	}
	return d, nil
}

func (r *Run) warnOfUntrustedPin(d *draft, why error) {
	r.options.Warn(fmt.Sprintf("%s counts for nothing: %v", d.file.Name, why))
	// The manifest is read only to say what will be lost.
	m, err := manifest.Parse(d.file.Data)
	if err == nil && len(m.Release().Policy) > 0 && d.server.Reviewer.Policy == nil {
		r.options.Warn("the policy in " + d.file.Name + " is not carried over; configure one, or pin from a release that has one")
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

// Scan captures the surfaces. It fails only if the context ends.
func (r *Run) Scan(ctx context.Context) error {
	servers := make([]*fleet.Server, len(r.drafts))
	for i, d := range r.drafts {
		servers[i] = d.server
	}
	r.fleet.Each(servers, func(i int, server *fleet.Server) {
		if ctx.Err() != nil {
			return
		}
		d := r.drafts[i]
		withResources := hasResources(d.pinned) || hasResources(r.release)
		// There is no lower limit on size here, or a server that has outgrown its pin could never get a new one.
		d.surface, d.scanErr = server.Scan(ctx, withResources, 0)
	})
	return ctx.Err()
}

func hasResources(m *review.Trusted) bool {
	return m != nil && m.Surface().Resources != nil
}

// Finish signs each surface that may be signed.
func (r *Run) Finish() {
	for _, d := range r.drafts {
		if err := r.finish(d); err != nil {
			r.options.Console.Failed(d.server.Name, err)
		}
	}
}

func (r *Run) finish(d *draft) error {
	if d.scanErr != nil {
		return d.scanErr
	}
	if len(r.options.Tools) == 0 {
		return r.signWithConsent(d, d.surface)
	}
	narrowed, err := d.withOnly(r.options.Tools)
	if err != nil {
		return err
	}
	err = r.signWithConsent(d, narrowed)
	if left := len(review.Differences(narrowed, d.surface)); left > 0 {
		r.say("%s has other changes that are not pinned: %d.", d.server.Name, left)
	}
	return err
}

// withOnly returns the pinned surface, with the named tools as they are now.
func (d *draft) withOnly(names []string) (*manifest.Surface, error) {
	if d.pinnedDefinitions() == nil {
		return nil, errors.New("single tools need a trusted manifest to start from; pin the whole server first")
	}
	narrowed := *d.pinnedDefinitions().Surface()
	for _, name := range names {
		if !hasTool(&narrowed, name) && !hasTool(d.surface, name) {
			return nil, fmt.Errorf("it has no tool %q, and had none", name)
		}
	}
	tools := []manifest.Definition{} // A nil list would mean that the tools were not captured.
	for _, tool := range narrowed.Tools {
		if !slices.Contains(names, tool.Name()) {
			tools = append(tools, tool)
		}
	}
	for _, tool := range d.surface.Tools {
		if slices.Contains(names, tool.Name()) {
			tools = append(tools, tool)
		}
	}
	narrowed.Tools = tools
	return &narrowed, nil
}

func hasTool(s *manifest.Surface, name string) bool {
	return slices.ContainsFunc(s.Tools, func(tool manifest.Definition) bool { return tool.Name() == name })
}
