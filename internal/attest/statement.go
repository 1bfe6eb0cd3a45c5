// Package attest puts a manifest in the forms that other verifiers read: an
// in-toto statement, and a Sigstore bundle that holds it in a DSSE envelope.
// It does not judge the manifest.
package attest

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/manifest"
)

const (
	statementType = "https://in-toto.io/Statement/v1"
	// PredicateType names the manifest's format, by the id of its JSON Schema.
	PredicateType = "https://matrixscroll.com/schemas/ssx360.mcp-manifest.v1.json"
)

// ErrNoArtifact means that a manifest gives a statement nothing to be about.
var ErrNoArtifact = errors.New("it records no artifact, and an attestation is about a released file; " +
	"scan again, and record that file")

// Statement returns an in-toto statement whose subjects are the manifest's artifacts.
// Its predicate is the whole manifest, whose own signatures still hold there.
func Statement(m *manifest.Manifest) ([]byte, error) {
	artifacts := m.Release().Artifacts
	if len(artifacts) == 0 {
		return nil, ErrNoArtifact
	}
	subjects := make([]any, len(artifacts))
	for i, artifact := range artifacts {
		digest := map[string]any{"sha256": strings.TrimPrefix(artifact.Digest, "sha256:")}
		subjects[i] = map[string]any{"name": artifact.Name, "digest": digest}
	}
	file, err := m.Encode()
	if err != nil {
		return nil, err
	}
	// Package canon keeps each number as it is spelled, on which the signatures depend.
	predicate, err := canon.Parse(file)
	if err != nil {
		return nil, err
	}
	statement, err := canon.Indent(map[string]any{
		"_type":         statementType,
		"subject":       subjects,
		"predicateType": PredicateType,
		"predicate":     predicate,
	})
	if err != nil {
		return nil, fmt.Errorf("the statement would be %w", err)
	}
	return statement, nil
}
