package review

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

// A Predecessor is the pin that a new one will follow in the chain. It is intact, and may have expired.
type Predecessor struct {
	*manifest.Manifest
	File File
	Mark Mark
	// Signers are those of its keys that are trusted for the server, or were when it was made.
	Signers []ed25519.PublicKey
}

// PredecessorOf returns the pin that a new one for the server must follow, or nil if there is none.
// That is the current one, unless the history has a later one, or a trusted one where the current is not.
func (r Reviewer) PredecessorOf(server string, current File) *Predecessor {
	own := r.readPredecessor(server, current)
	newest := r.readPredecessor(server, current.History.Newest)
	switch {
	case own == nil:
		return newest
	case newest == nil:
		return own
	case len(own.Signers) == 0 && len(newest.Signers) > 0, current.History.cameBefore(own.Mark, newest.Mark):
		return newest
	}
	return own
}

// PolicyToCarry returns the stored policy that a new pin starts from. The trusted pin may be nil.
// A pin that has only expired still gives its policy, or each renewal would lift the limits.
func (r Reviewer) PolicyToCarry(pinned *Trusted, predecessor *Predecessor) policy.Policy {
	if pinned != nil || predecessor == nil {
		return pinned.Policy()
	}
	expiry := predecessor.Release().ExpiresAt
	hasExpired := !expiry.IsZero() && !r.now().Before(expiry)
	if hasExpired && len(predecessor.Signers) >= max(r.Expect.Threshold, 1) {
		return storedPolicy(predecessor)
	}
	return nil
}

// CheckChainGoesOn returns an error if a server has a history, and no pin of it can be read for a new one to follow.
// The record of the last release would be lost with it.
func CheckChainGoesOn(current File, predecessor *Predecessor) error {
	newest := current.History.Newest
	if predecessor != nil || newest.Data == nil {
		return nil
	}
	return fmt.Errorf("neither %s nor %s is a whole pin, as after a merge conflict; restore them. "+
		"A new pin would begin the history again, and %w", current.Name, newest.Name, ErrOlder)
}

// readPredecessor returns nil for a file that is no intact pin of the server.
func (r Reviewer) readPredecessor(server string, file File) *Predecessor {
	if file.Data == nil {
		return nil
	}
	m, err := verify.Intact(file.Data, nil)
	if err != nil || m.Surface().Server.Name != server || m.Signature() == nil {
		return nil
	}
	mark, err := markOf(m)
	if err != nil {
		return nil
	}
	p := &Predecessor{Manifest: m, File: File{Name: file.Name, Data: file.Data}, Mark: mark}
	for _, signer := range r.signersOverTime(m) {
		if signer.Trusted {
			p.Signers = append(p.Signers, signer.Key)
		}
	}
	return p
}

// signersOverTime lists who signed an earlier pin. A key that has been retired since still counts for it.
func (r Reviewer) signersOverTime(m *manifest.Manifest) []Signer {
	name := m.Surface().Server.Name
	signers := r.signersOf(m)
	for i, signer := range signers {
		wasTrusted := r.Trust.Check(signer.Key, name, m.Release().ScannedAt) == nil
		signers[i].Trusted = signer.Trusted || wasTrusted
	}
	return signers
}

// signersOf lists each key that has signed an intact manifest, once.
func (r Reviewer) signersOf(m *manifest.Manifest) []Signer {
	var signers []Signer
	for _, signature := range m.Signatures() {
		key := signature.Key
		if slices.ContainsFunc(signers, func(s Signer) bool { return s.Key.Equal(key) }) {
			continue
		}
		isTrusted := r.CheckSigner(key, m.Surface().Server.Name) == nil
		signers = append(signers, Signer{Key: key, Name: r.Trust.Comment(key), Trusted: isTrusted, Revoked: r.Trust.Revokes(key)})
	}
	return signers
}

func (r Reviewer) trustsSigner(m *manifest.Manifest) bool {
	return slices.ContainsFunc(r.signersOf(m), func(s Signer) bool { return s.Trusted })
}

// digest returns what a new pin records as the one before it.
func (p *Predecessor) digest() string {
	if p == nil {
		return ""
	}
	return p.Mark.Digest
}

// origin returns the release that was last pinned from, or nil.
func (p *Predecessor) origin() *manifest.Origin {
	if p == nil {
		return nil
	}
	return p.Release().From
}

// IsRollback reports whether a pin was refused because it may not be the newest.
func IsRollback(err error) bool {
	failure, ok := errors.AsType[*verify.Error](err)
	return ok && (failure.Rule == finding.PinOutdated || failure.Rule == finding.HistoryBroken)
}

func hasKey(list []ed25519.PublicKey, key ed25519.PublicKey) bool {
	return slices.ContainsFunc(list, func(other ed25519.PublicKey) bool { return other.Equal(key) })
}
