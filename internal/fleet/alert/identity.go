package alert

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/review"
)

// maxSortedSize is how many bytes of findings are copied in order to sort them.
const maxSortedSize = 1 << 20

// identity names a server's state. It is the same for as long as the same
// things are wrong. State files hold it, so another way to compute it would repeat alerts.
func identity(r *review.Result) string {
	switch failuresOf(r) {
	case failures{}:
		return string(review.Clean)
	case failures{unreachable: true}:
		return string(review.Unreachable)
	}

	var failing []*finding.Finding
	size := 0
	for i := range r.Findings {
		f := &r.Findings[i]
		if f.Fails {
			failing = append(failing, f)
			size += len(f.Rule) + len(f.Name) + len(f.Path) + len(f.Message) + len(f.Before) + len(f.After)
		}
	}
	if size > maxSortedSize {
		return streamedDigest(failing)
	}
	return sortedDigest(failing)
}

// messageCounts reports whether a finding's message is part of the state. It is
// if there are no values, such as for the entry that a client runs. Why a server
// is down, or why its release cannot be had, is not, since that can differ every time.
func messageCounts(f *finding.Finding) bool {
	givesReason := f.Rule.Class() == finding.Unreachable || f.Rule == finding.ReleaseUnsigned
	return f.Before == nil && f.After == nil && !givesReason
}

// sortedDigest does not depend on the order of the findings.
func sortedDigest(findings []*finding.Finding) string {
	var parts []string
	for _, f := range findings {
		parts = append(parts, fmt.Sprintf("%q", []any{f.Rule, f.Kind, f.Name, f.Path, f.Before, f.After}))
		if messageCounts(f) {
			parts = append(parts, f.Message)
		}
	}
	slices.Sort(parts)
	return canon.Digest([]byte(strings.Join(parts, "\n")))
}

// streamedDigest reads findings in their order, and keeps no copy of them. A long
// name or value that many findings in a row share is read once.
func streamedDigest(findings []*finding.Finding) string {
	hash := sha256.New()
	previous := &finding.Finding{}
	for _, f := range findings {
		fmt.Fprintf(hash, "\n%s %s", f.Rule, f.Kind)
		writeField(hash, "path", []byte(f.Path))
		if f.Name != previous.Name {
			writeField(hash, "name", []byte(f.Name))
		}
		if !bytes.Equal(f.Before, previous.Before) {
			writeField(hash, "before", f.Before)
		}
		if !bytes.Equal(f.After, previous.After) {
			writeField(hash, "after", f.After)
		}
		if messageCounts(f) {
			writeField(hash, "message", []byte(f.Message))
		}
		previous = f
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

// writeField writes the length too, so that no value can pass for several fields.
func writeField(hash io.Writer, label string, value []byte) {
	fmt.Fprintf(hash, " %s %d ", label, len(value))
	_, _ = hash.Write(value)
}
