package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
	"github.com/ssx-mcp/ssx/internal/fleet/withheld"
	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/internal/locate"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/trust"
	"github.com/ssx-mcp/ssx/scan"
	"github.com/ssx-mcp/ssx/verify"
)

// admit returns the trusted manifest, and the reviewer that holds the user's policy and waivers.
func (g *Guard) admit(options fleet.Options) (review.Reviewer, *review.Trusted, error) {
	if len(options.Names) > 0 {
		return g.admitNamed(options)
	}
	return g.admitManifest(options)
}

// admitManifest is for a manifest and a source that the user gave directly.
func (g *Guard) admitManifest(options fleet.Options) (review.Reviewer, *review.Trusted, error) {
	file, err := g.readManifest(options)
	if err != nil {
		return review.Reviewer{}, nil, err
	}
	list, err := trust.Loader{Read: options.Read, Warn: options.Warn}.Resolve(options.Trust, nil)
	if err != nil {
		return review.Reviewer{}, nil, err
	}
	given, err := policy.Load(options.Policy, options.Read, options.Warn)
	if err != nil {
		return review.Reviewer{}, nil, err
	}
	reviewer := review.Reviewer{Trust: list.Entries, Expect: verify.Expect{Threshold: options.Threshold}, Policy: given}
	trusted, err := reviewer.Admit(file)
	if err != nil {
		return review.Reviewer{}, nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	return reviewer, trusted, nil
}

// readManifest takes only what is on disk, since guard must be able to follow it and to start offline.
func (g *Guard) readManifest(options fleet.Options) (review.File, error) {
	path := g.options.Manifest
	reference, err := locate.Parse(path)
	switch {
	case err != nil:
		return review.File{}, err
	case reference.IsRemote():
		return review.File{}, fmt.Errorf("%s: guard fetches no manifest; give it a file, a folder or an archive, "+
			"or pin the server in a project", reference)
	case reference.Kind() == locate.File:
		data, err := options.Read(path)
		return review.File{Name: path, Data: data}, err
	}
	g.files.track(path, filepath.Join(path, locate.ManifestName))
	return reference.File(context.Background(), locate.Options{})
}

// admitNamed is for a server of a project. Its manifest must pin the launch that is running.
func (g *Guard) admitNamed(options fleet.Options) (review.Reviewer, *review.Trusted, error) {
	server, err := g.loadServer(options)
	if err != nil {
		return review.Reviewer{}, nil, err
	}
	g.settings = g.settingsFor(server)
	configured, err := server.Launches()
	if err != nil {
		return review.Reviewer{}, nil, err
	}
	if g.running.digests == nil {
		if err := g.chooseLaunch(server, configured); err != nil {
			return review.Reviewer{}, nil, err
		}
	}
	g.files.track(server.ManifestFile())
	pin, err := server.ReadPin()
	if err != nil {
		return review.Reviewer{}, nil, err
	}

	// Either launch is let through here, so that a pin of the new one can be told from a bad pin.
	either := slices.Concat(configured, g.running.digests)
	trusted, err := server.Reviewer.For(server.Name, either...).Admit(pin)
	if err != nil {
		return review.Reviewer{}, nil, fmt.Errorf("%s: %w", pin.Name, err)
	}
	if !trusted.Pins(g.running.digests) {
		return review.Reviewer{}, nil, enforce.ErrRestartNeeded
	}
	if !trusted.Pins(configured) {
		g.noteChangedLaunch(server, configured[0])
	}
	return server.Reviewer, trusted, nil
}

// settingsFor joins the flags to the project's settings. No flag undoes an allow or a deny list there.
func (g *Guard) settingsFor(server *fleet.Server) enforce.Settings {
	settings := g.options.Settings
	configured := server.GuardSettings()
	if configured == nil {
		return settings
	}
	if !g.options.HasTolerance {
		settings.Tolerance = *server.Reviewer.Tolerance
	}
	settings.Allow = append(slices.Clip(settings.Allow), configured.Allow)
	settings.Deny = slices.Concat(settings.Deny, configured.Deny)
	settings.Contact = cmp.Or(settings.Contact, configured.Contact)
	return settings
}

// chooseLaunch is for the first decision, in which what is configured is what will run.
func (g *Guard) chooseLaunch(server *fleet.Server, digests []string) error {
	source, err := g.sourceOf(server)
	if err != nil {
		return err
	}
	if g.unapproved != nil {
		// The first decision found no launch, so guard is serving without one.
		return enforce.ErrRestartNeeded
	}
	g.running = launched{
		source:   source,
		timeout:  server.ScanTimeout,
		digests:  digests,
		withheld: func(version string) withheld.Store { return server.Withheld(digests, version) },
	}
	return nil
}

// sourceOf takes the launch from the client where its entry holds it, but only if that is the server's own.
func (g *Guard) sourceOf(server *fleet.Server) (scan.Server, error) {
	command := g.options.Source.Command
	hasURL := server.URL != "" && os.Getenv(launch.URLCarrier) != ""
	if command == nil && !hasURL {
		return server.Source()
	}
	source, err := server.SourceAsStarted(command)
	if fault, ok := errors.AsType[config.Fault](err); ok {
		refusal := &verify.Error{Rule: finding.ServerUnpinned, Message: launch.ErrAnotherLaunch.Error()}
		return scan.Server{}, fmt.Errorf("%w: %w", refusal, fault)
	}
	if errors.Is(err, launch.ErrAnotherLaunch) {
		return scan.Server{}, &verify.Error{Rule: finding.ServerUnpinned, Message: err.Error()}
	}
	return source, err
}

// noteChangedLaunch tells the log once of each new launch that is not pinned.
func (g *Guard) noteChangedLaunch(server *fleet.Server, digest string) {
	if digest == g.notedLaunch {
		return
	}
	g.notedLaunch = digest
	file := g.options.ConfigFile
	if !server.Own {
		file = server.Place
	}
	g.options.Say(fmt.Sprintf("the launch of %s has changed in %s; the pinned one goes on running, "+
		"and the new one needs ssx pin and a restart", server.Name, file))
}

func (g *Guard) loadServer(options fleet.Options) (*fleet.Server, error) {
	g.files.track(options.ConfigFile)
	project, err := config.Load(options.ConfigFile)
	isProtected := g.options.Source.Command != nil || os.Getenv(launch.URLCarrier) != ""
	if isProtected && errors.Is(err, config.ErrNoProject) {
		return nil, fmt.Errorf("this entry points at %s, which is not there; "+
			"in the project's folder, run ssx protect --undo, then ssx protect", options.ConfigFile)
	}
	if err != nil {
		return nil, err
	}
	// A policy's folders are noted before they are read, so that no new file in them is missed.
	for _, entry := range project.Servers {
		if entry.Name == options.Names[0] {
			g.files.track(entry.Policy...)
			// A client's entry may ask for more signers than the project does, and never for fewer.
			options.Threshold = max(options.Threshold, cmp.Or(entry.Threshold, project.Threshold))
		}
	}
	assembled, err := fleet.Assemble(project, options)
	if err != nil {
		return nil, err
	}
	return assembled.Servers[0], nil
}
