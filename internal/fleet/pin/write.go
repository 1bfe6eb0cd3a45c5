package pin

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/signer"
	"github.com/ssx-mcp/ssx/manifest"
)

// ErrKeyNotTrusted means that the project would not accept a manifest that is signed with this run's key.
var ErrKeyNotTrusted = errors.New("ssx watch would refuse a manifest that it signs")

// write signs the surface, and puts it in place of the manifest that the run began with.
func (r *Run) write(d *draft, surface *manifest.Surface, rules policy.Policy) error {
	data, err := r.sign(d, surface, rules)
	if err != nil {
		return err
	}
	path := d.file.Name
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	unlock, err := atomicfile.Lock(path)
	if err != nil {
		return err
	}
	defer unlock()

	// Consent was to a change from the manifest that the run began with, so no other is overwritten.
	current, err := d.server.ReadPin()
	if err != nil {
		return err
	}
	if !bytes.Equal(current.Data, d.file.Data) {
		return r.acceptIfSame(current, d, surface, rules)
	}
	if err := signer.WriteManifest(path, data); err != nil {
		return err
	}
	r.say("%s: Pinned %s", path, report.Describe(surface.Server, len(surface.Tools)))
	return nil
}

// sign returns the manifest's file. It fails if the project does not trust the signing key.
func (r *Run) sign(d *draft, surface *manifest.Surface, rules policy.Policy) ([]byte, error) {
	now, err := signer.Now()
	if err != nil {
		return nil, err
	}
	unsigned, err := manifest.Build(surface, manifest.Release{ScannedAt: now, Launch: d.launches[0], Policy: rules.Values()})
	if err != nil {
		return nil, err
	}
	signed, err := r.signer.Sign(unsigned)
	if err != nil {
		return nil, err
	}
	// A first key joins the user's list only when it signs, so the list is read again.
	d.server.Reviewer.Trust, err = r.fleet.ReadTrust()
	if err != nil {
		return nil, err
	}
	if err := d.server.Reviewer.CheckSigner(signed.Signature().Key, d.server.Name); err != nil {
		return nil, fmt.Errorf("%w, so %w", err, ErrKeyNotTrusted)
	}
	return signed.Encode()
}

// acceptIfSame leaves in place what another run has pinned meanwhile. That is a success if it says the same.
func (r *Run) acceptIfSame(current review.File, d *draft, surface *manifest.Surface, rules policy.Policy) error {
	name := d.server.Name
	theirs, err := d.server.Reviewer.For(name, d.launches...).Admit(current)
	if err == nil && theirs.Policy().Equal(rules) && len(review.Differences(theirs.Surface(), surface)) == 0 {
		r.say("%s: Another run has just pinned the same.", current.Name)
		return nil
	}
	return fmt.Errorf("another run changed %s meanwhile, so this one wrote nothing; run ssx pin %s again", current.Name, name)
}
