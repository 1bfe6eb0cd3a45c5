package home

import (
	"crypto/ed25519"
	"encoding/pem"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/keys"
)

// CreateKey writes a new key to path and path.pub, encrypted if there is a
// passphrase. If either exists, the error is [fs.ErrExist].
func CreateKey(path, passphrase string) (ed25519.PrivateKey, error) {
	key, err := generateFor(path)
	if err != nil {
		return nil, err
	}
	return key, writeKey(path, key, passphrase)
}

// CreateDefaultKey is [CreateKey] for the user's own key, which it also trusts.
func (h Home) CreateDefaultKey(passphrase string) (ed25519.PrivateKey, error) {
	if err := h.Make(); err != nil {
		return nil, err
	}
	unlock, err := atomicfile.Lock(h.TrustFile())
	if err != nil {
		return nil, err
	}
	defer unlock()

	key, err := generateFor(h.KeyFile())
	if err != nil {
		return nil, err
	}
	// Trust comes first, so that a kill cannot leave a key that signs and is not trusted.
	entry := keys.Entry{Key: key.Public().(ed25519.PublicKey), Comment: "your default key"}
	if _, err := appendTrust(h.TrustFile(), keys.TrustList{entry}); err != nil {
		return nil, err
	}
	return key, writeKey(h.KeyFile(), key, passphrase)
}

// generateFor makes a key, unless one of its two files exists.
func generateFor(path string) (ed25519.PrivateKey, error) {
	for _, file := range []string{path, path + ".pub"} {
		if _, err := os.Lstat(file); err == nil {
			return nil, fmt.Errorf("cannot write %s: %w, and a key is never overwritten", file, fs.ErrExist)
		}
	}
	_, key, err := ed25519.GenerateKey(nil)
	return key, err
}

// writeKey writes both of a key's files, or neither.
func writeKey(path string, key ed25519.PrivateKey, passphrase string) error {
	block, err := marshalKey(key, passphrase)
	if err != nil {
		return err
	}
	if err := atomicfile.Create(path, pem.EncodeToMemory(block), 0o600); err != nil {
		return err
	}
	// The comment is how outputs will name this signer.
	name := strings.Join(strings.Fields(filepath.Base(path)), "-")
	public := keys.Format(key.Public().(ed25519.PublicKey)) + " " + name + "\n"
	if err := atomicfile.Create(path+".pub", []byte(public), 0o644); err != nil {
		_ = os.Remove(path)
		return err
	}
	return nil
}

func marshalKey(key ed25519.PrivateKey, passphrase string) (*pem.Block, error) {
	if passphrase == "" {
		return ssh.MarshalPrivateKey(key, "ssx")
	}
	return ssh.MarshalPrivateKeyWithPassphrase(key, "ssx", []byte(passphrase))
}
