package review

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

// Trusted is a manifest that [Reviewer.Admit] has accepted.
type Trusted struct {
	*manifest.Manifest
	File    File
	Signers []Signer
	// Mark is set for a pin that was read with its history.
	Mark Mark
	// Until is when the manifest expires or gets too old, or the trust in a signer or a waiver runs out. It is zero for never.
	Until time.Time
}

// Admit decides whether a manifest is trusted for a server. It must be intact,
// signed by enough keys that are trusted for the server's name, unexpired, and all
// that the reviewer expects. A pin must also be the newest, and not rest on a revoked publisher.
// Every error is a [*verify.Error].
//
// A server that has no manifest is given as a file without data.
func (r Reviewer) Admit(file File) (*Trusted, error) {
	// The clock is read once, so that no deadline can pass between the check and Until.
	r.Expect.Now = r.now()
	if len(r.Launches) > 0 && file.Data == nil {
		return nil, r.unpinned("it is not pinned")
	}
	m, err := verify.Manifest(file.Data, r.Trust, r.Expect)
	if failure, ok := errors.AsType[*verify.Error](err); ok && file.History != nil {
		return nil, explainPinFailure(file, failure)
	}
	if err != nil {
		return nil, err
	}
	return r.admitVerified(m, file)
}

// wouldAdmit is [Reviewer.Admit] for a manifest that has been found intact, so that it is not read twice.
// It is for a reviewer that sets no threshold.
func (r Reviewer) wouldAdmit(m *manifest.Manifest, file File) bool {
	r.Expect.Now = r.now()
	if !r.trustsSigner(m) || r.Expect.Check(m) != nil {
		return false
	}
	_, err := r.admitVerified(m, file)
	return err == nil
}

// admitVerified makes the checks that package verify cannot.
func (r Reviewer) admitVerified(m *manifest.Manifest, file File) (*Trusted, error) {
	trusted := &Trusted{Manifest: m, File: file, Signers: r.signersOf(m), Until: r.trustedUntil(m)}
	err := cmp.Or(checkBelongs(m, file, r.Expect.Now), trusted.checkHistory(), r.checkPublisherStands(m.Release().From))
	if err != nil {
		return nil, err
	}
	if len(r.Launches) == 0 || trusted.Pins(r.Launches) {
		return trusted, nil
	}
	if m.Release().Launch == "" {
		return nil, r.unpinned("its manifest pins no launch")
	}
	// The digest makes each further change to the launch a new alert.
	return nil, r.unpinned("its command, folder, URL or variables have changed since it was pinned " +
		"(the launch is now " + shortDigest(r.Launches[0]) + ")")
}

// explainPinFailure says what is wrong with a pin that did not pass verification.
func explainPinFailure(file File, failure *verify.Error) error {
	// An expired pin may be renewed, and its log still holds. Neither is true if a later pin is known.
	if failure.Rule == finding.ManifestExpired {
		if expired, err := manifest.Parse(file.Data); err == nil {
			pin := Trusted{Manifest: expired, File: file}
			if err := pin.checkHistory(); err != nil {
				return err
			}
		}
	}
	// A pin is the user's own, and has no publisher to ask.
	failure.Message = strings.Replace(failure.Message, "ask its publisher for a new one", "review the server again with ssx pin", 1)
	return failure
}

// checkBelongs keeps a publisher's manifest for one server or package from passing for that of another.
func checkBelongs(m *manifest.Manifest, file File, now time.Time) error {
	server := m.Surface().Server
	if file.Origin != "" && originOf(server.URL) != originOf(file.Origin) {
		message := fmt.Sprintf("it is for the server at %q, not at %q", server.URL, file.Origin)
		if server.URL == "" {
			message = "it names no URL, so it cannot be that of " + file.Origin + "; its publisher must scan the server at that address"
		}
		return &verify.Error{Rule: finding.ReleaseMismatch, Message: message}
	}
	return verify.Expect{Package: file.Package, Now: now}.Check(m)
}

// originOf spells the scheme, host and port of a URL in one way.
func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return ""
	}
	usualPorts := map[string]string{"http": "80", "https": "443"}
	port := cmp.Or(parsed.Port(), usualPorts[parsed.Scheme])
	return parsed.Scheme + "://" + net.JoinHostPort(strings.ToLower(parsed.Hostname()), port)
}

// checkHistory gives a pin its mark, and requires that no later pin is known.
func (t *Trusted) checkHistory() (err error) {
	if t.File.History == nil {
		return nil
	}
	t.Mark, err = markOf(t.Manifest)
	if err != nil {
		return err
	}
	return t.File.History.checkIsNewest(t.File, t.Mark, t.Surface().Server.Name)
}

// trustedSigners returns the signers that count. There is at least one.
func (t *Trusted) trustedSigners() []Signer {
	return slices.DeleteFunc(slices.Clone(t.Signers), func(s Signer) bool { return !s.Trusted })
}

// For returns a reviewer that admits only manifests of the named server.
// If launches are given, a manifest must also pin one of them.
func (r Reviewer) For(server string, launches ...string) Reviewer {
	r.Expect.ServerName = server
	r.Launches = launches
	return r
}

func (r Reviewer) unpinned(why string) error {
	return &verify.Error{
		Rule:    finding.ServerUnpinned,
		Message: fmt.Sprintf("%s, so it was not run; review it with ssx pin %s", why, safetext.ShellWord(r.Expect.ServerName)),
	}
}

// trustedUntil returns the next moment at which the clock alone could change the decision, or zero if there is none.
func (r Reviewer) trustedUntil(m *manifest.Manifest) time.Time {
	ends := []time.Time{m.Release().ExpiresAt}
	if r.Expect.MaxAge != 0 {
		ends = append(ends, m.Release().ScannedAt.Add(r.Expect.MaxAge))
	}
	for _, entry := range r.Trust {
		if slices.ContainsFunc(m.Signatures(), func(s manifest.Signature) bool { return s.Key.Equal(entry.Key) }) {
			ends = append(ends, entry.ValidBefore)
		}
	}
	for _, waiver := range r.Gate.waivers.all {
		ends = append(ends, waiver.Until)
	}
	// This also drops each zero time, which stands for no end.
	ends = slices.DeleteFunc(ends, func(end time.Time) bool { return end.Before(r.Expect.Now) })
	if len(ends) == 0 {
		return time.Time{}
	}
	return slices.MinFunc(ends, time.Time.Compare)
}

func (r Reviewer) now() time.Time {
	if r.Expect.Now.IsZero() {
		return time.Now()
	}
	return r.Expect.Now
}

// Pins reports whether the manifest pins one of the launches.
func (t *Trusted) Pins(launches []string) bool {
	return slices.Contains(launches, t.Release().Launch)
}

// SignedDigest is the manifest's digest. That of a pin has been worked out already.
func (t *Trusted) SignedDigest() (string, error) {
	if t.Mark.Digest != "" {
		return t.Mark.Digest, nil
	}
	return t.Digest()
}

// Policy returns the policy that the manifest holds. Where there is no manifest, there is none.
func (t *Trusted) Policy() policy.Policy {
	if t == nil {
		return nil
	}
	return policy.Stored(t.Manifest, t.File.Name, t.File.Data)
}

// shortDigest returns enough of a launch's digest to tell it from another.
func shortDigest(digest string) string {
	return fmt.Sprintf("%.12s", strings.TrimPrefix(digest, "sha256:"))
}
