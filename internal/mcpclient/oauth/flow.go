package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/oauth2"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// offlineAccess is the scope for which an OpenID provider gives a refresh token.
const offlineAccess = "offline_access"

// A codeFlow is the authorization code flow for one server.
type codeFlow struct {
	web      *web
	options  SignInOptions
	found    *discovery
	wanted   wanted
	previous *grant // nil at the first sign-in
}

// run signs in with the first issuer that has a client for ssx.
func (f *codeFlow) run(ctx context.Context) (*grant, error) {
	issuers, err := f.candidates()
	if err != nil {
		return nil, err
	}
	back, err := openCallback(f.options)
	if err != nil {
		return nil, err
	}
	defer back.close()

	var problem error
	for _, i := range issuers {
		g, err := f.prepare(ctx, i, back.url)
		if err == nil {
			return g, f.authorize(ctx, i, g, back)
		}
		problem = cmp.Or(problem, err)
	}
	if f.found.unpublished && errors.Is(problem, ErrNeedsRegistration) {
		return nil, errors.New("the server denies access, but has no OAuth metadata and registers no client; " +
			"it may want a fixed token or key instead")
	}
	return nil, problem
}

// candidates keeps a registered client with the issuer at which it was used, unless the user names another.
func (f *codeFlow) candidates() ([]*issuer, error) {
	client := f.options.Client
	usedBefore := f.previous != nil && f.previous.Issuer != "" && f.previous.ClientID == client.ID
	if !usedBefore || client.Issuer != "" || isURL(client.ID) {
		return f.found.issuers, nil
	}
	for _, i := range f.found.issuers {
		if isSameIssuer(i.Name, f.previous.Issuer) {
			return []*issuer{i}, nil
		}
	}
	return nil, fmt.Errorf("this client was used with %s, but the server leads to another issuer, %s; %w",
		mcpclient.Origin(f.previous.Issuer), placeOf(f.found.issuers[0].Name, f.previous.Issuer), ErrOtherIssuer)
}

// isURL reports whether a client's id could be that of a client ID metadata document.
func isURL(id string) bool {
	return strings.HasPrefix(id, "https://")
}

// prepare returns a grant that lacks only its tokens. It registers a client if there is none.
func (f *codeFlow) prepare(ctx context.Context, i *issuer, redirectURL string) (*grant, error) {
	client := f.options.Client
	if err := checkCodeFlow(i, client.Issuer != ""); err != nil {
		return nil, err
	}
	g := &grant{Format: fileFormat, Issuer: i.Name, endpoint: f.found.endpointFor(i, client), Scopes: f.scopes(i)}
	isUselessURL := isURL(client.ID) && client.Secret == "" && !i.TakesURLAsID
	if client.ID != "" && !isUselessURL {
		return g, nil
	}
	r, err := f.web.register(ctx, i, redirectURL, g.Scopes)
	if isUselessURL && errors.Is(err, ErrNeedsRegistration) {
		return g, nil // The user may have registered a client with that id.
	}
	if err != nil {
		return nil, err
	}
	g.endpoint = f.found.endpointFor(i, Client{ID: r.ID, Secret: r.Secret})
	g.AuthMethod = cmp.Or(r.AuthMethod, g.AuthMethod)
	return g, nil
}

// checkCodeFlow follows the specification in refusing an issuer that does not declare PKCE.
// Some have it and do not say so, and a user vouches for one of those by naming it.
func checkCodeFlow(i *issuer, named bool) error {
	origin := mcpclient.Origin(i.Name)
	switch {
	case i.AuthorizationURL == "":
		return fmt.Errorf("the issuer at %s has no page to sign in on; give client credentials instead", origin)
	case len(i.PKCEMethods) == 0 && !named:
		return fmt.Errorf("the issuer at %s does not say that it supports PKCE; %w", origin, ErrNoPKCE)
	case len(i.PKCEMethods) > 0 && !slices.Contains(i.PKCEMethods, "S256"):
		return fmt.Errorf("the issuer at %s does not support PKCE with S256; its operator must turn that on", origin)
	}
	return nil
}

// scopes returns what to ask an issuer for. That always covers what the server has found missing.
func (f *codeFlow) scopes(i *issuer) []string {
	var earlier []string
	if f.previous != nil && isSameIssuer(f.previous.Issuer, i.Name) {
		earlier = f.previous.Scopes
	}
	suggested := f.found.suggestedScopes(mcpclient.Challenge{Scopes: f.wanted.Scopes})
	missing := f.wanted.MissingScopes

	var scopes []string
	switch {
	case len(f.options.Scopes) > 0:
		scopes = union(f.options.Scopes, missing)
	case len(earlier) > 0 && len(missing) > 0:
		scopes = union(earlier, missing)
	default:
		scopes = union(earlier, suggested, missing)
	}
	if slices.Contains(i.Scopes, offlineAccess) {
		scopes = union(scopes, []string{offlineAccess})
	}
	return scopes
}

// authorize has the user sign in, and puts the tokens into the grant.
func (f *codeFlow) authorize(ctx context.Context, i *issuer, g *grant, back *callback) error {
	state := rand.Text()
	verifier := oauth2.GenerateVerifier()
	parameters := []oauth2.AuthCodeOption{oauth2.S256ChallengeOption(verifier), oauth2.SetAuthURLParam("resource", g.Resource)}
	if slices.Contains(g.Scopes, offlineAccess) {
		// Without this, an OpenID provider ignores that scope.
		parameters = append(parameters, oauth2.SetAuthURLParam("prompt", "consent"))
	}
	config := oauth2.Config{
		ClientID:    g.ClientID,
		Endpoint:    oauth2.Endpoint{AuthURL: i.AuthorizationURL},
		RedirectURL: back.url,
		Scopes:      g.Scopes,
	}
	query, err := back.await(ctx, f.options, config.AuthCodeURL(state, parameters...), state)
	if err != nil {
		return err
	}
	if err := checkAnswer(query, i); err != nil {
		return err
	}
	token, err := f.web.requestToken(ctx, g.endpoint, url.Values{
		"grant_type":    {"authorization_code"},
		"code":          {query.Get("code")},
		"code_verifier": {verifier},
		"redirect_uri":  {back.url},
	})
	if err != nil {
		return err
	}
	g.setToken(token)
	return nil
}

// checkAnswer compares issuers to the letter (RFC 9207), and before it believes even an error.
func checkAnswer(query url.Values, i *issuer) error {
	switch {
	case query.Has("iss") && query.Get("iss") != i.Name:
		return fmt.Errorf("the answer comes from another issuer, %s, and is not used; tell the server's operator",
			placeOf(query.Get("iss"), i.Name))
	case !query.Has("iss") && i.NamesItself:
		return errors.New("the answer does not name its issuer, though the metadata says that it would, and is not used; " +
			"tell the issuer's operator")
	case query.Get("code") != "":
		return nil
	}
	reason := strings.TrimSpace(fmt.Sprintf("%.80s %.200s", query.Get("error"), query.Get("error_description")))
	if query.Get("error") == "invalid_scope" {
		return fmt.Errorf("the sign-in was refused: %s; %w", reason, ErrScopeRefused)
	}
	return fmt.Errorf("the sign-in was refused: %s", reason)
}
