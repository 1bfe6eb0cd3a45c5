package fleet

import (
	"slices"

	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/manifest"
)

// AsPinned returns the server with the launch that the first release read from its
// entry, if the pin holds that one. The pin so stays good, and yet the server is
// given no variable or file that nobody agreed to. Whether the pin is trusted is
// decided later, as for any other.
func (s *Server) AsPinned(pin review.File) *Server {
	earlier, differs := s.EarlierLaunch()
	if !differs {
		return s
	}
	m, err := manifest.Parse(pin.Data)
	if err != nil {
		return s
	}
	pinned := m.Release().Launch
	// An unreadable env file is reported when the server is used.
	current, _ := s.Digests()
	digest, _ := earlier.Digest()
	if digest != pinned || slices.Contains(current, pinned) {
		return s
	}
	s.warn(s.Name + " is checked as it was pinned, which is not quite as its client starts it; " +
		"ssx pin " + safetext.ShellWord(s.Name) + " shows how it runs now")
	entry := *s.Server
	entry.Launch = earlier
	asPinned := *s
	asPinned.Server = &entry
	return &asPinned
}
