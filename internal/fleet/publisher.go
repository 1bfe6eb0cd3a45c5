package fleet

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/locate"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/trust"
)

// publisherOf reads the keys of the publisher that an entry follows. It returns nil if it follows none.
func (f *Fleet) publisherOf(entry *config.Server) (*review.Publisher, error) {
	if entry.Publisher == nil {
		return nil, nil
	}
	list, err := trust.Loader{Read: f.options.Read, Warn: f.options.Warn}.Load(entry.Publisher.Trust)
	if err != nil {
		return nil, fmt.Errorf("the publisher of %s: %w", entry.Name, err)
	}
	return &review.Publisher{Trust: list, Name: entry.Publisher.Name}, nil
}

// Published fetches the manifest that the server's publisher has put out, unchecked.
func (s *Server) Published(ctx context.Context) (review.File, error) {
	source, err := s.Source()
	if err != nil {
		return review.File{}, err
	}
	configured, err := s.project.Expand([]string{s.Publisher.Manifest})
	if err != nil {
		return review.File{}, err
	}
	place := cmp.Or(configured[0], source.URL)
	reference, err := locate.Parse(place)
	if err != nil {
		return review.File{}, err
	}

	// The server's own credentials go to its own origin, and nowhere else.
	var options locate.Options
	if source.URL != "" && mcpclient.Origin(place) == mcpclient.Origin(source.URL) {
		options.Header = source.Header
		options.Client, err = mcpclient.HTTPClient(source.TLS)
		if err != nil {
			return review.File{}, err
		}
		defer options.Client.CloseIdleConnections()
	}
	ctx, cancel := context.WithTimeout(ctx, s.ScanTimeout)
	defer cancel()
	return reference.In(s.project.Dir).File(ctx, options)
}
