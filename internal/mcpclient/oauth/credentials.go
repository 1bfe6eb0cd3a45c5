package oauth

import (
	"context"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/auth/extauth"
)

// clientTokens gets tokens by the client credentials flow, and stores none.
func clientTokens(address string, client Client) (TokenFunc, error) {
	if client.Issuer == "" || client.ID == "" || client.Secret == "" {
		return nil, ErrIncompleteClient
	}
	handler, err := extauth.NewClientCredentialsHandler(&extauth.ClientCredentialsHandlerConfig{
		Credentials: client.credentials(),
		HTTPClient:  issuerClient,
	})
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, refusal *http.Response) (string, error) {
		if refusal != nil {
			if err := authorize(ctx, handler, address, refusal.Header); err != nil {
				return "", redact(err, client.Secret)
			}
		}
		source, _ := handler.TokenSource(ctx) // This handler's never fails.
		if source == nil {
			return "", nil // Only the server's first refusal says where the issuer is.
		}
		token, err := source.Token()
		if err != nil {
			return "", redact(err, client.Secret)
		}
		return token.AccessToken, nil
	}, nil
}
