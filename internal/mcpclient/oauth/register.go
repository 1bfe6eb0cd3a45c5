package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// A registration is an issuer's answer to dynamic client registration (RFC 7591).
type registration struct {
	ID         string `json:"client_id"`
	Secret     string `json:"client_secret"`
	AuthMethod string `json:"token_endpoint_auth_method"`

	Error       string `json:"error"`
	Description string `json:"error_description"`
}

// register gets a client from an issuer.
func (w *web) register(ctx context.Context, i *issuer, redirectURL string, scopes []string) (registration, error) {
	if i.RegistrationURL == "" {
		return registration{}, fmt.Errorf("the issuer at %s lets no client register itself; %w",
			mcpclient.Origin(i.Name), ErrNeedsRegistration)
	}
	client := oauthex.ClientRegistrationMetadata{
		ClientName:              "ssx",
		ApplicationType:         "native",
		RedirectURIs:            []string{redirectURL},
		TokenEndpointAuthMethod: authMethodToRegister(i),
		GrantTypes:              grantTypesToRegister(i),
		ResponseTypes:           []string{"code"},
		Scope:                   strings.Join(scopes, " "),
	}
	r, err := w.postRegistration(ctx, i, &client)
	if errors.Is(err, ErrNeedsRegistration) && client.Scope != "" {
		// Some issuers grant only the scopes that a client has registered. Others refuse a resource's scopes here.
		client.Scope = ""
		return w.postRegistration(ctx, i, &client)
	}
	return r, err
}

// postRegistration makes one attempt. go-sdk's RegisterClient would quote the whole answer in an error.
func (w *web) postRegistration(ctx context.Context, i *issuer, client *oauthex.ClientRegistrationMetadata) (registration, error) {
	request, err := json.Marshal(client)
	if err != nil {
		return registration{}, err
	}
	status, body, err := w.exchange(ctx, http.MethodPost, i.RegistrationURL, request)
	if err == nil && isBusy(status) {
		err = errBusy(i.RegistrationURL, status)
	}
	if err != nil {
		return registration{}, fmt.Errorf("registering a client: %w", err)
	}
	var r registration
	_ = json.Unmarshal(body, &r) // An answer that is not JSON has no id.
	if status >= http.StatusMultipleChoices || r.ID == "" {
		reason := strings.TrimSpace(fmt.Sprintf("HTTP %d %s %.200s", status, errorCode(r.Error), r.Description))
		return registration{}, fmt.Errorf("the issuer at %s registers no client: %s; %w",
			mcpclient.Origin(i.Name), reason, ErrNeedsRegistration)
	}
	return r, nil
}

// authMethodToRegister prefers a public client, since a program on a user's machine can keep no secret.
func authMethodToRegister(i *issuer) string {
	takesSecret := slices.Contains(i.AuthMethods, authBasic) || slices.Contains(i.AuthMethods, authPost)
	if !takesSecret || slices.Contains(i.AuthMethods, authNone) {
		return authNone
	}
	return cmp.Or(i.authMethod(), authPost)
}

func grantTypesToRegister(i *issuer) []string {
	if len(i.GrantTypes) > 0 && !slices.Contains(i.GrantTypes, "refresh_token") {
		return []string{"authorization_code"}
	}
	return []string{"authorization_code", "refresh_token"}
}
