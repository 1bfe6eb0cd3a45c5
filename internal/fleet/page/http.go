package page

import (
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// Listen serves the page until stop is called.
func (p *Page) Listen(address string) (actual *net.TCPAddr, stop func(), err error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, nil, err
	}
	actual = listener.Addr().(*net.TCPAddr)
	server := &http.Server{
		Handler:           p.handler(actual.IP.IsLoopback()),
		ReadHeaderTimeout: 10 * time.Second,
		WriteTimeout:      2 * time.Minute,
		IdleTimeout:       time.Minute,
		// Otherwise net/http would answer OPTIONS * by itself.
		DisableGeneralOptionsHandler: true,
	}
	go func() { _ = server.Serve(listener) }()
	// The first visitor then finds a reading, even if the config has broken by then.
	go p.current()
	return actual, func() { _ = server.Close() }, nil
}

func (p *Page) handler(onLoopback bool) http.Handler {
	policy := report.StatusSecurityPolicy()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-store")
		switch {
		case onLoopback && !isLoopbackHost(r.Host):
			// Any site could otherwise read the page, by pointing its own name at this machine.
			http.Error(w, "This page answers only to localhost or a loopback address as its Host.", http.StatusForbidden)
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			w.Header().Set("Allow", "GET, HEAD")
			http.Error(w, "This page is read-only.", http.StatusMethodNotAllowed)
		case r.URL.Path != "/" && r.URL.Path != "/server":
			http.NotFound(w, r)
		default:
			p.serve(w, r)
		}
	})
}

// isLoopbackHost takes any port, since a tunnel may have another.
func isLoopbackHost(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return strings.EqualFold(name, "localhost") || err == nil && address.IsLoopback()
}

func (p *Page) serve(w http.ResponseWriter, r *http.Request) {
	current := p.current()
	if current.err != nil {
		http.Error(w, "The project cannot be read: "+safetext.Lines(current.err.Error()), http.StatusServiceUnavailable)
		return
	}
	html, found := p.render(current, r.URL)
	if !found {
		http.Error(w, "There is no such server.", http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, html)
}

func (p *Page) render(r *reading, address *url.URL) (html string, found bool) {
	p.renders <- struct{}{}
	defer func() { <-p.renders }()

	all := p.status(r)
	if address.Path == "/" {
		return all.ListPage(address.Query(), r.at), true
	}
	name := address.Query().Get("name")
	i := slices.IndexFunc(all.Servers, func(s report.ServerStatus) bool { return s.Name == name })
	if i < 0 {
		return "", false
	}
	details := report.ServerDetails{Result: p.resultFor(all.Servers[i])}
	details.Log, details.LogErr = r.view.Log(name)
	return all.ServerPage(all.Servers[i], details, r.at), true
}
