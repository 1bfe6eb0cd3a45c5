package oauth

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
)

// awaitCode sends the browser to the sign-in page, and waits for it to bring the issuer's answer.
func awaitCode(
	ctx context.Context, listener net.Listener, page string, browse func(string),
) (*auth.AuthorizationResult, error) {
	u, err := url.Parse(page)
	if err != nil || (u.Scheme != "https" && u.Scheme != "http") {
		return nil, errors.New("the issuer's sign-in page is not an http or https URL")
	}
	answers := make(chan url.Values, 1)
	server := &http.Server{
		Handler:           callbackHandler(u.Query().Get("state"), answers),
		ReadHeaderTimeout: time.Minute,
	}
	go func() { _ = server.Serve(listener) }()
	defer shutDown(ctx, server)
	go browse(page)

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

// callbackHandler takes only an answer with the given state, since any page can send a browser here.
func callbackHandler(state string, answers chan<- url.Values) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer := r.URL.Query()
		if answer.Get("state") != state {
			http.NotFound(w, r)
			return
		}
		_, _ = fmt.Fprintln(w, "ssx has the issuer's answer. You can close this page.")
		_ = http.NewResponseController(w).Flush()
		offer(answers, answer)
	}
}

// shutDown gives the browser a moment to get its page.
func shutDown(ctx context.Context, server *http.Server) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = server.Shutdown(ctx)
}

// offer sends a value unless the channel is full.
func offer[T any](channel chan<- T, value T) {
	select {
	case channel <- value:
	default:
	}
}
