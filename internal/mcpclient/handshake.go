package mcpclient

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ssx-mcp/ssx/canon"
)

// ModernVersion has server/discover; the others have initialize.
const ModernVersion = "2026-07-28"

var legacyVersions = []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}

// LegacyVersion returns the wanted version if it has initialize, or else the newest that does.
func LegacyVersion(wanted string) string {
	return legacyVersions[max(slices.Index(legacyVersions, wanted), 0)]
}

// patience is how long a server that has read a request may stay silent.
var patience = 2 * time.Second

var (
	errSilent    = lostError("the server does not answer")
	errNotModern = errors.New("server/discover: the server does not offer protocol " + ModernVersion + "; a newer ssx may know its versions")
)

// discoverFirst prefers the newest protocol. An older server may refuse
// server/discover, ignore it, hang on it or exit; the last two are a lostError.
func (s *Session) discoverFirst() error {
	discovery := s.discover()
	var initialization *call
	if !s.hears(patience, discovery, discovery) {
		initialization = s.initialize(legacyVersions[0])
		if !s.hears(2*patience, discovery, initialization) {
			return errSilent
		}
		if !discovery.settled() && initialization.settled() && initialization.err == nil {
			return s.adoptLegacy(initialization)
		}
		if !s.hears(patience, discovery, discovery) {
			return errSilent
		}
	}
	modernErr := s.adoptModern(discovery)
	if _, signIn := errors.AsType[signInError](modernErr); modernErr == nil || signIn || overloaded(modernErr) {
		return modernErr
	}
	if initialization == nil {
		initialization = s.initialize(legacyVersions[0])
	}
	err := s.adoptLegacy(initialization)
	if IsMethodNotFound(err) && !IsMethodNotFound(modernErr) {
		return modernErr
	}
	return err
}

// initializeFirst waits as long as it may. It still reaches a server that has
// only the newest protocol, and that discoverFirst gave up on for being slow.
func (s *Session) initializeFirst() error {
	err := s.adoptLegacy(s.initialize(LegacyVersion(s.dialer.client.Version)))
	if IsRefusal(err) {
		if discovery := s.discover(); s.hears(5*patience, discovery, discovery) && s.adoptModern(discovery) == nil {
			return nil
		}
	}
	return err
}

// hears reports whether a call or the link ended in time. The clock runs only
// once the server reads its input, so a slow start is not taken for silence.
func (s *Session) hears(within time.Duration, a, b *call) bool {
	const step = 50 * time.Millisecond
	for within > 0 {
		select {
		case <-a.done:
		case <-b.done:
		case <-s.ctx.Done():
		case <-time.After(step):
			if !s.link.starting() {
				within -= step
			}
			continue
		}
		return true
	}
	return false
}

func (s *Session) discover() *call {
	return s.send("server/discover", map[string]any{"_meta": s.RequestMeta()}, nil)
}

func (s *Session) initialize(version string) *call {
	return s.send("initialize", map[string]any{"protocolVersion": version, "clientInfo": s.dialer.client.Info, "capabilities": s.dialer.client.Capabilities}, nil)
}

func (s *Session) adoptModern(discovery *call) error {
	result, err := s.await(discovery)
	if err != nil {
		return err
	}
	if versions, _ := result["supportedVersions"].([]any); !slices.Contains(versions, any(ModernVersion)) {
		return errNotModern
	}
	meta, _ := result["_meta"].(map[string]any)
	info := meta[mcp.MetaKeyServerInfo]
	if info == nil {
		info = result["serverInfo"]
	}
	s.adopt(ModernVersion, info, result)
	return nil
}

func (s *Session) adoptLegacy(initialization *call) error {
	result, err := s.await(initialization)
	if version := counterOffer(err); version != "" {
		result, err = s.await(s.initialize(version))
	}
	if err != nil {
		return err
	}
	version, _ := result["protocolVersion"].(string)
	if !slices.Contains(legacyVersions, version) && version != ModernVersion {
		return fmt.Errorf("initialize: the server chose the unknown protocol version %q; a newer ssx may know it", s.secrets.quote(version))
	}
	s.adopt(version, result["serverInfo"], result)
	if err := s.Notify("notifications/initialized", struct{}{}); err != nil {
		return fmt.Errorf("notifications/initialized: %w", s.secrets.explain(err))
	}
	return nil
}

// counterOffer returns an older version that a refusal of initialize names.
func counterOffer(err error) string {
	r, ok := errors.AsType[*refusal](err)
	if !ok {
		return ""
	}
	v, _ := canon.Parse(r.data)
	data, _ := v.(map[string]any)
	supported, _ := data["supported"].([]any)
	for _, version := range legacyVersions[1:] {
		if slices.Contains(supported, any(version)) {
			return version
		}
	}
	return ""
}

func (s *Session) adopt(version string, info any, greeting map[string]any) {
	s.link.agreed(version)
	s.Protocol, s.Instructions = version, greeting["instructions"]
	s.Info, _ = info.(map[string]any)
	s.Capabilities, _ = greeting["capabilities"].(map[string]any)
}
