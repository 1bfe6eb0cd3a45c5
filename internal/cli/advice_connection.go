package cli

import (
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/mcpclient/oauth"
)

// connectionAdvice names the flags that help to reach a server or to sign in to it.
var connectionAdvice = []adviceRow{
	{mcpclient.ErrNeedsCredentials, "--header 'Authorization: Bearer TOKEN' sends a token"},
	{mcpclient.ErrNeedsSignIn, "--oauth-issuer and --oauth-client-id"},
	{oauth.ErrIncompleteClient, "--oauth-issuer, --oauth-client-id and SSX_OAUTH_CLIENT_SECRET"},
	{oauth.ErrNeedsRegistration, "--oauth-client-id and --port"},
	{oauth.ErrSecretNeedsIssuer, "--oauth-issuer"},
}
