package config

import (
	"fmt"
	"slices"
	"time"
)

// Settings are what ssx.yaml says of a server, apart from its launch.
type Settings struct {
	// Timeout is 0 where ssx.yaml gives none.
	Timeout time.Duration
	Policy  []string
	Ignore  []Waiver
	FailOn  []string
	// Threshold is 0 where the project's applies.
	Threshold int
	// Publisher is nil unless the server's releases are followed.
	Publisher *Publisher

	guardSettings *GuardSettings
}

// isOnlySettings reports whether an entry under servers has no launch, and so is about an imported server.
func (s *Server) isOnlySettings() bool {
	return !s.Disabled && len(s.Command) == 0 && s.URL == ""
}

// splitSettings tells the project's own servers from the settings for imported ones.
func splitSettings(entries []*Server) (own, settings []*Server) {
	for _, s := range entries {
		if s.isOnlySettings() {
			settings = append(settings, s)
		} else {
			own = append(own, s)
		}
	}
	return own, settings
}

// applySettings gives each imported server the settings under its name.
func (p *Project) applySettings(entries []*Server) error {
	for _, settings := range entries {
		i := slices.IndexFunc(p.Servers, func(s *Server) bool { return s.Name == settings.Name })
		if i < 0 && p.UnreadableImports() != nil {
			continue // The server may be in such a file. That is reported, and must not stop the others.
		}
		if i < 0 {
			return fmt.Errorf("%s: %q needs either a command or a url, since no imported server has that name",
				settings.Place, settings.Name)
		}
		p.Servers[i].Settings = settings.Settings
		if err := checkPublisher(p.Servers[i]); err != nil {
			return fmt.Errorf("%s: %w", settings.Place, err)
		}
	}
	return nil
}
