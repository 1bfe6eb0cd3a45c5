package verify

import (
	"slices"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/manifest"
)

const clockSkew = 10 * time.Minute

// Expect says which release the caller means. A zero field expects nothing.
type Expect struct {
	ServerName    string
	ServerVersion string
	MaxAge        time.Duration       // counted from the scan
	Artifacts     []manifest.Artifact // each digest must be recorded
	Now           time.Time           // zero for the clock
}

func (want Expect) check(m *manifest.Manifest) error {
	server, release := m.Surface().Server, m.Release()
	age, scanned := want.Now.Sub(release.ScannedAt), release.ScannedAt.Format(time.RFC3339)
	switch {
	case want.ServerName != "" && server.Name != want.ServerName:
		return failure(finding.ReleaseMismatch, "it is for the server %q, not %q", server.Name, want.ServerName)
	case want.ServerVersion != "" && server.Version != want.ServerVersion:
		return failure(finding.ReleaseMismatch, "it is for version %q, not %q", server.Version, want.ServerVersion)
	case !release.ExpiresAt.IsZero() && !want.Now.Before(release.ExpiresAt):
		return failure(finding.ManifestExpired, "it expired at %s; ask its publisher for a new one", release.ExpiresAt.Format(time.RFC3339))
	case want.MaxAge != 0 && age > want.MaxAge:
		return failure(finding.ManifestExpired, "it is too old: the scan was at %s; ask its publisher for a new one", scanned)
	case want.MaxAge != 0 && age < -clockSkew:
		return failure(finding.ManifestExpired, "its age is unknown: the scan is dated %s, in the future; check both clocks", scanned)
	}
	for _, artifact := range want.Artifacts {
		if len(release.Artifacts) == 0 {
			return failure(finding.ReleaseMismatch, "it records no artifact to match %s; its publisher can add one with ssx scan --artifact", artifact.Name)
		}
		if !slices.ContainsFunc(release.Artifacts, func(a manifest.Artifact) bool { return a.Digest == artifact.Digest }) {
			return failure(finding.ReleaseMismatch, "%s (%s) is not among the artifacts that it records", artifact.Name, artifact.Digest)
		}
	}
	return nil
}
