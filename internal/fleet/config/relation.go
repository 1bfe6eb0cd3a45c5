package config

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/internal/fleet/clients"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
)

// A Relation says what a client's entry runs, compared with the server of the
// same name under servers in ssx.yaml.
type Relation int

const (
	// Differs is anything but the others, including what cannot be read.
	Differs Relation = iota
	// SameLaunch is the server's own launch, in any spelling.
	SameLaunch
	// Guarded is ssx guard for this very server, with this project's manifest and no other trust or policy.
	Guarded
	// Observed is such a guard in observe mode, in which it refuses nothing.
	Observed
	// Stranded is an entry that ssx protect wrote, whose ssx is no longer there. Only a [ClientEntry] has it.
	Stranded
)

// A ClientEntry is an imported entry, compared with the server that it stands for.
type ClientEntry struct {
	clients.Origin
	Place string
	// Digest is that of the entry's launch as it is written, with the guard if it has one.
	Digest   string
	Relation Relation
	// Reason says why the entry differs, as in "it guards another server". It is
	// empty for the other relations, apart from Stranded.
	Reason string
	// HasStep is set if Reason also says what to do.
	HasStep bool
}

// linkEntries tells each server about the imported entries that bear on it.
func (p *Project) linkEntries(entries []clients.Entry) {
	byName := map[string][]clients.Entry{}
	for _, entry := range entries {
		byName[entry.Name] = append(byName[entry.Name], entry)
	}
	for _, s := range p.Servers {
		for _, entry := range byName[s.Name] {
			if !slices.Contains(s.otherWorkspaces, entry.Launch.Workspace) {
				s.otherWorkspaces = append(s.otherWorkspaces, entry.Launch.Workspace)
			}
			if s.Own && !s.Disabled && !entry.Disabled {
				s.ClientEntries = append(s.ClientEntries, s.compare(entry))
			}
		}
	}
}

// linkGuards tells each imported server about the entries that hold its launch behind a guard.
// The rest of such an entry is no part of the launch, so no pin would notice a change there.
func (p *Project) linkGuards() {
	byName := map[string]*Server{}
	for _, s := range p.Servers {
		byName[s.Name] = s
	}
	for _, entry := range p.imported {
		s := byName[entry.server.Name]
		hasLaunch := entry.Guard != nil && entry.Guard.HasLaunch
		if hasLaunch && !entry.Disabled && s != nil && !s.Own && s.Problem == "" {
			s.ClientEntries = append(s.ClientEntries, s.compare(entry.Entry))
		}
	}
}

// compare relates an imported entry to the server whose name it has.
func (s *Server) compare(entry clients.Entry) ClientEntry {
	digest, _ := entry.Launch.Digest() // An unreadable env file also fails the comparison.
	relation, err := s.RelationTo(entry)
	if missing := CheckProgram(entry); err == nil && missing != nil {
		relation, err = Stranded, missing
	}
	result := ClientEntry{Origin: entry.Origin, Place: entry.Place, Digest: digest, Relation: relation}
	if err != nil {
		result.Reason = err.Error()
		_, result.HasStep = errors.AsType[Fault](err)
	}
	return result
}

// RelationTo says what an entry runs. It returns an error exactly when the entry differs.
func (s *Server) RelationTo(entry clients.Entry) (Relation, error) {
	if err := CheckStrays(entry); err != nil {
		return Differs, err
	}
	if entry.Problem != "" {
		return Differs, errors.New(entry.Problem)
	}
	if entry.Guard == nil {
		if err := s.checkSameLaunch(entry.Launch); err != nil {
			return Differs, err
		}
		return SameLaunch, nil
	}
	if err := s.checkGuard(entry); err != nil {
		return Differs, err
	}
	if isObserving(entry.Guard) {
		return Observed, nil
	}
	return Guarded, nil
}

// checkSameLaunch returns how another launch differs from the server's, or nil.
func (s *Server) checkSameLaunch(other launch.Launch) error {
	// A client signs in by itself, so its entry has no OAuth or TLS settings to compare.
	// Those of a guard are compared with its flags.
	other.OAuth = s.OAuth
	other.TLS = s.TLS
	same, err := s.RunsTheSame(other)
	if err != nil {
		return err
	}
	if same {
		return nil
	}
	if other.URL == "" && s.URL == "" && slices.Equal(other.Argv(), s.Argv()) {
		return errors.New("it has other variables, or runs in another folder")
	}
	if other.URL != "" && other.URL == s.URL {
		return errors.New("it has other headers")
	}
	return fmt.Errorf("it has another launch: %s", other.Summary())
}
