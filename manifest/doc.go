// Package manifest builds, parses and writes ssx360.mcp-manifest.v1 files.
// To read one that someone else wrote, use package verify.
//
// # The file
//
// A manifest is a JSON object with these members. Any other member is kept,
// and is covered by the signature.
//
//	schema        "ssx360.mcp-manifest.v1"
//	scanned_at    an RFC 3339 time
//	server        optional: the strings name, version, url and package, each optional
//	tools         an entry for each tool, sorted by name
//	surface_hash  the digest of tools in the Matrix Scroll encoding
//	ssx           the whole surface, and what else was released with it
//	signature     optional: see below
//
// A digest is "sha256:" and a SHA-256 in lower-case hex. Names are sorted by
// code point. Package canon specifies JCS, the Matrix Scroll encoding and the
// layout of the file.
//
// An entry has these members and no others. Tools that share a name are all kept.
//
//	name               the tool's name
//	description        its description, or "" if that is missing or null
//	input_schema_hash  the digest of its inputSchema in JCS, or of null if it has none
//
// # The ssx member
//
//	format      1
//	surface     tools, and where they were captured instructions, prompts, resourceTemplates and resources
//	protocol    optional: the MCP version of the scan
//	expires_at  optional: an RFC 3339 time
//	artifacts   optional: {name, digest} for each released file, sorted by name
//	policy      optional: an array of objects, sorted by id
//	launch      optional: a digest
//	previous    optional: the digest of the signed bytes of the pin before this one
//	previous_signers  optional: the raw keys that had signed that pin, in standard base64
//	reason      optional: a string
//	release     optional: the publisher's release that a pin came from
//	forms       optional: further approved tools, whole, sorted as the surface's are; at most 32 share a name
//
// In the surface, instructions is a string and the others are arrays of whole
// definitions. Each array is sorted by name, then by Matrix Scroll encoding.
// The entries are those of the surface's tools, in the same order. Numbers are
// spelled as JCS spells them, except that integer literals stay exact.
//
// A release has all of these members:
//
//	name, version  those of its server, or ""
//	scanned_at     its RFC 3339 time
//	digest         the digest of its signed bytes
//	keys           the publisher's raw keys in standard base64, less any that are revoked
//
// A reader must refuse another format, and any other member of ssx, of its
// surface or of its release, since that could be a restriction. A manifest
// without ssx comes from another implementation, and holds entries only.
//
// # The signature
//
//	schema      "matrixscroll.signature.v1"
//	algorithm   "ed25519"
//	public_key  the raw key, in standard base64
//	value       the signature, in standard base64
//	device_id   "MS-XXXX-XXXX": the first eight upper-case hex digits of the raw key's SHA-256
//	mode        "emulated"
//	signed_at   an RFC 3339 time
//
// What is signed is the manifest less signature and pqc_signatures, in the
// Matrix Scroll encoding. So mode and signed_at are not signed, and nothing may
// depend on them.
//
// The block may also have cosignatures: an array of up to 15 blocks of the same
// form, over the same bytes, none with cosignatures of its own. Anyone can
// remove or reorder signatures, so the first means no more than the others.
package manifest
