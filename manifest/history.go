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
	Keys          []ed25519.PublicKey // the publisher's keys that vouch for it; none once all are revoked
}

func keysJSON(keys []ed25519.PublicKey) []any {
	items := make([]any, len(keys))
	for i, key := range keys {
		items[i] = base64.StdEncoding.EncodeToString(key)
	}
	return items
}

func originJSON(o *Origin) map[string]any {
	return map[string]any{
		"name":    o.Name,
		"version": o.Version,
		// Releases are ordered by this time, so the fractions that other implementations write are kept.
		"scanned_at": o.ScannedAt.UTC().Format(time.RFC3339Nano),
		"digest":     o.Digest,
		"keys":       keysJSON(o.Keys),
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
	if signers, present := ssx["previous_signers"]; present {
		r.PreviousSigners, err = decodeKeys("/ssx/previous_signers", signers)
		if err != nil {
			return err
		}
	}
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
	keys, err := decodeKeys("/ssx/release/keys", members["keys"])
	if err != nil {
		return nil, err
	}
	return &Origin{Name: name, Version: version, ScannedAt: scannedAt, Digest: members["digest"].(string), Keys: keys}, nil
}

func decodeKeys(path string, v any) ([]ed25519.PublicKey, error) {
	items, isArray := v.([]any)
	if !isArray {
		return nil, fmt.Errorf("%s is not an array of keys", path)
	}
	if len(items) > maxSignatures {
		return nil, fmt.Errorf("%s is over the limit of %d keys", path, maxSignatures)
	}
	keys := make([]ed25519.PublicKey, len(items))
	for i, item := range items {
		keys[i] = decodeBase64(item)
		if len(keys[i]) != ed25519.PublicKeySize {
			return nil, fmt.Errorf("%s/%d is not an Ed25519 key in base64", path, i)
		}
	}
	return keys, nil
}
