package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// The ways in which a client shows the token endpoint who it is.
const (
	authNone  = "none"
	authBasic = "client_secret_basic"
	authPost  = "client_secret_post"
)

// An endpoint is where, as whom and for what tokens are asked for. It is a part of a stored grant.
type endpoint struct {
	TokenURL     string `json:"token_url"`
	ClientID     string `json:"client_id"`
	ClientSecret string `json:"client_secret,omitempty"`
	// AuthMethod is "" if it is not known. Then both ways to show a secret are tried.
	AuthMethod string `json:"auth_method,omitempty"`
	Resource   string `json:"resource,omitempty"`
}

// errRefused means that the issuer turned a token request down, and would do so again.
var errRefused = errors.New("the issuer gives no token")

// requestToken makes every token request, so that each names the resource. It
// does so through clientcredentials, since only that lets any grant add a parameter.
func (w *web) requestToken(ctx context.Context, e endpoint, form url.Values) (*oauth2.Token, error) {
	form.Set("resource", e.Resource)
	config := clientcredentials.Config{
		TokenURL:       e.TokenURL,
		ClientID:       e.ClientID,
		ClientSecret:   e.ClientSecret,
		AuthStyle:      e.authStyle(),
		EndpointParams: form,
	}
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, w.client))
	if err != nil {
		return nil, redact(e.explain(err), e.ClientSecret, form.Get("refresh_token"), form.Get("code"))
	}
	return token, nil
}

func (e endpoint) authStyle() oauth2.AuthStyle {
	switch {
	case e.ClientSecret == "" || e.AuthMethod == authPost || e.AuthMethod == authNone:
		return oauth2.AuthStyleInParams
	case e.AuthMethod == authBasic:
		return oauth2.AuthStyleInHeader
	}
	return oauth2.AuthStyleAutoDetect
}

// explain drops the token endpoint's own words, which could quote the request, and keeps its code.
func (e endpoint) explain(err error) error {
	answer, answered := errors.AsType[*oauth2.RetrieveError](err)
	if !answered {
		return fmt.Errorf("asking the issuer for a token: %w", withoutURL(err))
	}
	status := answer.Response.StatusCode
	if isBusy(status) {
		return fmt.Errorf("asking the issuer for a token: %w", errBusy(e.TokenURL, status))
	}
	reason := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, errorCode(answer.ErrorCode)))
	switch {
	case answer.ErrorCode == "invalid_client" || (answer.ErrorCode == "" && status == http.StatusUnauthorized):
		reason += ", so it does not take this client's id or secret"
	case answer.ErrorCode == "invalid_target":
		reason += ", so it does not know this server"
	}
	return fmt.Errorf("%w: %s", errRefused, reason)
}
