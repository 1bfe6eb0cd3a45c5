package oauth

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"github.com/ssx-mcp/ssx/internal/home"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// SignIn signs a person in to the server at an address, by the authorization code
// flow with PKCE, and stores the tokens. Without a client's id it registers one.
//
// It calls browse, in a goroutine, with the page for the person's browser. The
// browser comes back to the given port of 127.0.0.1, or to any if that is 0.
// An error names the server's origin, and nothing else of its address.
func SignIn(ctx context.Context, address string, client Client, port int, browse func(url string)) error {
	challenge, err := fetchChallenge(ctx, address)
	if err != nil {
		return err
	}
	if err := answerChallenge(ctx, address, challenge, client, port, browse); err != nil {
		message := mcpclient.Origin(address) + ": " + mcpclient.Redact(address, err.Error())
		return redactedError{message: message, cause: err}
	}
	return nil
}

// fetchChallenge asks without a token, and returns the headers of the 401 that says where to sign in.
func fetchChallenge(ctx context.Context, address string) (http.Header, error) {
	challenges := make(chan http.Header, 1)
	noToken := func(_ context.Context, refusal *http.Response) (string, error) {
		if refusal != nil {
			offer(challenges, refusal.Header)
		}
		return "", nil
	}
	server := mcpclient.Server{URL: address, Token: noToken}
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
	if len(challenges) > 0 {
		return <-challenges, nil
	}
	if err != nil {
		return nil, err
	}
	return nil, errors.New(mcpclient.Origin(address) + " asks for no sign-in")
}

// answerChallenge listens for the browser, and runs the flow that a server's 401 asks for.
func answerChallenge(
	ctx context.Context, address string, challenge http.Header, client Client, port int, browse func(string),
) error {
	h, err := home.Find()
	if err != nil {
		return err
	}
	if client.Secret != "" && client.Issuer == "" {
		return ErrSecretNeedsIssuer
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return err
	}
	defer listener.Close()

	flow := codeFlow{
		address:     address,
		challenge:   challenge,
		redirectURL: "http://" + listener.Addr().String() + "/callback",
		tokenFile:   h.TokenFile(resourceURL(address)),
	}
	reachedPage := false
	fetchCode := func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
		reachedPage = true
		return awaitCode(ctx, listener, args.URL, browse)
	}
	err = flow.run(ctx, client, fetchCode)
	if err == nil {
		return nil
	}
	err = redact(err, client.Secret)
	if client.ID == "" && !reachedPage && flow.worksWithAnID(ctx) {
		return fmt.Errorf("%w; %w", err, ErrNeedsRegistration)
	}
	return err
}

// A codeFlow is the authorization code flow for one server.
type codeFlow struct {
	address     string
	challenge   http.Header
	redirectURL string
	tokenFile   string
}

// run finds the issuer, registers if the client has no id, gets a code from fetchCode, and stores its tokens.
func (f codeFlow) run(ctx context.Context, client Client, fetchCode auth.AuthorizationCodeFetcher) error {
	config := &auth.AuthorizationCodeHandlerConfig{
		Client:                   issuerClient,
		RedirectURL:              f.redirectURL,
		RequestRefreshToken:      true,
		AcceptUnadvertisedIss:    true,
		AuthorizationCodeFetcher: fetchCode,
		NewTokenSource:           f.store,
	}
	if client.ID != "" {
		config.PreregisteredClient = client.credentials()
	} else {
		config.DynamicClientRegistrationConfig = f.registration()
	}
	handler, err := auth.NewAuthorizationCodeHandler(config)
	if err != nil {
		return err
	}
	return authorize(ctx, handler, f.address, f.challenge)
}

// registration asks for a public client, since a program on a user's machine can keep no secret.
func (f codeFlow) registration() *auth.DynamicClientRegistrationConfig {
	return &auth.DynamicClientRegistrationConfig{
		Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName:              "ssx",
			RedirectURIs:            []string{f.redirectURL},
			TokenEndpointAuthMethod: "none",
			GrantTypes:              []string{"authorization_code", "refresh_token"},
			ResponseTypes:           []string{"code"},
		},
	}
}

// store is go-sdk's only way to hand over the tokens together with the client that can refresh them.
func (f codeFlow) store(_ context.Context, config *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
	g := grant{TokenURL: config.Endpoint.TokenURL, ClientID: config.ClientID, ClientSecret: config.ClientSecret}
	g.setToken(token)
	if err := g.save(f.tokenFile); err != nil {
		return nil, err
	}
	return oauth2.StaticTokenSource(token), nil
}

// worksWithAnID reports whether a client with an id would reach the sign-in page.
// That tells a failed registration from a failed discovery, which go-sdk's errors
// do not. It only reads the metadata, so the made-up id is sent nowhere.
func (f codeFlow) worksWithAnID(ctx context.Context) bool {
	reachedPage := errors.New("the flow has reached the sign-in page")
	stop := func(context.Context, *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
		return nil, reachedPage
	}
	err := f.run(ctx, Client{ID: "ssx"}, stop)
	return errors.Is(err, reachedPage)
}
