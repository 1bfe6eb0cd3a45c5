package report

import (
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/parallel"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/keys"
)

// JSON writes one of ssx's own structures, with untrusted text escaped.
func JSON(value any) string {
	return safetext.Document(value)
}

// A jsonHead is the members of the JSON report that come before its findings.
type jsonHead struct {
	OK        bool                  `json:"ok"`
	Summary   string                `json:"summary"`
	Bump      string                `json:"bump,omitempty"`
	Counts    map[finding.Class]int `json:"counts"`
	Shortened int                   `json:"shortened,omitempty"`
	Omitted   int                   `json:"omitted,omitempty"`
	Manifests []jsonManifest        `json:"manifests"`
}

// A jsonManifest is a subject of the review.
type jsonManifest struct {
	File      string    `json:"file"`
	Verified  bool      `json:"verified"`
	Server    string    `json:"server,omitempty"`
	Version   string    `json:"version,omitempty"`
	Signer    string    `json:"signer,omitempty"`
	ScannedAt time.Time `json:"scanned_at,omitzero"`

	ComparedVersion string       `json:"compared_version,omitempty"`
	Signers         []jsonSigner `json:"signers,omitempty"`
	Release         *jsonRelease `json:"release,omitempty"`
	Withheld        *int         `json:"withheld,omitempty"`
}

// A jsonRelease is the signed release that a server has drifted to.
type jsonRelease struct {
	Version string `json:"version"`
	Signer  string `json:"signer"`
}

// A jsonSigner is a key whose signature on a subject holds.
type jsonSigner struct {
	Key     string `json:"key"`
	Name    string `json:"name,omitempty"`
	Trusted bool   `json:"trusted"`
}

// A jsonWaiver is a member of a waived finding, if its waiver has a reason or an end.
type jsonWaiver struct {
	Reason string `json:"reason,omitempty"`
	Until  string `json:"until,omitempty"`
}

// jsonReport encodes the findings one at a time, because the encoder holds
// several copies of whatever it is given.
func jsonReport(r result, style Style) string {
	head := JSON(newJSONHead(r, style.Advice))
	parts := []string{strings.TrimSuffix(head, "\n}\n")}
	parts = r.appendJSONList(parts, "findings", r.findings)
	parts = r.appendJSONList(parts, "waived", worstFirst(r.waived))
	parts = append(parts, "\n}\n")
	return strings.Join(parts, "")
}

// appendJSONList appends the text of one more member of the report.
func (r result) appendJSONList(parts []string, name string, findings []*finding.Finding) []string {
	const newLine = "\n    "
	items := parallel.Map(findings, func(f *finding.Finding) string {
		return strings.ReplaceAll(r.findingJSON(f), "\n", newLine)
	})
	parts = append(parts, ",\n  \""+name+"\": [")
	for i, item := range items {
		if i > 0 {
			parts = append(parts, ",")
		}
		parts = append(parts, newLine, item)
	}
	if len(findings) > 0 {
		parts = append(parts, "\n  ")
	}
	return append(parts, "]")
}

// findingJSON adds the waiver to the text, because a finding encodes itself and has no field for it.
func (r result) findingJSON(f *finding.Finding) string {
	text := strings.TrimSpace(JSON(f))
	waiver := jsonWaiver{Reason: r.waivers[f].Reason, Until: lastDay(r.waivers[f])}
	if waiver == (jsonWaiver{}) {
		return text
	}
	return strings.TrimSuffix(text, "\n}") + ",\n  \"waiver\": " + safetext.Compact(waiver) + "\n}"
}

func jsonSigners(signers []review.Signer) []jsonSigner {
	list := []jsonSigner{}
	for _, signer := range signers {
		list = append(list, jsonSigner{Key: keys.Fingerprint(signer.Key), Name: signer.Name, Trusted: signer.Trusted})
	}
	return list
}

func releaseOf(s review.Subject) *jsonRelease {
	if s.Release == nil {
		return nil
	}
	return &jsonRelease{Version: s.Release.Version, Signer: SignerLabel(s.Release.Signer)}
}

func newJSONHead(r result, advice Advice) jsonHead {
	head := jsonHead{
		OK:        r.failures() == 0,
		Summary:   strings.Join(r.sentences(advice), " "),
		Bump:      r.bump(),
		Counts:    map[finding.Class]int{},
		Shortened: r.shortened,
		Omitted:   r.omitted(),
		Manifests: []jsonManifest{},
	}
	for _, c := range r.counts() {
		head.Counts[c.Class] = c.N
	}
	for _, s := range r.Subjects {
		head.Manifests = append(head.Manifests, jsonManifest{
			File:      s.Name,
			Verified:  s.Standing == review.Verified,
			Server:    s.Server.Name,
			Version:   s.Server.Version,
			Signer:    signer(s),
			ScannedAt: s.ScannedAt,

			ComparedVersion: s.ComparedVersion,
			Signers:         jsonSigners(s.Signers),
			Release:         releaseOf(s),
			Withheld:        s.Withheld,
		})
	}
	return head
}

// sentences returns the headline and the notes, for a format that has no layout of its own for them.
func (r result) sentences(advice Advice) []string {
	headline := r.title() + ": " + r.headline()
	return append([]string{headline}, r.notes(advice)...)
}
