package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// An issuer is an authorization server's metadata (RFC 8414, or OpenID Connect Discovery).
type issuer struct {
	Name             string   `json:"issuer"`
	AuthorizationURL string   `json:"authorization_endpoint"`
	TokenURL         string   `json:"token_endpoint"`
	RegistrationURL  string   `json:"registration_endpoint"`
	Scopes           []string `json:"scopes_supported"`
	GrantTypes       []string `json:"grant_types_supported"`
	AuthMethods      []string `json:"token_endpoint_auth_methods_supported"`
	PKCEMethods      []string `json:"code_challenge_methods_supported"`
	TakesURLAsID     bool     `json:"client_id_metadata_document_supported"`
	NamesItself      bool     `json:"authorization_response_iss_parameter_supported"`

	// guessed is set if there is no metadata, and these are the defaults of MCP 2025-03-26.
	guessed bool
}

// findIssuer reads an issuer's metadata from the first of the well-known places that has it.
// It returns errAbsent if there is none, and nothing went wrong.
func (w *web) findIssuer(ctx context.Context, name string) (*issuer, error) {
	if err := checkPrivate(name); err != nil {
		return nil, fmt.Errorf("the issuer: %w", err)
	}
	var problem error
	for _, address := range issuerMetadataURLs(name) {
		var i issuer
		err := w.get(ctx, address, &i)
		if err == nil && i.TokenURL != "" {
			return &i, i.check(name)
		}
		if err != nil && !errors.Is(err, errAbsent) {
			problem = cmp.Or(problem, fmt.Errorf("reading the issuer's metadata: %w", err))
		}
	}
	return nil, cmp.Or(problem, errAbsent)
}

// issuerMetadataURLs returns the places to try, in the specification's order.
func issuerMetadataURLs(name string) []string {
	u, _ := url.Parse(name) // checkPrivate has parsed it.
	origin := mcpclient.Origin(name)
	path := strings.TrimSuffix(u.EscapedPath(), "/")
	return slices.Compact([]string{
		origin + "/.well-known/oauth-authorization-server" + path,
		origin + "/.well-known/openid-configuration" + path,
		origin + path + "/.well-known/openid-configuration",
	})
}

// check refuses metadata that speaks for another issuer, or that would have a secret sent in clear.
func (i *issuer) check(name string) error {
	if !isSameIssuer(i.Name, name) {
		return fmt.Errorf("the metadata of %s is for another issuer, %s; its operator must correct that",
			mcpclient.Origin(name), placeOf(i.Name, name))
	}
	for _, endpoint := range []string{i.TokenURL, i.AuthorizationURL, i.RegistrationURL} {
		if endpoint == "" {
			continue
		}
		if err := checkPrivate(endpoint); err != nil {
			return fmt.Errorf("an endpoint of the issuer: %w", err)
		}
	}
	return nil
}

// guessIssuer returns the endpoints of an issuer that has no metadata.
func guessIssuer(name string) *issuer {
	base := strings.TrimSuffix(name, "/")
	return &issuer{
		Name:             name,
		AuthorizationURL: base + "/authorize",
		TokenURL:         base + "/token",
		RegistrationURL:  base + "/register",
		PKCEMethods:      []string{"S256"},
		guessed:          true,
	}
}

// isSameIssuer ignores a final slash, which URL libraries add to an origin.
func isSameIssuer(a, b string) bool {
	return strings.TrimSuffix(a, "/") == strings.TrimSuffix(b, "/")
}

func listsIssuer(names []string, name string) bool {
	return slices.ContainsFunc(names, func(listed string) bool { return isSameIssuer(listed, name) })
}

// authMethod returns how a client with a secret shows it, or "" if the metadata leaves that open.
func (i *issuer) authMethod() string {
	takesBasic := slices.Contains(i.AuthMethods, authBasic)
	takesPost := slices.Contains(i.AuthMethods, authPost)
	switch {
	case takesBasic == takesPost:
		return ""
	case takesBasic:
		return authBasic
	}
	return authPost
}
