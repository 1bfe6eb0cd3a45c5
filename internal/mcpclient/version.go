package mcpclient

import (
	"errors"
	"slices"

	"github.com/ssx-mcp/ssx/canon"
)

// ModernVersion is the protocol that has server/discover. The others have initialize.
const ModernVersion = "2026-07-28"

const newestLegacyVersion = "2025-11-25"

// legacyVersions are the protocols that have initialize, newest first.
var legacyVersions = []string{newestLegacyVersion, "2025-06-18", "2025-03-26", "2024-11-05"}

// LegacyVersion returns the wanted version if it has initialize, or else the newest that does.
func LegacyVersion(wanted string) string {
	if slices.Contains(legacyVersions, wanted) {
		return wanted
	}
	return newestLegacyVersion
}

// counterOffer returns an older version that a refusal of initialize names, or "".
func counterOffer(err error) string {
	supported := supportedVersions(err)
	for _, version := range legacyVersions {
		if version != newestLegacyVersion && listsVersion(supported, version) {
			return version
		}
	}
	return ""
}

// supportedVersions returns the versions that a refusal names, or nil.
func supportedVersions(err error) any {
	r, ok := errors.AsType[*refusal](err)
	if !ok {
		return nil
	}
	v, _ := canon.Parse(r.data)
	data, _ := v.(map[string]any)
	return data["supported"]
}

// listsVersion reports whether a JSON value is an array that holds the version.
func listsVersion(v any, version string) bool {
	versions, _ := v.([]any)
	return slices.Contains(versions, any(version))
}
