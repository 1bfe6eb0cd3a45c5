package mcpclient

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// answerTimeout is how long a server that has read a request may stay silent,
// before another way to greet it is tried.
const answerTimeout = 2 * time.Second

var (
	errSilent    = lostError("the server does not answer")
	errNotModern = errors.New("server/discover: the server does not offer protocol " + ModernVersion +
		"; a newer ssx may know its versions")
)

// discoverFirst prefers the newest protocol. An older server may refuse
// server/discover, ignore it, hang on it or exit. The last two give a lostError.
func (s *Session) discoverFirst() error {
	discovery := s.sendDiscover()
	if s.answers(discovery, answerTimeout) {
		return s.acceptModernOrLegacy(discovery, nil)
	}

	// A server that answers initialize, and still not server/discover, has ignored that.
	initialization := s.sendInitialize(newestLegacyVersion)
	if !s.answersEither(discovery, initialization, 2*answerTimeout) {
		return errSilent
	}
	if !discovery.finished() && initialization.finished() && initialization.err == nil {
		return s.acceptLegacy(initialization)
	}
	if !s.answers(discovery, answerTimeout) {
		return errSilent
	}
	return s.acceptModernOrLegacy(discovery, initialization)
}

// initializeFirst waits as long as it may. It still reaches a server that has
// only the newest protocol, and that discoverFirst gave up on for being slow.
func (s *Session) initializeFirst() error {
	initialization := s.sendInitialize(LegacyVersion(s.dialer.client.Version))
	err := s.acceptLegacy(initialization)
	if !isRefusal(err) {
		return err
	}
	discovery := s.sendDiscover()
	if !s.answers(discovery, 5*answerTimeout) {
		return err
	}
	if modernErr := s.acceptModern(discovery); modernErr != nil {
		return err
	}
	return nil
}

func (s *Session) sendDiscover() *call {
	return s.send("server/discover", map[string]any{"_meta": s.RequestMeta()}, nil)
}

func (s *Session) sendInitialize(version string) *call {
	params := map[string]any{
		"protocolVersion": version,
		"clientInfo":      s.dialer.client.Info,
		"capabilities":    s.dialer.client.Capabilities,
	}
	return s.send("initialize", params, nil)
}

// answers reports whether a call or the link ended in time.
func (s *Session) answers(c *call, timeout time.Duration) bool {
	return s.answersEither(c, c, timeout)
}

// answersEither reports whether one of two calls or the link ended in time. The clock
// runs only once the server reads its input, so a slow start is not taken for silence.
func (s *Session) answersEither(a, b *call, timeout time.Duration) bool {
	const step = 50 * time.Millisecond
	for timeout > 0 {
		select {
		case <-a.done:
			return true
		case <-b.done:
			return true
		case <-s.ctx.Done():
			return true
		case <-time.After(step):
			if !s.link.starting() {
				timeout -= step
			}
		}
	}
	return false
}

// acceptModernOrLegacy falls back on initialize, which it sends if initialization is nil.
func (s *Session) acceptModernOrLegacy(discovery, initialization *call) error {
	modernErr := s.acceptModern(discovery)
	if modernErr == nil || isTokenError(modernErr) || isOverload(modernErr) {
		return modernErr
	}
	if initialization == nil {
		initialization = s.sendInitialize(newestLegacyVersion)
	}
	legacyErr := s.acceptLegacy(initialization)
	if isMethodNotFound(legacyErr) && !isMethodNotFound(modernErr) {
		return modernErr // The server is a modern one, so that error says more.
	}
	return legacyErr
}

// acceptModern completes the handshake with the answer to server/discover.
func (s *Session) acceptModern(discovery *call) error {
	result, err := s.await(discovery)
	// While a server is being upgraded, it may refuse a version and yet name it as one to use.
	if listsVersion(supportedVersions(err), ModernVersion) {
		result, err = s.await(s.sendDiscover())
	}
	if err != nil {
		return err
	}
	if !listsVersion(result["supportedVersions"], ModernVersion) {
		return errNotModern
	}
	meta, _ := result["_meta"].(map[string]any)
	info := meta[mcp.MetaKeyServerInfo]
	if info == nil {
		info = result["serverInfo"]
	}
	s.accept(ModernVersion, info, result)
	return nil
}

// acceptLegacy completes the handshake with the answer to initialize.
func (s *Session) acceptLegacy(initialization *call) error {
	result, err := s.await(initialization)
	if older := counterOffer(err); older != "" {
		result, err = s.await(s.sendInitialize(older))
	}
	if err != nil {
		return err
	}
	version, _ := result["protocolVersion"].(string)
	if !slices.Contains(legacyVersions, version) && version != ModernVersion {
		return fmt.Errorf("initialize: the server chose the unknown protocol version %q; a newer ssx may know it",
			s.secrets.quote(version))
	}
	s.accept(version, result["serverInfo"], result)
	if err := s.Notify("notifications/initialized", struct{}{}); err != nil {
		return fmt.Errorf("notifications/initialized: %w", s.secrets.explain(err))
	}
	return nil
}

// accept records what the server said of itself.
func (s *Session) accept(version string, info any, result map[string]any) {
	s.link.setVersion(version)
	s.Protocol = version
	s.Info, _ = info.(map[string]any)
	s.Capabilities, _ = result["capabilities"].(map[string]any)
	s.Instructions = result["instructions"]
}
