package oauth

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/oauth2"

	"github.com/ssx-mcp/ssx/internal/atomicfile"
)

const grantFormat = 1

const signInAgain = "sign in again with ssx login URL"

// A grant is what a sign-in leaves on disk.
type grant struct {
	Format       int       `json:"format"`
	TokenURL     string    `json:"token_url"`
	ClientID     string    `json:"client_id"`
	ClientSecret string    `json:"client_secret,omitempty"`
	AccessToken  string    `json:"access_token"`
	RefreshToken string    `json:"refresh_token,omitempty"`
	Expiry       time.Time `json:"expiry,omitzero"`
}

// loadGrant returns nil if nobody has signed in.
func loadGrant(path string) (*grant, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var g grant
	err = json.Unmarshal(data, &g)
	if err != nil || g.Format != grantFormat {
		return nil, fmt.Errorf("%s is damaged, or from a newer ssx; %s", path, signInAgain)
	}
	return &g, nil
}

// save writes a file that only the user can read.
func (g *grant) save(path string) error {
	g.Format = grantFormat
	data, err := json.MarshalIndent(g, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, append(data, '\n'), 0o600)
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
