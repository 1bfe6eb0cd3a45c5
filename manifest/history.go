package manifest

import (
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"fmt"
	"time"
)

// originMembers are all the members of "release". It must have each.
var originMembers = []string{"name", "version", "scanned_at", "digest", "keys"}

// An Origin is what a pin remembers of the publisher's release that it came from.
type Origin struct {
	Name, Version string // those of the release's server; either may be ""
	ScannedAt     time.Time
	Digest        string              // the release's [Manifest.Digest]
	Keys          []ed25519.PublicKey // the publisher's keys that vouched for it; at least one
}

func originJSON(o *Origin) map[string]any {
	keys := make([]any, len(o.Keys))
	for i, key := range o.Keys {
		keys[i] = base64.StdEncoding.EncodeToString(key)
	}
	return map[string]any{
		"name":    o.Name,
		"version": o.Version,
		// Releases are ordered by this time, so the fractions that other implementations write are kept.
		"scanned_at": o.ScannedAt.UTC().Format(time.RFC3339Nano),
		"digest":     o.Digest,
		"keys":       keys,
	}
}

// decodeHistory reads the members of "ssx" that only a pin has.
func (r *Release) decodeHistory(ssx map[string]any) error {
	if previous, present := ssx["previous"]; present {
		if !isDigest(previous) {
			return errors.New("/ssx/previous is not a SHA-256 digest")
		}
		r.Previous = previous.(string)
	}
	if reason, present := ssx["reason"]; present {
		text, ok := reason.(string)
		if !ok {
			return errors.New("/ssx/reason is not a string")
		}
		r.Reason = text
	}
	var err error
	if origin, present := ssx["release"]; present {
		r.From, err = decodeOrigin(origin)
	}
	return err
}

func decodeOrigin(v any) (*Origin, error) {
	members, _ := v.(map[string]any)
	if err := checkMembers("/ssx/release", members, originMembers); err != nil {
		return nil, err
	}
	name, hasName := members["name"].(string)
	version, hasVersion := members["version"].(string)
	if !hasName || !hasVersion || !isDigest(members["digest"]) {
		return nil, errors.New("/ssx/release must have a name, a version and a SHA-256 digest")
	}
	scannedAt, err := decodeTime("/ssx/release/scanned_at", members["scanned_at"])
	if err != nil {
		return nil, err
	}
	keys, err := decodeOriginKeys(members["keys"])
	if err != nil {
		return nil, err
	}
	return &Origin{Name: name, Version: version, ScannedAt: scannedAt, Digest: members["digest"].(string), Keys: keys}, nil
}

// decodeOriginKeys requires a key, since no revocation could reach a release that has none.
func decodeOriginKeys(v any) ([]ed25519.PublicKey, error) {
	items, _ := v.([]any)
	if len(items) == 0 {
		return nil, errors.New("/ssx/release/keys is not an array with at least one key")
	}
	if len(items) > maxSignatures {
		return nil, fmt.Errorf("/ssx/release/keys is over the limit of %d keys", maxSignatures)
	}
	keys := make([]ed25519.PublicKey, len(items))
	for i, item := range items {
		keys[i] = decodeBase64(item)
		if len(keys[i]) != ed25519.PublicKeySize {
			return nil, fmt.Errorf("/ssx/release/keys/%d is not an Ed25519 key in base64", i)
		}
	}
	return keys, nil
}
