package fleet

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/fleet/history"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
	"github.com/ssx-mcp/ssx/internal/fleet/withheld"
	"github.com/ssx-mcp/ssx/internal/mcpclient/oauth"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/scan"
)

// A Server is an entry of a project, with all that is needed to reach and review it.
type Server struct {
	*config.Server
	Reviewer    review.Reviewer
	ScanTimeout time.Duration

	project  *config.Project
	stateDir string
	seen     history.Seen
	inherits func(variable string) bool
	warn     func(message string)
}

// Launches returns the digests that a pin of this server may hold. A new pin gets the first.
func (s *Server) Launches() ([]string, error) {
	if err := s.unusable(); err != nil {
		return nil, err
	}
	return s.Digests()
}

func (s *Server) unusable() error {
	if s.Problem == "" {
		return nil
	}
	if s.Unreadable {
		return errors.New(s.Problem) // It names the place itself.
	}
	return fmt.Errorf("%s: %s", s.Place, s.Problem)
}

// Store returns the files of the server's pins.
func (s *Server) Store() history.Store {
	return history.Store{Pin: s.ManifestFile()}
}

// Withheld returns the file of what guard has withheld from the server, under one of these launches and that version.
func (s *Server) Withheld(launches []string, version string) withheld.Store {
	const longestVersion = 200 // The server chooses it.
	return withheld.Store{
		Path:     filepath.Join(s.stateDir, "withheld", config.FileName(s.Name)),
		Launches: launches,
		Version:  fmt.Sprintf("%.*s", longestVersion, version),
	}
}

// ReadPin returns the server's manifest with its history, unchecked. It has no data if there is none.
func (s *Server) ReadPin() (review.File, error) {
	return s.Store().Read(s.seen[s.Name])
}

// Source returns how to reach the server, with its variables filled in.
func (s *Server) Source() (scan.Server, error) {
	return s.sourceOf(s.Expanded())
}

// SourceAsStarted is [Server.Source] for a guard whose client has filled in the variables.
// The command is nil for a remote server.
func (s *Server) SourceAsStarted(command []string) (scan.Server, error) {
	return s.sourceOf(s.StartedWith(command))
}

func (s *Server) sourceOf(expanded launch.Launch, err error) (scan.Server, error) {
	if err := s.unusable(); err != nil {
		return scan.Server{}, err
	}
	if err != nil {
		return scan.Server{}, fmt.Errorf("%s: %w", s.Place, err)
	}
	if expanded.URL != "" {
		return urlSource(expanded)
	}
	source := scan.Server{Command: expanded.Command, Dir: expanded.Dir, Inherit: s.inherits}
	for _, name := range slices.Sorted(maps.Keys(expanded.Env)) {
		source.Env = append(source.Env, name+"="+expanded.Env[name])
	}
	return source, nil
}

func urlSource(expanded launch.Launch) (scan.Server, error) {
	header := http.Header{}
	for name, value := range expanded.Headers {
		header.Set(name, value)
	}
	token, err := oauth.Tokens(expanded.URL, oauth.Client{
		Issuer: expanded.OAuth["issuer"],
		ID:     expanded.OAuth["client_id"],
		Secret: expanded.OAuth["client_secret"],
		TLS:    scan.TLS(expanded.TLS),
	})
	return scan.Server{URL: expanded.URL, Header: header, Token: token, TLS: scan.TLS(expanded.TLS)}, err
}

// Scan captures the server's surface, under the name that it has in the project.
// A sizeLimit of zero stands for the usual one.
func (s *Server) Scan(ctx context.Context, withResources bool, sizeLimit int) (*manifest.Surface, error) {
	source, err := s.Source()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, s.ScanTimeout)
	defer cancel()
	surface, err := scan.Live(ctx, source, scan.Options{
		Resources: withResources,
		Retry:     true,
		MaxSize:   sizeLimit,
		Warn:      func(message string) { s.warn(s.Name + ": " + message) },
	})
	if err != nil {
		return nil, err
	}
	// The name that a server gives itself proves nothing.
	surface.Server.Name = s.Name
	return surface, nil
}

// ListLimit returns how many bytes a service accepts from a server that has this manifest.
// It leaves room to grow, and keeps one server from exhausting the service's memory.
func ListLimit(pin review.File) int {
	const least = 4 << 20
	return min(max(least, 10*len(pin.Data)), canon.MaxSize)
}
