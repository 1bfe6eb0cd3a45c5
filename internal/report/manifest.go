package report

import (
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
)

// Manifest is [Surface] for a manifest's surface, with what the manifest records beside it.
func Manifest(m *manifest.Manifest, style Style) string {
	return Surface(m.Surface(), releaseNotes(m), style) + formsText(m.Release().Forms, style) + policyText(m.Release().Policy, style)
}

// formsText lays out the approved tools that a scan does not show.
func formsText(forms []manifest.Definition, style Style) string {
	p := printer{style: style}
	p.printDefinitions("Further form", forms)
	return safetext.Defuse(p.String())
}

// releaseNotes words what a manifest records beside its surface.
func releaseNotes(m *manifest.Manifest) []string {
	release := m.Release()
	notes := []string{datesNote(release) + ", " + signatureNote(m)}
	for _, artifact := range release.Artifacts {
		notes = append(notes, "Artifact "+artifact.Name+", "+artifact.Digest)
	}
	if len(release.Policy) > 0 {
		notes = append(notes, "It holds a policy; ssx catalog shows whom that admits")
	}
	return notes
}

func datesNote(release manifest.Release) string {
	note := "Scanned " + release.ScannedAt.UTC().Format(time.RFC3339)
	if !release.ExpiresAt.IsZero() {
		note += ", expires " + release.ExpiresAt.UTC().Format(time.RFC3339)
	}
	return note
}

// signatureNote names the keys, and does not let that pass for a verdict on them.
func signatureNote(m *manifest.Manifest) string {
	var fingerprints []string
	for _, signature := range m.Signatures() {
		fingerprints = append(fingerprints, keys.Fingerprint(signature.Key))
	}
	switch len(fingerprints) {
	case 0:
		return "not signed"
	case 1:
		return "signed by " + fingerprints[0] + "; ssx verify says whether you trust that key"
	}
	return "signed by " + strings.Join(fingerprints, " and ") + "; ssx verify says whether you trust those keys"
}
