package home

import (
	"crypto/ed25519"
	"encoding/pem"
	"errors"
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
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	block, err := ssh.MarshalPrivateKey(private, "ssx")
	if passphrase != "" {
		block, err = ssh.MarshalPrivateKeyWithPassphrase(private, "ssx", []byte(passphrase))
	}
	if err != nil {
		return nil, err
	}
	if err = atomicfile.Create(path, pem.EncodeToMemory(block), 0o600); err == nil {
		if err = atomicfile.Create(path+".pub", []byte(keys.Format(public)+" ssx\n"), 0o644); err != nil {
			_ = os.Remove(path)
		}
	}
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%w, and a key is never overwritten; choose another name with -o", err)
	}
	return private, err
}

// CreateDefaultKey is [CreateKey] for the home's key, which it also trusts.
func (h Home) CreateDefaultKey(passphrase string) (key ed25519.PrivateKey, err error) {
	if err := h.Make(); err != nil {
		return nil, err
	}
	_, err = editTrust(h.TrustFile(), func() (keys.TrustList, error) {
		if key, err = CreateKey(h.KeyFile(), passphrase); err != nil {
			return nil, err
		}
		return keys.TrustList{{Key: key.Public().(ed25519.PublicKey), Comment: "your default key"}}, nil
	})
	return key, err
}
