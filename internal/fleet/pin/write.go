package pin

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"

	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/internal/signer"
	"github.com/ssx-mcp/ssx/manifest"
)

// ErrKeyNotTrusted means that the project would not accept a manifest that is signed with this run's key.
var ErrKeyNotTrusted = errors.New("ssx watch would refuse a manifest that it signs")

// write signs what the verdict allows. The pin takes effect if it has enough signatures, and otherwise waits.
func (r *Run) write(d *draft) error {
	pin, err := r.sign(d)
	if err != nil {
		return err
	}
	store := d.server.Store()
	unlock, err := store.Lock()
	if err != nil {
		return err
	}
	defer unlock()

	// Consent was to a change from the files that the run began with, so no others are overwritten.
	current, currentErr := d.server.ReadPin()
	waiting, waitingErr := store.ReadWaiting()
	if err := errors.Join(currentErr, waitingErr); err != nil {
		return err
	}
	if !bytes.Equal(current.Data, d.file.Data) || !bytes.Equal(waiting.Data, d.waitingFile.Data) {
		return r.acceptIfSame(current, d)
	}
	if missing := d.server.Reviewer.Missing(pin); missing > 0 {
		return r.leaveWaiting(d, pin, missing)
	}
	return r.install(d, pin)
}

func (r *Run) leaveWaiting(d *draft, pin *review.Trusted, missing int) error {
	path := d.server.Store().Waiting()
	if err := signer.WriteManifest(path, pin.File.Data); err != nil {
		return err
	}
	next := "Another approver runs ssx pin " + safetext.ShellWord(d.server.Name)
	if r.options.AllowOlder {
		next += ", and allows the way back too"
	}
	r.say("%s: Signed, and not in force yet. Signatures still needed: %d. %s.", path, missing, next)
	return nil
}

func (r *Run) install(d *draft, pin *review.Trusted) error {
	store := d.server.Store()
	if d.predecessor != nil && d.predecessor.Mark.Digest == pin.Release().Previous {
		if err := store.Keep(d.predecessor); err != nil {
			return err
		}
	}
	if err := store.Install(pin.File.Data); err != nil {
		return err
	}
	pinned := report.Describe(pin.Surface().Server, len(pin.Surface().Tools))
	if forms := len(pin.Release().Forms); forms > 0 || d.pinned != nil && len(d.pinned.Release().Forms) > 0 {
		pinned += fmt.Sprintf(", and %d that only guard sees", forms)
	}
	r.say("%s: Pinned %s", store.Pin, pinned)
	if d.pinned != nil && !d.pinned.Release().ExpiresAt.IsZero() && pin.Release().ExpiresAt.IsZero() {
		r.options.Warn("the earlier pin of " + d.server.Name + " had an expiry, and this one has none")
	}
	return nil
}

// sign returns the pin with this run's signature. It fails if the project does not trust the key.
func (r *Run) sign(d *draft) (*review.Trusted, error) {
	m, err := r.manifestToSign(d)
	if err != nil {
		return nil, err
	}
	signed, err := r.signer.Add(m)
	if err != nil {
		return nil, err
	}
	// A first key joins the user's list only when it signs, so the list is read again.
	d.server.Reviewer.Trust, err = r.fleet.ReadTrust()
	if err != nil {
		return nil, err
	}
	key, err := r.signer.Key()
	if err != nil {
		return nil, err
	}
	if err := d.server.Reviewer.CheckSigner(key.Public().(ed25519.PublicKey), d.server.Name); err != nil {
		return nil, fmt.Errorf("%w, so %w", err, ErrKeyNotTrusted)
	}
	return d.server.Reviewer.JustSigned(signed)
}

func (r *Run) manifestToSign(d *draft) (*manifest.Manifest, error) {
	if d.verdict.Cosign {
		if r.options.Reason != "" || r.options.Lifetime > 0 {
			r.options.Warn("the waiting pin of " + d.server.Name + " keeps its own reason and expiry, since a cosigner signs the same bytes")
		}
		return d.waiting.Manifest, nil
	}
	now, err := signer.Now()
	if err != nil {
		return nil, err
	}
	release := manifest.Release{
		ScannedAt: now,
		Launch:    d.launches[0],
		Policy:    d.verdict.Policy.Values(),
		Reason:    r.options.Reason,
		From:      d.verdict.From,
		Forms:     d.verdict.Forms,
	}
	if r.options.Lifetime > 0 {
		release.ExpiresAt = now.Add(r.options.Lifetime)
	}
	if d.predecessor != nil {
		release.Previous = d.predecessor.Mark.Digest
		release.PreviousSigners = d.predecessor.Signers
	}
	return manifest.Build(d.surface, release)
}

// acceptIfSame leaves in place what another run has pinned meanwhile. That is a success if it says the same.
func (r *Run) acceptIfSame(current review.File, d *draft) error {
	name := d.server.Name
	theirs, err := d.server.Reviewer.For(name, d.launches...).Admit(current)
	isNew := !bytes.Equal(current.Data, d.file.Data)
	addsNoForm := len(d.verdict.Sightings) == 0 && !r.options.DropForms
	addsNoExpiry := r.options.Lifetime == 0
	if err == nil && isNew && addsNoForm && addsNoExpiry && theirs.Holds(d.surface, d.verdict.Content) {
		r.say("%s: Another run has just pinned the same.", current.Name)
		return nil
	}
	return fmt.Errorf("another run changed %s meanwhile, so this one wrote nothing; run ssx pin %s again",
		current.Name, safetext.ShellWord(name))
}

// repairNewest brings the copy of an unchanged pin up to date, as after a kill or an earlier release of ssx.
func (r *Run) repairNewest(d *draft) error {
	stale := d.file.History.Newest.Data
	if stale == nil || bytes.Equal(stale, d.file.Data) {
		return nil
	}
	store := d.server.Store()
	unlock, err := store.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	current, err := d.server.ReadPin()
	if err != nil || !bytes.Equal(current.Data, d.file.Data) {
		return err
	}
	return store.MarkNewest(current.Data)
}
