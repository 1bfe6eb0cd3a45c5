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
	var names []string
	for _, signer := range s.Signers {
		remark := clip(signer.Name, maxNameLength)
		if !signer.Trusted {
			remark = phrase("", remark, ", ") + "not trusted for this"
		}
		names = append(names, keys.Fingerprint(signer.Key)+phrase(" (", remark, ")"))
	}
	return strings.Join(names, " and ")
}
