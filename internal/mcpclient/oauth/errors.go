package oauth

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

var (
	// ErrIncompleteClient means that [Tokens] got a client with a part missing.
	ErrIncompleteClient = errors.New("client credentials need an issuer, a client id and a client secret")
	// ErrSecretNeedsIssuer means that [SignIn] got a secret and no issuer. The server would choose who gets it.
	ErrSecretNeedsIssuer = errors.New("a client secret goes only to an issuer that you name")
	// ErrNeedsRegistration means that the issuer did not let [SignIn] register a client.
	ErrNeedsRegistration = errors.New("register a client with the issuer, and give its id and its redirect URL")
	// ErrOtherIssuer means that a client belongs to an issuer that the server does not list.
	ErrOtherIssuer = errors.New("if you trust that issuer, name it, with a client that is registered there")
	// ErrNoPKCE means that an issuer's metadata is silent on PKCE, and the user has not vouched for that issuer.
	ErrNoPKCE = errors.New("if you know that it does, name that issuer")
	// ErrScopeRefused means that the issuer does not grant a scope that [SignIn] asked for.
	ErrScopeRefused = errors.New("ask for other scopes")
	// ErrCannotListen means that the browser has no way to bring the answer to the redirect URL.
	ErrCannotListen = errors.New("choose another redirect URL, or paste the answer instead")
)

// A rewordedError has a message of its own, such as one free of secrets, in place of its cause's.
type rewordedError struct {
	message string
	cause   error
}

func (e rewordedError) Error() string { return e.message }

func (e rewordedError) Unwrap() error { return e.cause }

// redact hides secrets in an error's message. It skips one so short that it would match ordinary words.
func redact(err error, secrets ...string) error {
	const minLength = 4
	message := err.Error()
	for _, secret := range secrets {
		if len(secret) >= minLength {
			message = strings.ReplaceAll(message, secret, "[a secret]")
		}
	}
	return rewordedError{message: message, cause: err}
}

// withoutURL leaves only the origin of the URL that net/http quotes.
func withoutURL(err error) error {
	if request, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("%s: %w", mcpclient.Origin(request.URL), request.Err)
	}
	return err
}

// errorCode returns an issuer's code if it looks like one, such as invalid_grant. Anything else could be a secret.
func errorCode(code string) string {
	const maxLength = 40
	if len(code) > maxLength || strings.Trim(code, "abcdefghijklmnopqrstuvwxyz_") != "" {
		return ""
	}
	return code
}
