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
	"slices"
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
	// Pending, with Yes, signs the new tools that only guard has seen. DropForms withdraws all such approvals.
	Pending, DropForms bool
	Reason             string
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
	// agreedToAll has the kinds of question that the person has answered for the whole run.
	agreedToAll map[questionKind]bool
}

// Start reads the project and the key, and gets consent to new launches. It runs nothing.
func Start(options Options) (*Run, error) {
	loaded, err := fleet.Load(options.Options)
	if err != nil {
		return nil, err
	}
	r := &Run{options: options, fleet: loaded, agreedToAll: map[questionKind]bool{}}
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
		d := &draft{server: server}
		d.err = r.begin(d)
		r.drafts = append(r.drafts, d)
	}
	r.consentToLaunches()
	return r, nil
}

// Scan captures the surfaces. It fails only if the context ends.
func (r *Run) Scan(ctx context.Context) error {
	drafts := r.remaining()
	servers := make([]*fleet.Server, len(drafts))
	for i, d := range drafts {
		servers[i] = d.server
	}
	r.fleet.Each(servers, func(i int, _ *fleet.Server) {
		if ctx.Err() == nil {
			drafts[i].err = r.capture(ctx, drafts[i])
		}
	})
	return ctx.Err()
}

// remaining returns the drafts that have not failed.
func (r *Run) remaining() []*draft {
	return slices.DeleteFunc(slices.Clone(r.drafts), func(d *draft) bool { return d.err != nil })
}

// capture gives a draft the surface to sign, and the release that vouches for it, if there is one.
func (r *Run) capture(ctx context.Context, d *draft) (err error) {
	d.release = r.release
	follows := d.release == nil && d.server.Publisher != nil
	if follows {
		d.release, d.unvouched = published(ctx, d.server)
	}
	withResources := hasResources(d.pinned) || hasResources(d.release) || hasResources(d.waiting)
	// There is no lower limit on size here, or a server that has outgrown its pin could never get a new one.
	d.live, err = d.server.Scan(ctx, withResources, 0)
	if err != nil {
		return err
	}
	d.sighted = r.readSighted(d)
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

// Finish signs each surface that may be signed. The servers that fail are named last, where they stay in sight.
func (r *Run) Finish() {
	proposed := map[string]*manifest.Surface{}
	for _, d := range r.remaining() {
		proposed[d.server.Name] = d.surface
	}
	pinned := r.pinnedSurfaces()
	across := review.AcrossProject(pinned, proposed)

	for _, d := range r.remaining() {
		d.across = across[d.server.Name]
		d.err = r.decide(d)
	}
	for _, group := range groupBy(r.remaining(), sameQuestion) {
		r.signWithConsent(group)
	}
	// A new tool can give a meaning to words in a pin that this run does not touch.
	for _, entry := range r.fleet.Project.Servers {
		if pinned[entry.Name] != nil && proposed[entry.Name] == nil {
			r.options.Console.Note(review.Reviewer{}.NewlySuspect(pinned[entry.Name], across[entry.Name]))
		}
	}
	for _, d := range r.drafts {
		r.conclude(d)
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

// conclude says what is left undone of a server.
func (r *Run) conclude(d *draft) {
	if len(r.options.Tools) > 0 && d.surface != nil {
		if left := len(review.Differences(d.surface, d.live)); left > 0 {
			r.say("%s has other changes that are not pinned: %d.", d.server.Name, left)
		}
	}
	// A cosigner has judged the forms of the waiting pin, and not its own.
	if d.err == nil && !d.verdict.Cosign {
		d.err = r.settleSightings(d)
	}
	if d.err != nil {
		r.options.Console.Failed(d.server.Name, d.err)
	}
}
