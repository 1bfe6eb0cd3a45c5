package config

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"path/filepath"

	"github.com/ssx-mcp/ssx/internal/fleet/launch"
)

// A Server is one entry of ssx.yaml or of a client's config.
type Server struct {
	launch.Launch
	Import
	Settings
	Name  string
	Place string
	// Own is set for a server that stands under servers in ssx.yaml.
	Own      bool
	Disabled bool
	// Problem says why the server cannot be used, or is empty.
	Problem string

	// ClientEntries are the enabled imported entries that have the name of this
	// server, if it is one of the project's own. An imported server has those that ssx protect wrote.
	ClientEntries []ClientEntry

	project *Project
	// guardedName is the NAME of an imported entry that runs ssx guard NAME.
	guardedName string
	// protectedName is the NAME that ssx protect wrote into an imported entry for this project.
	protectedName string
	// otherWorkspaces are those in which the server may have been pinned.
	otherWorkspaces []string
}

// Digests returns the digest that a new pin holds, and then those of the other
// spellings of the same launch. A pin that holds any of them is for this launch,
// so an entry can move between a client's config and ssx.yaml.
func (s *Server) Digests() ([]string, error) {
	return s.EquivalentDigests(s.otherWorkspaces)
}

// DifferenceFrom tells how the launch differs from a pinned one, as a phrase such
// as "the variable X is new". It returns "" if the digest does not give that away.
func (s *Server) DifferenceFrom(pinnedDigest string) string {
	return s.Difference(pinnedDigest, s.otherWorkspaces)
}

// Summary returns one line that says what the server runs, or why it is skipped.
func (s *Server) Summary() string {
	switch {
	case s.Disabled:
		return "skipped, because " + cmp.Or(s.whyDisabled, "it is disabled")
	case s.Unreadable:
		return "cannot be read: " + s.Problem
	case s.Problem != "":
		return "skipped (" + s.Place + "), because " + s.Problem
	}
	return s.Launch.Summary()
}

// ManifestFile is where the server's manifest is kept.
func (s *Server) ManifestFile() string {
	return s.project.manifestFile(s.Name)
}

func (p *Project) manifestFile(name string) string {
	return filepath.Join(p.Manifests, FileName(name))
}

// Shard returns which of so many shards has the server, from 0. It goes by the
// name alone, so that adding other servers moves none.
func (s *Server) Shard(shards int) int {
	sum := sha256.Sum256([]byte(s.Name))
	return int(binary.BigEndian.Uint64(sum[:]) % uint64(shards))
}
