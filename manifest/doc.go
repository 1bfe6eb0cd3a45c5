// Package manifest builds, parses and writes ssx360.mcp-manifest.v1 files.
// To read one that someone else wrote, use package verify.
//
// A manifest is a JSON object:
//
//	schema        "ssx360.mcp-manifest.v1"
//	scanned_at    an RFC 3339 time
//	server        optional: name, version, url and package
//	tools         {name, description, input_schema_hash} for each tool, sorted by name
//	surface_hash  the digest of tools in the Matrix Scroll encoding
//	ssx           format (1), surface, and optionally protocol, expires_at, artifacts, policy and launch
//	signature     optional: see [Signature]
//
// A digest is "sha256:" and a hex SHA-256. input_schema_hash is the digest of
// the tool's inputSchema in JCS, or of null if it has none. Package canon
// specifies both encodings.
//
// ssx.surface holds instructions, tools, prompts, resourceTemplates and
// resources, as far as they were captured. Each definition is whole, and each
// list is sorted by name, then by Matrix Scroll encoding. A manifest without
// ssx comes from another implementation, and holds hashes only.
package manifest
