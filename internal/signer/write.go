package signer

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/atomicfile"
)

var archiveExtensions = []string{".zip", ".mcpb", ".tgz", ".gz"}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// WriteManifest puts a manifest in a file, unless that would destroy a key or a package.
func WriteManifest(path string, data []byte) error {
	if kind := keyIn(path); kind != "" {
		return fmt.Errorf("%s is a %s key, which is never overwritten; choose another file", path, kind)
	}
	if extension := strings.ToLower(filepath.Ext(path)); slices.Contains(archiveExtensions, extension) && exists(path) {
		return fmt.Errorf("%s is a package, which ssx does not write into; choose a file, and pack that", path)
	}
	return atomicfile.Write(path, data, 0o644)
}

// keyIn returns "private" or "public" for a file that holds such a key, and else "".
// It knows OpenSSH files, private keys in PEM, and Matrix Scroll's device.json.
func keyIn(path string) string {
	const largestKey = 16 << 10
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestKey {
		return ""
	}
	// What cannot be read or parsed is no key, so the errors do not matter.
	data, _ := os.ReadFile(path)
	text, _ := canon.Text(data)
	text = bytes.TrimSpace(text)
	value, _ := canon.Parse(text)
	device, _ := value.(map[string]any)
	isPEM := bytes.HasPrefix(text, []byte("-----BEGIN"))
	switch {
	case isPEM && bytes.Contains(text, []byte("PRIVATE KEY-----")), device["private_key"] != nil:
		return "private"
	case bytes.HasPrefix(text, []byte("ssh-ed25519 ")):
		return "public"
	}
	return ""
}
