package report

import (
	"strings"

	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/keys"
)

// signer returns the fingerprint of the key that signed a subject, if one did.
func signer(s review.Subject) string {
	if s.Signer == nil {
		return ""
	}
	return keys.Fingerprint(s.Signer)
}

// signers names each key that signed a verified subject, with its comment in the trust list.
func signers(s review.Subject) string {
	if len(s.Signers) == 0 {
		return signer(s)
	}
	return strings.Join(signerLabels(s.Signers), " and ")
}

func signerLabels(signers []review.Signer) []string {
	labels := []string{}
	for _, signer := range signers {
		labels = append(labels, SignerLabel(signer))
	}
	return labels
}

// SignerLabel gives a key's fingerprint, with its comment in the trust list. It is not escaped.
func SignerLabel(signer review.Signer) string {
	remark := clip(signer.Name, maxNameLength)
	switch {
	case signer.Revoked:
		remark = phrase("", remark, ", ") + "revoked"
	case !signer.Trusted:
		remark = phrase("", remark, ", ") + "not trusted for this"
	}
	return keys.Fingerprint(signer.Key) + phrase(" (", remark, ")")
}

// signedRelease names a publisher's release that accounts for a server's drift. It is not escaped.
func signedRelease(release *review.SignedRelease) string {
	name := strings.TrimSpace("the signed release " + clip(release.Version, maxNameLength))
	return name + ", by " + SignerLabel(release.Signer)
}
