package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/manifest"
)

// LogText lists a server's pins for a person to read.
func LogText(log *review.Log) string {
	var entries []string
	for _, link := range log.Links {
		lines := []string{strings.TrimSpace(stamp(link.Time) + "  " + link.Version)}
		for _, line := range approvalLines(link.Signers, link.Reason, link.From, link.ExpiresAt) {
			lines = append(lines, "  "+line)
		}
		lines = append(lines, "  "+summarizeLink(link), "  "+link.File)
		for i, line := range lines {
			lines[i] = safetext.Line(line)
		}
		entries = append(entries, strings.Join(lines, "\n")+"\n")
	}
	return safetext.Defuse(strings.Join(entries, "\n"))
}

// Approval says who signed a pin, why, and on whose word. The lines are not escaped.
func Approval(pin *review.Trusted) []string {
	release := pin.Release()
	return approvalLines(pin.Signers, release.Reason, release.From, release.ExpiresAt)
}

func approvalLines(signers []review.Signer, reason string, from *manifest.Origin, expires time.Time) []string {
	lines := []string{"signed by " + strings.Join(signerLabels(signers), " and ")}
	if reason != "" {
		lines = append(lines, fmt.Sprintf("because %q", reason))
	}
	if from != nil {
		lines = append(lines, "from the release "+strings.TrimSpace(from.Name+" "+from.Version))
	}
	if !expires.IsZero() {
		lines = append(lines, "until "+stamp(expires))
	}
	return lines
}

// Release names a publisher's release and its signers, to follow "matches". It is not escaped.
func Release(release *review.Trusted) string {
	server := release.Surface().Server
	name := strings.TrimSpace(server.Name + " " + server.Version)
	return "the release " + name + ", signed by " + strings.Join(signerLabels(release.Signers), " and ")
}

func stamp(moment time.Time) string { return moment.UTC().Format(time.RFC3339) }

// summarizeLink says in one line what a pin changed.
func summarizeLink(link review.Link) string {
	return strings.Join(linkChanges(link), "; ")
}

// linkChanges has a phrase for each kind of change that a pin made. They are not escaped.
func linkChanges(link review.Link) []string {
	const maxNames = 5
	switch {
	case link.IsFirst:
		return []string{"first pin, with " + plural(link.Tools, "tool")}
	case !link.Compared:
		return []string{"the pin before it cannot be read"}
	}
	var parts []string
	for _, rule := range finding.Rules() {
		if names := namesWithRule(link.Changes, rule); len(names) > 0 {
			parts = append(parts, string(rule)+": "+someOf(names, maxNames))
		}
	}
	if link.NewLaunch {
		parts = append(parts, "a new launch")
	}
	if len(parts) == 0 {
		return []string{"the same surface"}
	}
	return parts
}

// namesWithRule returns what the findings of one rule are about, each once.
func namesWithRule(findings []finding.Finding, rule finding.Rule) []string {
	var names []string
	for _, f := range findings {
		if f.Rule == rule {
			names = append(names, cmp.Or(f.Name, string(f.Kind), "the server"))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// A logEntry is a link as it stands in JSON.
type logEntry struct {
	Time      string      `json:"time"`
	Signers   []string    `json:"signers"`
	Reason    string      `json:"reason"`
	Version   string      `json:"version"`
	File      string      `json:"file"`
	Summary   string      `json:"summary"`
	Release   *logRelease `json:"release,omitempty"`
	ExpiresAt time.Time   `json:"expires_at,omitzero"`
}

type logRelease struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Digest  string `json:"digest"`
}

// LogJSON lists a server's pins for a program, with what is wrong with their chain.
func LogJSON(log *review.Log) string {
	entries := []logEntry{}
	for _, link := range log.Links {
		entry := logEntry{
			Time:      stamp(link.Time),
			Signers:   signerLabels(link.Signers),
			Reason:    link.Reason,
			Version:   link.Version,
			File:      link.File,
			Summary:   summarizeLink(link),
			ExpiresAt: link.ExpiresAt.UTC(),
		}
		if link.From != nil {
			entry.Release = &logRelease{Name: link.From.Name, Version: link.From.Version, Digest: link.From.Digest}
		}
		entries = append(entries, entry)
	}
	return JSON(struct {
		OK       bool              `json:"ok"`
		Entries  []logEntry        `json:"entries"`
		Findings []finding.Finding `json:"findings"`
	}{
		OK:       log.Result.State() == review.Clean,
		Entries:  entries,
		Findings: append([]finding.Finding{}, log.Result.Findings...),
	})
}
