package home

import (
	"crypto/ed25519"
	"encoding/pem"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/crypto/ssh"

	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/keys"
)

// CreateKey writes a new key to path and path.pub, encrypted if there is a
// passphrase. If either exists, the error is [fs.ErrExist].
func CreateKey(path, passphrase string) (ed25519.PrivateKey, error) {
	return createKey(path, passphrase, func(ed25519.PublicKey) error { return nil })
}

// CreateDefaultKey is [CreateKey] for the home's key. It trusts the key first,
// so that a kill cannot leave one that signs and is not trusted.
func (h Home) CreateDefaultKey(passphrase string) (ed25519.PrivateKey, error) {
	if err := h.Make(); err != nil {
		return nil, err
	}
	unlock, err := lock(h.TrustFile())
	if err != nil {
		return nil, err
	}
	defer unlock()
	return createKey(h.KeyFile(), passphrase, func(public ed25519.PublicKey) error {
		_, err := appendTrust(h.TrustFile(), keys.TrustList{{Key: public, Comment: "your default key"}})
		return err
	})
}

func createKey(path, passphrase string, first func(ed25519.PublicKey) error) (ed25519.PrivateKey, error) {
	for _, file := range []string{path, path + ".pub"} {
		if _, err := os.Lstat(file); err == nil {
			return nil, fmt.Errorf("cannot write %s: %w, and a key is never overwritten; choose another name with -o", file, fs.ErrExist)
		}
	}
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	block, err := ssh.MarshalPrivateKey(private, "ssx")
	if passphrase != "" {
		block, err = ssh.MarshalPrivateKeyWithPassphrase(private, "ssx", []byte(passphrase))
	}
	if err == nil {
		err = first(public)
	}
	if err == nil {
		err = atomicfile.Create(path, pem.EncodeToMemory(block), 0o600)
	}
	if err != nil {
		return nil, err
	}
	if err := atomicfile.Create(path+".pub", []byte(keys.Format(public)+" ssx\n"), 0o644); err != nil {
		_ = os.Remove(path)
		return nil, err
	}
	return private, nil
}
