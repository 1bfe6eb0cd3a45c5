// Package oauth gets bearer tokens for servers behind OAuth, on go-sdk's auth package.
package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/auth/extauth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

// A Client is a registration with an authorization server. It may be empty.
type Client struct{ Issuer, ID, Secret string }

// A TokenFunc is the Token of a scan.Server.
type TokenFunc = func(ctx context.Context, refusal *http.Response) (string, error)

// web carries none of a server's headers, and posts a secret nowhere but where it was told to.
var web = &http.Client{Timeout: 30 * time.Second, CheckRedirect: func(_ *http.Request, via []*http.Request) error {
	if via[0].Method != http.MethodGet || len(via) > 5 {
		return http.ErrUseLastResponse
	}
	return nil
}}

// Tokens returns the tokens for a URL: by client credentials if there is a
// client, and otherwise those that [Login] stored, if any.
func Tokens(serverURL string, client Client) (TokenFunc, error) {
	if client == (Client{}) {
		return storedTokens(serverURL), nil
	}
	if client.Issuer == "" || client.ID == "" || client.Secret == "" {
		return nil, errors.New("client credentials need --oauth-issuer, --oauth-client-id and SSX_OAUTH_CLIENT_SECRET")
	}
	handler, err := extauth.NewClientCredentialsHandler(&extauth.ClientCredentialsHandlerConfig{Credentials: client.credentials(), HTTPClient: web})
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, refusal *http.Response) (string, error) {
		if refusal != nil {
			if err := authorize(ctx, handler, serverURL, refusal.Header); err != nil {
				return "", failure(err, client.Secret)
			}
		}
		source, _ := handler.TokenSource(ctx) // this one never fails
		if source == nil {
			return "", nil
		}
		token, err := source.Token()
		if err != nil {
			return "", failure(err, client.Secret)
		}
		return token.AccessToken, nil
	}, nil
}

func (c Client) credentials() *oauthex.ClientCredentials {
	credentials := &oauthex.ClientCredentials{ClientID: c.ID, Issuer: c.Issuer}
	if c.Secret != "" {
		credentials.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: c.Secret}
	}
	return credentials
}

// resource is a URL without the parts that the issuer has no business seeing.
func resource(serverURL string) string {
	u, err := url.Parse(serverURL)
	if err != nil {
		return serverURL
	}
	u.User, u.RawQuery, u.Fragment = nil, "", ""
	return u.String()
}

func authorize(ctx context.Context, handler auth.OAuthHandler, serverURL string, challenge http.Header) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, resource(serverURL), nil)
	if err != nil {
		return errors.New("not a valid URL")
	}
	return handler.Authorize(ctx, request, &http.Response{StatusCode: http.StatusUnauthorized, Header: challenge, Body: http.NoBody})
}

// A failed is an error whose words are free of secrets.
type failed struct {
	message string
	cause   error
}

func (f failed) Error() string { return f.message }
func (f failed) Unwrap() error { return f.cause }

// failure drops the token endpoint's own words, which could quote the request.
func failure(err error, secret string) error {
	message := err.Error()
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		message = fmt.Sprintf("the issuer gives no token: HTTP %d %.40s", refused.Response.StatusCode, refused.ErrorCode)
	}
	if secret != "" {
		message = strings.ReplaceAll(message, secret, "[the client secret]")
	}
	return failed{"OAuth: " + strings.TrimSpace(message), err}
}
