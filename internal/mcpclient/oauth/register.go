package oauth

import (
	"cmp"
	"context"
	"encoding/json"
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

// register gets a client from an issuer. go-sdk's RegisterClient would quote the whole answer in an error.
func (w *web) register(ctx context.Context, i *issuer, redirectURL string, scopes []string) (registration, error) {
	origin := mcpclient.Origin(i.Name)
	if i.RegistrationURL == "" {
		return registration{}, fmt.Errorf("the issuer at %s lets no client register itself; %w", origin, ErrNeedsRegistration)
	}
	request, err := json.Marshal(&oauthex.ClientRegistrationMetadata{
		ClientName:              "ssx",
		ApplicationType:         "native",
		RedirectURIs:            []string{redirectURL},
		TokenEndpointAuthMethod: authMethodToRegister(i),
		GrantTypes:              grantTypesToRegister(i),
		ResponseTypes:           []string{"code"},
		Scope:                   strings.Join(scopes, " "),
	})
	if err != nil {
		return registration{}, err
	}
	status, body, err := w.exchange(ctx, http.MethodPost, i.RegistrationURL, request)
	if err != nil {
		return registration{}, fmt.Errorf("registering a client: %w", err)
	}
	var r registration
	_ = json.Unmarshal(body, &r) // An answer that is not JSON has no id.
	if status >= http.StatusMultipleChoices || r.ID == "" {
		reason := strings.TrimSpace(fmt.Sprintf("HTTP %d %s %.200s", status, errorCode(r.Error), r.Description))
		return registration{}, fmt.Errorf("the issuer at %s registers no client: %s; %w", origin, reason, ErrNeedsRegistration)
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
