package verify

import (
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/version"
	"github.com/ssx-mcp/ssx/manifest"
)

// clockSkew is how far in the future a scan may be dated, where its age matters.
const clockSkew = 10 * time.Minute

// Expect says which release the caller means. A zero field expects nothing.
type Expect struct {
	ServerName    string
	ServerVersion string
	MinVersion    string              // a semantic version; a manifest without one fails
	Package       string              // a leading "npm:" is ignored, here and in the manifest
	Threshold     int                 // how many distinct trusted keys must have signed; at least one
	MaxAge        time.Duration       // counted from the scan
	Artifacts     []manifest.Artifact // each digest must be recorded
	Now           time.Time           // zero for the clock
}

// Check returns an [*Error] unless m is unexpired and the expected release. It
// looks at no signature, and so ignores Threshold. It suits a manifest that is
// about to be signed: [Manifest] and [Signers] call it themselves.
func (want Expect) Check(m *manifest.Manifest) error {
	if want.Now.IsZero() {
		want.Now = time.Now()
	}
	if err := want.checkServer(m.Surface().Server); err != nil {
		return err
	}
	if err := want.checkMinVersion(m.Surface().Server.Version); err != nil {
		return err
	}
	if err := want.checkTimes(m.Release()); err != nil {
		return err
	}
	return want.checkArtifacts(m.Release().Artifacts)
}

func (want Expect) checkServer(server manifest.Server) error {
	if want.ServerName != "" && server.Name != want.ServerName {
		return failure(finding.ReleaseMismatch, "it is for the server %q, not %q", server.Name, want.ServerName)
	}
	if want.ServerVersion != "" && server.Version != want.ServerVersion {
		return failure(finding.ReleaseMismatch, "it is for version %q, not %q", server.Version, want.ServerVersion)
	}
	if want.Package != "" && server.Package == "" {
		return failure(finding.ReleaseMismatch,
			"it names no package to match %q; its publisher can record one when scanning", want.Package)
	}
	if want.Package != "" && !samePackage(server.Package, want.Package) {
		return failure(finding.ReleaseMismatch, "it is for the package %q, not %q", server.Package, want.Package)
	}
	return nil
}

// samePackage lets either name say "npm:", since publishers record npm packages both ways.
func samePackage(a, b string) bool {
	return strings.TrimPrefix(a, "npm:") == strings.TrimPrefix(b, "npm:")
}

func (want Expect) checkMinVersion(stated string) error {
	if want.MinVersion == "" {
		return nil
	}
	order, readable := version.Compare(stated, want.MinVersion)
	if !readable {
		return failure(finding.ReleaseMismatch,
			"its version %q cannot be compared with %q: both must be semantic versions, such as 1.4.0",
			stated, want.MinVersion)
	}
	if order < 0 {
		return failure(finding.ReleaseMismatch,
			"it is for version %q, which is older than %q; get a newer release", stated, want.MinVersion)
	}
	return nil
}

func (want Expect) checkTimes(release manifest.Release) error {
	if !release.ExpiresAt.IsZero() && !want.Now.Before(release.ExpiresAt) {
		return failure(finding.ManifestExpired,
			"it expired at %s; ask its publisher for a new one", release.ExpiresAt.Format(time.RFC3339))
	}
	if want.MaxAge == 0 {
		return nil
	}
	age := want.Now.Sub(release.ScannedAt)
	scanned := release.ScannedAt.Format(time.RFC3339)
	if age > want.MaxAge {
		return failure(finding.ManifestExpired,
			"it is too old: the scan was at %s; ask its publisher for a new one", scanned)
	}
	if age < -clockSkew {
		return failure(finding.ManifestExpired,
			"its age is unknown: the scan is dated %s, in the future; check both clocks", scanned)
	}
	return nil
}

func (want Expect) checkArtifacts(recorded []manifest.Artifact) error {
	for _, artifact := range want.Artifacts {
		if len(recorded) == 0 {
			return failure(finding.ReleaseMismatch,
				"it records no artifact to match %s; its publisher can record one when scanning", artifact.Name)
		}
		sameDigest := func(a manifest.Artifact) bool { return a.Digest == artifact.Digest }
		if !slices.ContainsFunc(recorded, sameDigest) {
			return failure(finding.ReleaseMismatch,
				"%s (%s) is not among the artifacts that it records", artifact.Name, artifact.Digest)
		}
	}
	return nil
}
