package signer

import (
	"crypto"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/ssx-mcp/ssx/internal/home"
)

// Create makes a key at path and path.pub, and says so. Without a path it makes the user's
// own key, and trusts it. It never overwrites: if a file exists, the error is [fs.ErrExist].
func (f Finder) Create(path string) (ed25519.PrivateKey, error) {
	if path == "" {
		h, err := home.Find()
		if err != nil {
			return nil, err
		}
		return f.createOwn(h)
	}
	key, err := home.CreateKey(path, os.Getenv("SSX_KEY_PASSPHRASE"))
	if err != nil {
		return nil, err
	}
	f.Say(fmt.Sprintf("Created %s, to keep secret, and %s.pub, for those who verify.", path, path))
	return key, nil
}

func (f Finder) createOwn(h home.Home) (ed25519.PrivateKey, error) {
	key, err := h.CreateDefaultKey(os.Getenv("SSX_KEY_PASSPHRASE"))
	if err != nil {
		return nil, err
	}
	path := h.KeyFile()
	f.Say(fmt.Sprintf("Created your signing key, %s, and added it to your trust list.\nOthers verify with %s.pub.", path, path))
	return key, nil
}

// createFirst makes the user's own key, or reads it if another run has made it meanwhile.
func (f Finder) createFirst(h home.Home) (crypto.Signer, error) {
	key, err := f.createOwn(h)
	if errors.Is(err, fs.ErrExist) {
		return f.fromFile(h.KeyFile())
	}
	return key, err
}
