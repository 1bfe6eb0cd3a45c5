package review

import (
	"cmp"
	"crypto/ed25519"
	"fmt"
	"slices"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/version"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

// ErrOlder is wrapped by the refusal of an older release, or of an earlier pin in the place of a later one.
const ErrOlder = Refusal("going back takes your explicit word")

// A Publisher vouches for the releases of one server. Its keys are not trusted to pin.
type Publisher struct {
	Trust keys.TrustList
	// Name is what the publisher's manifests call the server. It may be empty.
	Name string
}

// AdmitRelease is [Reviewer.Admit] for a publisher's manifest that the user has named.
// The project's keys count, and so do those of the server's publisher.
func (r Reviewer) AdmitRelease(file File) (*Trusted, error) {
	return r.admitRelease(file, r.Trust)
}

func (r Reviewer) admitRelease(file File, trust keys.TrustList) (*Trusted, error) {
	// A project's threshold is for its pins, so nothing of r is expected here.
	releases := Reviewer{Trust: trust, Expect: verify.Expect{Now: r.Expect.Now}}
	if r.Publisher != nil {
		releases.Trust = slices.Concat(trust, r.Publisher.Trust)
		releases.Expect.ServerName = r.Publisher.Name
	}
	release, err := releases.Admit(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	return release, nil
}

// AdmitPublished is [Reviewer.AdmitRelease] for the manifest that the server's publisher has put out.
// Only the publisher's keys count, less those that the user or the project has revoked.
func (r Reviewer) AdmitPublished(file File) (*Trusted, error) {
	revocations := slices.DeleteFunc(slices.Clone(r.Trust), func(e keys.Entry) bool { return !e.Revoked })
	return r.admitRelease(file, revocations)
}

// Covers returns an error unless the release holds all of a surface, and nothing else.
func (t *Trusted) Covers(surface *manifest.Surface) error {
	if len(t.differencesFrom(surface)) == 0 {
		return nil
	}
	return fmt.Errorf("%s, the release %s, differs from what the server offers", t.File.Name, describeRelease(t.origin()))
}

// Holds reports whether a pin has a surface, with the policy and the release of that content.
func (t *Trusted) Holds(surface *manifest.Surface, content Content) bool {
	hasRelease := content.From == nil || sameOrigin(content.From, t.Release().From)
	return hasRelease && t.Policy().Equal(content.Policy) && t.Covers(surface) == nil
}

// origin returns what a pin remembers of the release. A key that is not trusted
// is left out, or a thief could outlast a revocation by adding a key of its own.
func (t *Trusted) origin() *manifest.Origin {
	server := t.Surface().Server
	origin := &manifest.Origin{
		Name:      server.Name,
		Version:   server.Version,
		ScannedAt: t.Release().ScannedAt,
	}
	origin.Digest, _ = t.Digest() // Its signature holds, so it has signed bytes.
	for _, signer := range t.trustedSigners() {
		origin.Keys = append(origin.Keys, signer.Key)
	}
	return origin
}

// checkScope returns an error unless a release may vouch for the project's server of that name.
// The earlier release, if there is one, is that of a trusted pin.
func (r Reviewer) checkScope(release *Trusted, server string, earlier *manifest.Origin) error {
	published := release.Surface().Server.Name
	isTied := earlier != nil && len(earlier.Keys) > 0 && earlier.Name == published
	isFollowed := r.Publisher != nil && published == cmp.Or(r.Publisher.Name, server)
	if isTied || isFollowed {
		return nil
	}
	if r.Publisher != nil && r.Publisher.Name == "" && !r.trustsSigner(release.Manifest) {
		return fmt.Errorf("%s is for the server %q; give that as the publisher's name in the project, so that it vouches for %q",
			release.File.Name, published, server)
	}
	var doubt error
	for _, signer := range release.trustedSigners() {
		doubt = r.CheckSigner(signer.Key, server)
		if doubt == nil {
			return nil
		}
	}
	return fmt.Errorf("%s is for the server %q, and does not vouch for %q: %w", release.File.Name, published, server, doubt)
}

// checkNotOlder returns an error if a release is older than the one that was last pinned from. Either may be nil.
func checkNotOlder(release, earlier *manifest.Origin) error {
	if release == nil || earlier == nil {
		return nil
	}
	order, readable := version.Compare(release.Version, earlier.Version)
	if !readable || order == 0 {
		order = release.ScannedAt.Compare(earlier.ScannedAt)
	}
	if order >= 0 {
		return nil
	}
	return fmt.Errorf("the release %s is older than %s, which was pinned from before",
		describeRelease(release), describeRelease(earlier))
}

func sameRelease(a, b *manifest.Origin) bool {
	return a != nil && b != nil && a.Digest == b.Digest
}

// sameOrigin also compares the keys. A release that a publisher's next key has cosigned is worth recording again.
func sameOrigin(release, recorded *manifest.Origin) bool {
	isNew := func(key ed25519.PublicKey) bool { return !hasKey(recorded.Keys, key) }
	return sameRelease(release, recorded) && !slices.ContainsFunc(release.Keys, isNew)
}

func describeRelease(release *manifest.Origin) string {
	return fmt.Sprintf("%.80q of %s", release.Version, release.ScannedAt.UTC().Format(time.RFC3339))
}

// checkPublisherStands returns an error if a pin rests on the word of a publisher whose keys are all revoked.
func (r Reviewer) checkPublisherStands(from *manifest.Origin) error {
	if from == nil || len(from.Keys) == 0 || len(r.withoutRevoked(from).Keys) > 0 {
		return nil
	}
	return &verify.Error{Rule: finding.SignerRevoked, Message: fmt.Sprintf(
		"it was pinned from the release %s, whose key %s is revoked; review the server again with ssx pin",
		describeRelease(from), keys.Fingerprint(from.Keys[0]))}
}

// withoutRevoked returns a copy of the record that has no revoked key.
func (r Reviewer) withoutRevoked(from *manifest.Origin) *manifest.Origin {
	kept := *from
	kept.Keys = nil
	for _, key := range from.Keys {
		isRevoked := r.Trust.Revokes(key) || r.Publisher != nil && r.Publisher.Trust.Revokes(key)
		if !isRevoked {
			kept.Keys = append(kept.Keys, key)
		}
	}
	return &kept
}

// A SignedRelease is a publisher's release that accounts for all of a server's drift.
type SignedRelease struct {
	Version string
	Signer  Signer
}

// findRelease looks for a release that could be pinned in the place of a pin, with nobody's consent to the surface.
func (r Reviewer) findRelease(fetch func() (File, error), pin *Trusted, live *manifest.Surface) (*SignedRelease, error) {
	file, err := fetch()
	if err != nil {
		return nil, err
	}
	release, err := r.AdmitPublished(file)
	if err != nil {
		return nil, err
	}
	earlier := pin.Release().From
	err = cmp.Or(
		release.Covers(live),
		r.checkScope(release, live.Server.Name, earlier),
		checkNotOlder(release.origin(), earlier),
	)
	if err != nil {
		return nil, err
	}
	return &SignedRelease{Version: release.Surface().Server.Version, Signer: release.trustedSigners()[0]}, nil
}
