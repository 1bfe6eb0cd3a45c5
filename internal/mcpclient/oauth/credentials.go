package oauth

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"golang.org/x/oauth2"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// clientTokens gets tokens by the client credentials flow, and stores none.
type clientTokens struct {
	address string
	client  Client

	mu       sync.Mutex
	endpoint endpoint
	scopes   []string
	current  *oauth2.Token // nil until the server has asked for one
}

// token is a [TokenFunc].
func (c *clientTokens) token(ctx context.Context, refusal *http.Response) (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current == nil && refusal == nil {
		return "", nil // Only the server's first refusal says where its metadata is.
	}
	if c.current.Valid() && !c.needsAnother(refusal) {
		return c.current.AccessToken, nil
	}
	// The server's request may be traced through its context, and this is another request.
	own, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	if err := c.renew(own, refusal); err != nil {
		return "", fmt.Errorf("OAuth: %w", err)
	}
	return c.current.AccessToken, nil
}

// needsAnother does not ask again for a scope that the issuer has already held back.
func (c *clientTokens) needsAnother(refusal *http.Response) bool {
	if !wasRefused(c.current.AccessToken, refusal) {
		return false
	}
	challenge := mcpclient.ReadChallenge(refusal.Header)
	return !challenge.LacksScope || !slices.Equal(union(c.scopes, challenge.Scopes), c.scopes)
}

// renew gets a token. After a refusal it first asks the server anew what it wants.
func (c *clientTokens) renew(ctx context.Context, refusal *http.Response) error {
	w, err := newWeb(c.address, c.client.TLS)
	if err != nil {
		return err
	}
	defer w.close()
	scopes := c.scopes
	if refusal != nil {
		challenge := mcpclient.ReadChallenge(refusal.Header)
		found, err := w.discover(ctx, challenge.MetadataURL, c.client.Issuer)
		if err != nil {
			return err
		}
		c.endpoint = found.endpointFor(found.issuers[0], c.client)
		scopes = union(scopes, found.suggestedScopes(challenge))
	}
	form := url.Values{}
	if len(scopes) > 0 {
		form.Set("scope", strings.Join(scopes, " "))
	}
	token, err := w.requestToken(ctx, c.endpoint, form)
	if err != nil {
		return err
	}
	// A scope that the issuer refuses is not kept, or it would spoil every later request.
	c.current = token
	c.scopes = scopes
	return nil
}
