package proxy

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// settings are what a legacy client sets once, and expects to hold on every later connection.
type settings struct {
	mu       sync.Mutex
	logLevel string
	// subscribed holds the URIs of resources.
	subscribed map[string]bool
}

// note records a request that the server has accepted.
func (s *settings) note(m message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch m.method {
	case "logging/setLevel":
		s.logLevel = text(m.params["level"])
	case "resources/subscribe":
		if s.subscribed == nil {
			s.subscribed = map[string]bool{}
		}
		s.subscribed[text(m.params["uri"])] = true
	case "resources/unsubscribe":
		delete(s.subscribed, text(m.params["uri"]))
	}
}

// level returns "" if the client has set none.
func (s *settings) level() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.logLevel
}

func (s *settings) uris() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.subscribed))
}

// changeSetting serves the requests for that, which only the legacy protocol has.
func (x *exchange) changeSetting() (any, *jsonrpc.Error) {
	if !x.server.Modern() {
		result, err := x.pass()
		if err == nil {
			x.settings.note(x.message)
		}
		return result, err
	}
	if x.server.isLost() {
		return nil, errTryAgain
	}
	x.settings.note(x.message)
	switch x.method {
	case "resources/subscribe":
		x.server.listenForResource(text(x.params["uri"]))
	case "resources/unsubscribe":
		x.server.subscriptions.cancel(text(x.params["uri"]))
	}
	return x.completeResult(x.method, map[string]any{}), nil
}

// restoreSettings tells a new connection what the client had told the lost one.
func (g *guard) restoreSettings(c *connection) {
	if c.Modern() {
		for _, uri := range g.settings.uris() {
			c.listenForResource(uri)
		}
		return
	}
	ctx, cancel := context.WithTimeout(c.ctx, g.config.Timeout)
	defer cancel()
	restore := func(method string, params map[string]any) {
		if _, err := c.Call(ctx, method, params); err != nil {
			g.config.Say("a setting of the client could not be restored: " + err.Error())
		}
	}
	if level := g.settings.level(); level != "" {
		restore("logging/setLevel", map[string]any{"level": level})
	}
	for _, uri := range g.settings.uris() {
		restore("resources/subscribe", map[string]any{"uri": uri})
	}
}
