package oauth

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"github.com/ssx-mcp/ssx/internal/home"
)

// Login answers the headers of a server's 401 with the authorization code flow and PKCE, and
// stores the tokens. Without a client's id it registers one. It calls visit with
// the page for the user's browser, which comes back to the loopback port.
func Login(ctx context.Context, serverURL string, challenge http.Header, client Client, port int, visit func(page string)) error {
	h, err := home.Find()
	if err != nil {
		return err
	}
	if client.Secret != "" && client.Issuer == "" {
		return errors.New("a client secret goes only to the issuer that --oauth-issuer names")
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return err
	}
	defer listener.Close()
	config := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL: "http://" + listener.Addr().String() + "/callback", RequestRefreshToken: true, AcceptUnadvertisedIss: true, Client: web,
		AuthorizationCodeFetcher: func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			return awaitCode(ctx, listener, args.URL, visit)
		},
		NewTokenSource: func(_ context.Context, c *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			g := grant{TokenURL: c.Endpoint.TokenURL, ClientID: c.ClientID, ClientSecret: c.ClientSecret}
			return oauth2.StaticTokenSource(token), g.save(h.TokenFile(resource(serverURL)), token)
		},
	}
	if client.ID != "" {
		config.PreregisteredClient = client.credentials()
	} else {
		config.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "ssx", RedirectURIs: []string{config.RedirectURL}, TokenEndpointAuthMethod: "none",
			GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
		}}
	}
	handler, err := auth.NewAuthorizationCodeHandler(config)
	if err == nil {
		err = authorize(ctx, handler, serverURL, challenge)
	}
	if err != nil && client.ID == "" && strings.Contains(err.Error(), "regist") {
		return fmt.Errorf("%w; register a client with the issuer, and give --oauth-client-id and --port", failure(err, ""))
	} else if err != nil {
		return failure(err, client.Secret)
	}
	return nil
}

func awaitCode(ctx context.Context, listener net.Listener, page string, visit func(string)) (*auth.AuthorizationResult, error) {
	u, err := url.Parse(page)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" {
		return nil, errors.New("the issuer's sign-in page is not an http or https URL")
	}
	answers := make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("state") != u.Query().Get("state") { // any page can send a browser here
			http.NotFound(w, r)
			return
		}
		_, _ = fmt.Fprintln(w, "ssx has the issuer's answer. You can close this page.")
		_ = http.NewResponseController(w).Flush()
		select {
		case answers <- r.URL.Query():
		default:
		}
	})}
	go func() { _ = server.Serve(listener) }()
	defer func() {
		grace, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = server.Shutdown(grace)
	}()
	go visit(page)
	select {
	case answer := <-answers:
		if answer.Get("code") == "" {
			return nil, fmt.Errorf("the sign-in was refused: %.80s", answer.Get("error"))
		}
		return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
	case <-ctx.Done():
		return nil, fmt.Errorf("nobody signed in: %w", context.Cause(ctx))
	}
}
