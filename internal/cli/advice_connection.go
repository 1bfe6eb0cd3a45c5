package cli

import (
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/mcpclient/oauth"
)

// connectionAdvice names the flags that help to reach a server or to sign in to it.
var connectionAdvice = []adviceRow{
	{mcpclient.ErrNeedsCertificate, "--cert and --cert-key, or tls in ssx.yaml"},
	{mcpclient.ErrNeedsCredentials, "--header 'Authorization: Bearer TOKEN' sends a token"},
	{mcpclient.ErrNeedsSignIn, "--oauth-issuer and --oauth-client-id"},
	{mcpclient.ErrUnknownCA, "--ca, or tls in ssx.yaml"},
	{oauth.ErrCannotListen, "--port, --redirect-url or --no-browser"},
	{oauth.ErrIncompleteClient, "--oauth-issuer, --oauth-client-id and SSX_OAUTH_CLIENT_SECRET"},
	{oauth.ErrNeedsRegistration, "--oauth-client-id, and --port or --redirect-url"},
	{oauth.ErrNoPKCE, "--oauth-issuer"},
	{oauth.ErrOtherIssuer, "--oauth-issuer and --oauth-client-id"},
	{oauth.ErrScopeRefused, "--scope"},
	{oauth.ErrSecretNeedsIssuer, "--oauth-issuer"},
}
