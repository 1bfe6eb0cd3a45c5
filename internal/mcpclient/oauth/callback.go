package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// pastePort stands in the redirect URL where nothing listens, and the user has chosen no port.
const pastePort = 49617

// A callback is the way by which the issuer's answer gets from the browser to ssx.
type callback struct {
	url       string
	listeners []net.Listener // none if the user pastes the answer
}

// openCallback settles the redirect URL, and listens there unless the user will paste the answer.
func openCallback(options SignInOptions) (*callback, error) {
	pastes := options.Paste != nil
	if options.RedirectURL == "" && pastes {
		return &callback{url: defaultRedirectURL(cmp.Or(options.Port, pastePort))}, nil
	}
	address := cmp.Or(options.RedirectURL, defaultRedirectURL(options.Port))
	u, err := url.Parse(address)
	if err != nil || !mcpclient.IsPrivate(u) || u.Fragment != "" {
		return nil, errors.New("the redirect URL must be https, or http on localhost or 127.0.0.1, and have no fragment")
	}
	if pastes {
		return &callback{url: address}, nil
	}
	listeners, err := listen(u)
	if err != nil {
		return nil, fmt.Errorf("%w; %w", err, ErrCannotListen)
	}
	if u.Port() == "0" {
		port := listeners[0].Addr().(*net.TCPAddr).Port
		u.Host = net.JoinHostPort(u.Hostname(), strconv.Itoa(port))
		address = u.String()
	}
	return &callback{url: address, listeners: listeners}, nil
}

func defaultRedirectURL(port int) string {
	return fmt.Sprintf("http://127.0.0.1:%d/callback", port)
}

// listen takes both loopback addresses for a name, since a browser may choose either.
func listen(u *url.URL) ([]net.Listener, error) {
	if u.Scheme != "http" {
		return nil, errors.New("ssx can listen only at an http URL on this machine")
	}
	isName := net.ParseIP(u.Hostname()) == nil
	host := u.Hostname()
	if isName {
		host = "127.0.0.1"
	}
	first, err := net.Listen("tcp", net.JoinHostPort(host, cmp.Or(u.Port(), "80")))
	if err != nil {
		return nil, err
	}
	listeners := []net.Listener{first}
	if isName {
		// A machine may have no IPv6.
		second, err := net.Listen("tcp", fmt.Sprintf("[::1]:%d", first.Addr().(*net.TCPAddr).Port))
		if err == nil {
			listeners = append(listeners, second)
		}
	}
	return listeners, nil
}

func (c *callback) close() {
	for _, listener := range c.listeners {
		_ = listener.Close()
	}
}

// An answer is the query with which the issuer sends the browser back, or the reason why there is none.
type answer struct {
	query url.Values
	err   error
}

// await sends the user to the sign-in page, and waits for the answer that has the given state.
func (c *callback) await(ctx context.Context, options SignInOptions, page, state string) (url.Values, error) {
	answers := make(chan answer, 1)
	server := &http.Server{Handler: callbackHandler(state, answers), ReadHeaderTimeout: time.Minute}
	for _, listener := range c.listeners {
		go func() { _ = server.Serve(listener) }()
	}
	defer shutDown(ctx, server)
	if options.Paste != nil {
		go func() { offer(answers, readPasted(options.Paste(page), state)) }()
	} else {
		go options.Browse(page)
	}

	select {
	case a := <-answers:
		return a.query, a.err
	case <-ctx.Done():
		return nil, errNobodySignedIn(context.Cause(ctx))
	}
}

func errNobodySignedIn(cause error) error {
	if errors.Is(cause, context.DeadlineExceeded) {
		return rewordedError{message: "the sign-in was not finished in time; try again, or allow more time", cause: cause}
	}
	return fmt.Errorf("nobody signed in: %w", cause)
}

// readPasted does not quote the text, which may hold a code.
func readPasted(text, state string) answer {
	// Only the query matters, so quotes around the address or a missing scheme do no harm.
	_, query, _ := strings.Cut(strings.Trim(text, " \t\r\n\"'<>"), "?")
	u, err := url.Parse("?" + query)
	if err != nil || (!u.Query().Has("code") && !u.Query().Has("error")) {
		return answer{err: errors.New("the address at which the browser ended was not pasted; sign in again, and paste all of it")}
	}
	if u.Query().Get("state") != state {
		return answer{err: errors.New("the pasted address belongs to another sign-in; sign in again, on the new page")}
	}
	return answer{query: u.Query()}
}

// callbackHandler takes only an answer with the given state, since any page can send a browser here.
func callbackHandler(state string, answers chan<- answer) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		if query.Get("state") != state {
			http.NotFound(w, r)
			return
		}
		_, _ = fmt.Fprintln(w, "ssx has the issuer's answer. You can close this page.")
		_ = http.NewResponseController(w).Flush()
		offer(answers, answer{query: query})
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
