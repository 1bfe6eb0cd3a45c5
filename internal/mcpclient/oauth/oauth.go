// Package oauth gets bearer tokens for servers behind OAuth.
//
// A person signs in once with [SignIn], which stores the tokens. A program has a
// client's id and secret instead. [Tokens] serves both.
//
// Both ways begin with discovery: a server's metadata names the resource and its issuers,
// and an issuer's metadata names its endpoints. go-sdk's handlers cannot do that part: they
// take only the first issuer, only an exact resource, and no issuer on a private network.
package oauth

import (
	"context"
	"net/http"
	"slices"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// A Client is a registration with an authorization server. It may be empty.
type Client struct {
	Issuer string
	// ID may be the URL of a client ID metadata document.
	ID     string
	Secret string
	// TLS is how the issuer is reached. It is the same as for the server.
	TLS mcpclient.TLS
}

// A TokenFunc is the Token of a scan.Server.
type TokenFunc = func(ctx context.Context, refusal *http.Response) (string, error)

// Tokens returns the tokens for a URL: by client credentials if there is a
// client, and otherwise those that [SignIn] stored, if any.
func Tokens(address string, client Client) (TokenFunc, error) {
	if client == (Client{TLS: client.TLS}) {
		return storedTokens(address, client.TLS), nil
	}
	if client.Issuer == "" || client.ID == "" || client.Secret == "" {
		return nil, ErrIncompleteClient
	}
	tokens := &clientTokens{address: address, client: client}
	return tokens.token, nil
}

// wasRefused reports whether a refusal is of this token. Requests that go out
// together are refused together, and only the first should get a new token.
func wasRefused(token string, refusal *http.Response) bool {
	return refusal != nil && refusal.Request.Header.Get("Authorization") == "Bearer "+token
}

// maxScopes bounds what a server can make ssx remember.
const maxScopes = 500

// union joins lists of scopes in their order, with no scope twice.
func union(lists ...[]string) []string {
	var all []string
	for _, scope := range slices.Concat(lists...) {
		if len(all) < maxScopes && !slices.Contains(all, scope) {
			all = append(all, scope)
		}
	}
	return all
}
