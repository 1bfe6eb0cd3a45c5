package signer

import (
	"bytes"
	"fmt"
	"os"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/atomicfile"
)

// WriteManifest puts a manifest in a file, unless that would destroy a private key.
func WriteManifest(path string, data []byte) error {
	if holdsPrivateKey(path) {
		return fmt.Errorf("%s is a private key, which is never overwritten; choose another file", path)
	}
	return atomicfile.Write(path, data, 0o644)
}

// holdsPrivateKey knows PEM and OpenSSH files, and Matrix Scroll's device.json.
func holdsPrivateKey(path string) bool {
	const largestKey = 16 << 10
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestKey {
		return false
	}
	// What cannot be read or parsed is no key, so the errors do not matter.
	data, _ := os.ReadFile(path)
	text, _ := canon.Text(data)
	text = bytes.TrimSpace(text)
	if bytes.HasPrefix(text, []byte("-----BEGIN")) {
		return bytes.Contains(text, []byte("PRIVATE KEY-----"))
	}
	value, _ := canon.Parse(text)
	device, _ := value.(map[string]any)
	return device["private_key"] != nil
}
