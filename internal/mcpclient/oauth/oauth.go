// Package oauth gets bearer tokens for servers behind OAuth, on go-sdk's auth package.
//
// A person signs in once with [SignIn], which stores the tokens. A program has a
// client's id and secret instead. [Tokens] serves both.
package oauth

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// A Client is a registration with an authorization server. It may be empty.
type Client struct {
	Issuer string
	ID     string
	Secret string
	// TLS is how the issuer is reached. It is the same as for the server.
	TLS mcpclient.TLS
}

func (c Client) credentials() *oauthex.ClientCredentials {
	credentials := &oauthex.ClientCredentials{ClientID: c.ID, Issuer: c.Issuer}
	if c.Secret != "" {
		credentials.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: c.Secret}
	}
	return credentials
}

// A TokenFunc is the Token of a scan.Server.
type TokenFunc = func(ctx context.Context, refusal *http.Response) (string, error)

// Tokens returns the tokens for a URL: by client credentials if there is a
// client, and otherwise those that [SignIn] stored, if any.
func Tokens(address string, client Client) (TokenFunc, error) {
	if client == (Client{TLS: client.TLS}) {
		return storedTokens(address), nil
	}
	return clientTokens(address, client)
}

// issuerClient makes the requests of OAuth. It carries none of a server's headers.
var issuerClient = &http.Client{Timeout: 30 * time.Second, CheckRedirect: checkRedirect}

// checkRedirect follows only a GET, so that no secret is posted to another place.
func checkRedirect(_ *http.Request, via []*http.Request) error {
	if via[0].Method != http.MethodGet || len(via) > 5 {
		return http.ErrUseLastResponse
	}
	return nil
}

// resourceURL is an address without the parts that the issuer has no business seeing.
func resourceURL(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	u.User = nil
	u.RawQuery = ""
	u.Fragment = ""
	return u.String()
}

// authorize runs a handler's flow for the headers of a server's 401.
func authorize(ctx context.Context, handler auth.OAuthHandler, address string, challenge http.Header) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, resourceURL(address), nil)
	if err != nil {
		return errors.New("not a valid URL")
	}
	response := &http.Response{StatusCode: http.StatusUnauthorized, Header: challenge, Body: http.NoBody}
	return handler.Authorize(ctx, request, response)
}
