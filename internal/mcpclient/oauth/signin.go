package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// SignInOptions are the choices of a sign-in. Either Browse or Paste must be set.
type SignInOptions struct {
	// Client may be empty, or name only an issuer. Then a client is registered.
	Client Client
	// Scopes, if any, replace those that the server suggests.
	Scopes []string
	// RedirectURL is where the issuer sends the browser back. The default is
	// /callback on 127.0.0.1, at Port, or at any if that is 0.
	RedirectURL string
	Port        int
	// Browse opens the sign-in page. It is called in a goroutine.
	Browse func(page string)
	// Paste takes the place of Browse. It shows the page's address, and returns the one at which the browser ended.
	Paste func(page string) string
}

// errOpen means that a server neither denies access nor has OAuth metadata.
var errOpen = errors.New("asks for no sign-in")

// SignIn signs a person in to the server at an address, by the authorization code flow with
// PKCE, and stores the tokens. An error names the server's origin, and nothing else of its address.
func SignIn(ctx context.Context, address string, options SignInOptions) error {
	if options.Client.Secret != "" && options.Client.Issuer == "" {
		return ErrSecretNeedsIssuer
	}
	challenge, err := fetchChallenge(ctx, address, options.Client.TLS)
	if err != nil {
		return err
	}
	err = signIn(ctx, address, challenge, options)
	origin := mcpclient.Origin(address)
	if errors.Is(err, errOpen) {
		return fmt.Errorf("%s %w", origin, err)
	}
	if err != nil {
		return rewordedError{message: origin + ": OAuth: " + mcpclient.Redact(address, err.Error()), cause: err}
	}
	return nil
}

// fetchChallenge asks without a token, and returns what the server says in refusing. It is nil if the server does not.
func fetchChallenge(ctx context.Context, address string, tls mcpclient.TLS) (*mcpclient.Challenge, error) {
	challenges := make(chan mcpclient.Challenge, 1)
	noToken := func(_ context.Context, refusal *http.Response) (string, error) {
		if refusal != nil {
			offer(challenges, mcpclient.ReadChallenge(refusal.Header))
		}
		return "", nil
	}
	server := mcpclient.Server{URL: address, Token: noToken, TLS: tls}
	err := mcpclient.Use(ctx, server, mcpclient.Client{}, func(session *mcpclient.Session) error {
		// Some servers allow the handshake, and refuse only a list. This asks for those that a scan would.
		for _, list := range mcpclient.Lists {
			if list.Member == "resources" {
				continue
			}
			if _, _, err := list.Fetch(ctx, session); err != nil {
				return err
			}
		}
		return nil
	})
	switch {
	case len(challenges) > 0:
		challenge := <-challenges
		return &challenge, nil
	case errors.Is(err, mcpclient.ErrNeedsSignIn) || errors.Is(err, mcpclient.ErrNeedsCredentials):
		return &mcpclient.Challenge{}, nil // It refuses with a 403.
	}
	return nil, err
}

// signIn gathers what is known of the server, runs the flow, and stores the grant. The challenge may be nil.
func signIn(ctx context.Context, address string, challenge *mcpclient.Challenge, options SignInOptions) error {
	f, err := filesFor(address)
	if err != nil {
		return err
	}
	w, err := newWeb(address, options.Client.TLS)
	if err != nil {
		return err
	}
	defer w.close()

	flow := codeFlow{web: w, options: options, wanted: f.loadWanted()}
	flow.previous, _ = load[grant](f.grant) // Signing in is the way to replace a damaged one.
	if challenge != nil {
		flow.wanted = flow.wanted.with(*challenge)
	}
	flow.found, err = w.discover(ctx, flow.wanted.MetadataURL, options.Client.Issuer)
	if err != nil {
		return err
	}
	if challenge == nil && flow.found.unpublished {
		return errOpen
	}
	g, err := flow.run(ctx)
	if errors.Is(err, ErrScopeRefused) {
		_ = os.Remove(f.wanted) // Or a scope that is never granted would spoil every sign-in.
	}
	if err != nil {
		return err
	}
	return f.replaceGrant(g)
}

// replaceGrant waits for a refresh that is under way, which would otherwise put the old grant back.
func (f files) replaceGrant(g *grant) error {
	unlock, err := f.lock()
	if err != nil {
		return err
	}
	defer unlock()
	if err := save(f.grant, g); err != nil {
		return err
	}
	// Where only calls are refused, nothing else would tell the next sign-in where the metadata is.
	return save(f.wanted, wanted{Format: fileFormat, MetadataURL: f.loadWanted().MetadataURL})
}
