// Package pin takes a project's servers from their launch to a signed manifest.
//
// A run has three steps. [Start] gets consent to each launch that is not pinned yet.
// [Run.Scan] captures the surfaces, and fetches what their publishers have signed.
// [Run.Finish] asks package review what may be signed, gets the consent that this
// takes, and writes the manifests.
// A server that fails in one step is left out of the later ones, and the others go on.
package pin

import (
	"context"
	"time"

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
	// Release is a publisher's manifest that may stand in for consent. It has no data if there is none.
	Release review.File
	// Yes is set if the user has agreed beforehand, and so is not to be asked.
	Yes bool
	// AllowOlder approves an older release, or an earlier pin, as a new link of the chain.
	AllowOlder bool
	Reason     string
	// Lifetime is how long the new pins hold. It is zero for ever.
	Lifetime time.Duration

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

// Start reads the project and the key, and gets consent to new launches. It runs nothing.
func Start(options Options) (*Run, error) {
	loaded, err := fleet.Load(options.Options)
	if err != nil {
		return nil, err
	}
	r := &Run{options: options, fleet: loaded}
	// Whether the release's signer may vouch for the project's server is decided with the surface.
	if options.Release.Data != nil {
		r.release, err = loaded.Servers[0].Reviewer.AdmitRelease(options.Release)
		if err != nil {
			return nil, err
		}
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

// Scan captures the surfaces. It fails only if the context ends.
func (r *Run) Scan(ctx context.Context) error {
	servers := make([]*fleet.Server, len(r.drafts))
	for i, d := range r.drafts {
		servers[i] = d.server
	}
	r.fleet.Each(servers, func(i int, _ *fleet.Server) {
		if ctx.Err() == nil {
			r.drafts[i].err = r.capture(ctx, r.drafts[i])
		}
	})
	return ctx.Err()
}

// capture gives a draft the surface to sign, and the release that vouches for it, if there is one.
func (r *Run) capture(ctx context.Context, d *draft) (err error) {
	d.release = r.release
	follows := d.release == nil && d.server.Publisher != nil
	if follows {
		d.release, d.unvouched = published(ctx, d.server)
	}
	withResources := hasResources(d.pinned) || hasResources(d.release)
	// There is no lower limit on size here, or a server that has outgrown its pin could never get a new one.
	d.live, err = d.server.Scan(ctx, withResources, 0)
	if err != nil {
		return err
	}
	d.surface = d.live
	if len(r.options.Tools) > 0 {
		d.surface, err = d.withOnly(r.options.Tools)
		if err != nil {
			return err
		}
	}
	if follows && d.release != nil {
		d.unvouched = d.release.Covers(d.surface)
	}
	if d.unvouched != nil {
		d.release = nil
	}
	return nil
}

func published(ctx context.Context, server *fleet.Server) (*review.Trusted, error) {
	file, err := server.Published(ctx)
	if err != nil {
		return nil, err
	}
	return server.Reviewer.AdmitPublished(file)
}

func hasResources(m *review.Trusted) bool {
	return m != nil && m.Surface().Resources != nil
}

// Finish signs each surface that may be signed.
func (r *Run) Finish() {
	proposed := map[string]*manifest.Surface{}
	for _, d := range r.drafts {
		if d.err == nil {
			proposed[d.server.Name] = d.surface
		}
	}
	pinned := r.pinnedSurfaces()
	across := review.AcrossProject(pinned, proposed)

	for _, d := range r.drafts {
		d.across = across[d.server.Name]
		if err := r.finish(d); err != nil {
			r.options.Console.Failed(d.server.Name, err)
		}
	}
	// A new tool can give a meaning to words in a pin that this run does not touch.
	for _, entry := range r.fleet.Project.Servers {
		if pinned[entry.Name] != nil && proposed[entry.Name] == nil {
			r.options.Console.Note(review.Reviewer{}.NewlySuspect(pinned[entry.Name], across[entry.Name]))
		}
	}
}

// pinnedSurfaces returns the surfaces of all the trusted pins of the project.
func (r *Run) pinnedSurfaces() map[string]*manifest.Surface {
	pins := map[string]*review.Trusted{}
	for _, d := range r.drafts {
		pins[d.server.Name] = d.pinned
	}
	surfaces := map[string]*manifest.Surface{}
	for _, server := range r.fleet.AllServers() {
		pin, isDraft := pins[server.Name]
		if !isDraft {
			pin, _ = server.Member().Admit() // A pin that is not trusted takes no part.
		}
		if pin != nil {
			surfaces[server.Name] = pin.Surface()
		}
	}
	return surfaces
}

func (r *Run) finish(d *draft) error {
	if d.err != nil {
		return d.err
	}
	err := r.signWithConsent(d)
	if len(r.options.Tools) == 0 {
		return err
	}
	if left := len(review.Differences(d.surface, d.live)); left > 0 {
		r.say("%s has other changes that are not pinned: %d.", d.server.Name, left)
	}
	return err
}
