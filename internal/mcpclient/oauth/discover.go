package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// A discovery is what a server's metadata leads to.
type discovery struct {
	resource resource
	// issuers are those that can be used, in the server's order. There is at least one.
	issuers []*issuer
	// unpublished is set if neither the server nor an issuer has any metadata.
	unpublished bool
}

// discover finds the resource and its issuers. If the user has named an issuer, it finds only that one.
func (w *web) discover(ctx context.Context, metadataURL, chosenIssuer string) (*discovery, error) {
	r, err := w.findResource(ctx, metadataURL)
	if errors.Is(err, errOtherResource) {
		return nil, err
	}
	if err != nil {
		return w.discoverWithoutMetadata(ctx, chosenIssuer, err)
	}
	if len(r.Issuers) == 0 {
		r.Issuers = []string{cmp.Or(chosenIssuer, mcpclient.Origin(r.Name))}
	}
	names := r.Issuers
	if chosenIssuer != "" {
		if !listsIssuer(r.Issuers, chosenIssuer) {
			return nil, errNotListed(chosenIssuer, r.Issuers)
		}
		names = []string{chosenIssuer}
	}
	issuers, err := w.findIssuers(ctx, names)
	if err != nil {
		return nil, err
	}
	return &discovery{resource: *r, issuers: issuers}, nil
}

// discoverWithoutMetadata follows MCP 2025-03-26, where a server is its own issuer. If that finds
// nothing either, the reason why the server's metadata could not be read says more.
func (w *web) discoverWithoutMetadata(ctx context.Context, chosenIssuer string, reason error) (*discovery, error) {
	name := cmp.Or(chosenIssuer, mcpclient.Origin(w.server.String()))
	i, err := w.findIssuer(ctx, name)
	switch {
	case err != nil && !errors.Is(reason, errAbsent):
		return nil, reason
	case errors.Is(err, errAbsent):
		i = guessIssuer(name)
	case err != nil:
		return nil, err
	}
	return &discovery{resource: resource{Name: w.server.String()}, issuers: []*issuer{i}, unpublished: i.guessed}, nil
}

// findIssuers passes over an issuer that fails, as long as another does not. One without metadata comes last.
func (w *web) findIssuers(ctx context.Context, names []string) ([]*issuer, error) {
	var published, guessed []*issuer
	var problem error
	for _, name := range names {
		i, err := w.findIssuer(ctx, name)
		switch {
		case err == nil:
			published = append(published, i)
		case errors.Is(err, errAbsent):
			guessed = append(guessed, guessIssuer(name))
		default:
			problem = cmp.Or(problem, err)
		}
	}
	if len(published)+len(guessed) == 0 {
		return nil, problem
	}
	return append(published, guessed...), nil
}

func errNotListed(chosen string, listed []string) error {
	var places []string
	for _, name := range listed {
		places = append(places, placeOf(name, chosen))
	}
	return fmt.Errorf("the issuer that you name does not match the server's, which is %.300s; %w",
		strings.Join(places, " or "), ErrOtherIssuer)
}

// suggestedScopes returns those of the challenge, or else those of the server's metadata.
func (d *discovery) suggestedScopes(challenge mcpclient.Challenge) []string {
	if len(challenge.Scopes) > 0 {
		return challenge.Scopes
	}
	return d.resource.Scopes
}

// endpointFor returns how a client that is already registered asks one of the issuers for tokens.
func (d *discovery) endpointFor(i *issuer, client Client) endpoint {
	e := endpoint{TokenURL: i.TokenURL, ClientID: client.ID, ClientSecret: client.Secret, Resource: d.resource.Name}
	if client.Secret != "" {
		e.AuthMethod = i.authMethod()
	}
	return e
}
