package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/mcpclient/oauth"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/scan"
)

// A Target is a server with all that is needed to check it.
type Target struct {
	*config.Server
	Reviewer review.Reviewer
	Limit    time.Duration // for one scan
	Inherit  func(name string) bool
	Warn     func(string)
}

// Source returns how to reach the server.
func (t Target) Source() (scan.Server, error) {
	if t.Problem != "" {
		return scan.Server{}, fmt.Errorf("%s: %s", t.Place, t.Problem)
	}
	l, err := t.Expanded()
	if err != nil {
		return scan.Server{}, fmt.Errorf("%s: %w", t.Place, err)
	}
	if l.URL == "" {
		server := scan.Server{Command: l.Command, Dir: l.Dir, Inherit: t.Inherit}
		for _, name := range slices.Sorted(maps.Keys(l.Env)) {
			server.Env = append(server.Env, name+"="+l.Env[name])
		}
		return server, nil
	}
	server := scan.Server{URL: l.URL, Header: http.Header{}}
	for name, value := range l.Headers {
		server.Header.Set(name, value)
	}
	server.Token, err = oauth.Tokens(l.URL, oauth.Client{Issuer: l.OAuth["issuer"], ID: l.OAuth["client_id"], Secret: l.OAuth["client_secret"]})
	return server, err
}

// Scan captures the server's surface, under the server's name in the project.
func (t Target) Scan(ctx context.Context, withResources bool) (*manifest.Surface, error) {
	server, err := t.Source()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, t.Limit)
	defer cancel()
	surface, err := scan.Live(ctx, server, scan.Options{Resources: withResources, Retry: true, Warn: func(message string) { t.Warn(t.Name + ": " + message) }})
	if err == nil {
		surface.Server.Name = t.Name
	}
	return surface, err
}

// Baseline returns the server's manifest, whose data is nil if there is none.
func (t Target) Baseline() (review.Input, error) {
	data, err := document.Content(t.ManifestFile())
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return review.Input{Name: t.ManifestFile(), Data: data}, err
}

func (t Target) check(ctx context.Context) *review.Result {
	baseline, unreadable := t.Baseline()
	launch, err := t.Digest()
	if t.Problem != "" {
		_, err = t.Source()
	}
	if err = cmp.Or(unreadable, err); err != nil {
		return &review.Result{
			Compares: true, Subjects: []review.Subject{{File: review.File{Name: baseline.Name}, Server: manifest.Server{Name: t.Name}}},
			Findings: []finding.Finding{{Rule: finding.ServerUnreachable, Fails: true, Server: t.Name, File: baseline.Name, Message: err.Error()}},
		}
	}
	r := t.Reviewer.Pinned(t.Name, launch, baseline, review.Input{Name: t.Name, Capture: func(withResources bool) (*manifest.Surface, error) { return t.Scan(ctx, withResources) }})
	if len(r.Findings)+len(r.Waived) == 0 { // a fleet's manifests are large, and only findings need their lines
		r.Subjects[0].Data = nil
	}
	return r
}
