package oauth

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/oauth2"
)

var (
	// ErrIncompleteClient means that [Tokens] got a client with a part missing.
	ErrIncompleteClient = errors.New("client credentials need an issuer, a client id and a client secret")
	// ErrSecretNeedsIssuer means that [SignIn] got a secret and no issuer. The server would choose who gets it.
	ErrSecretNeedsIssuer = errors.New("a client secret goes only to an issuer that you name")
	// ErrNeedsRegistration means that the issuer did not let [SignIn] register a client.
	ErrNeedsRegistration = errors.New("register a client with the issuer, and give its id and its callback's port")
)

// A redactedError has a message that is free of secrets, in place of its cause's.
type redactedError struct {
	message string
	cause   error
}

func (e redactedError) Error() string { return e.message }

func (e redactedError) Unwrap() error { return e.cause }

// redact hides a secret, and drops the token endpoint's own words, which could quote the request.
func redact(err error, secret string) error {
	message := err.Error()
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		message = fmt.Sprintf("the issuer gives no token: HTTP %d %.40s", refused.Response.StatusCode, refused.ErrorCode)
	}
	if secret != "" {
		message = strings.ReplaceAll(message, secret, "[the client secret]")
	}
	return redactedError{message: "OAuth: " + strings.TrimSpace(message), cause: err}
}
