package oauth

import (
	"time"

	"golang.org/x/oauth2"
)

// A grant is what a sign-in leaves on disk. One from an earlier release has no issuer, scopes or resource.
type grant struct {
	Format int    `json:"format"`
	Issuer string `json:"issuer,omitempty"`
	endpoint
	// Scopes are those that were asked for.
	Scopes       []string  `json:"scopes,omitempty"`
	AccessToken  string    `json:"access_token"`
	RefreshToken string    `json:"refresh_token,omitempty"`
	Expiry       time.Time `json:"expiry,omitzero"`
}

func (g *grant) setToken(token *oauth2.Token) {
	g.AccessToken = token.AccessToken
	g.RefreshToken = token.RefreshToken
	g.Expiry = token.Expiry
}

// valid reports whether the access token is there, and is not about to expire.
func (g *grant) valid() bool {
	token := oauth2.Token{AccessToken: g.AccessToken, Expiry: g.Expiry}
	return token.Valid()
}
