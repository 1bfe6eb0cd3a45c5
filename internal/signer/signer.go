// Package signer finds the key that a run signs with, and signs with it.
package signer

import (
	"crypto"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/ssx-mcp/ssx/internal/home"
	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/sign"
)

// ErrNoKeyInCI means that there is no key, and that none is made because CI is set.
var ErrNoKeyInCI = errors.New("there is no signing key, and one made in CI would be thrown away; put a key's text in SSX_KEY")

// A Finder looks for the signing key.
type Finder struct {
	// Read returns a file's content. Its errors name the file.
	Read func(path string) ([]byte, error)
	// AskPassphrase is called for an encrypted key, unless SSX_KEY_PASSPHRASE is set.
	AskPassphrase func(keyName string) ([]byte, error)
	Say           func(message string)
	Warn          func(message string)
}

// A Signer signs manifests with one key.
type Signer struct {
	// key is a function because a first key is made only when it is needed.
	// A scan that fails then creates nothing.
	key func() (crypto.Signer, error)
}

// Find returns the key in the file, if one is named. Otherwise it returns the one in
// SSX_KEY, or else the user's own, which is made on first use. It refuses a revoked key.
func (f Finder) Find(file string) (*Signer, error) {
	if file != "" {
		return unlessRevoked(f.fromFile(file))
	}
	if text, isSet := os.LookupEnv("SSX_KEY"); isSet {
		return unlessRevoked(f.fromVariable(text))
	}
	h, err := home.Find()
	if err == nil && !isMissing(h.KeyFile()) {
		return unlessRevoked(f.fromFile(h.KeyFile()))
	}
	if os.Getenv("CI") != "" {
		return nil, ErrNoKeyInCI
	}
	if err != nil {
		return nil, err
	}
	return &Signer{key: sync.OnceValues(func() (crypto.Signer, error) { return f.createFirst(h) })}, nil
}

// Key returns the signing key. If it is the user's first, this makes it.
func (s *Signer) Key() (crypto.Signer, error) { return s.key() }

// Sign returns the manifest with a signature, in place of all earlier ones.
func (s *Signer) Sign(m *manifest.Manifest) (*manifest.Manifest, error) {
	return s.signWith(sign.Manifest, m)
}

// Add returns the manifest with a signature beside the earlier ones, or m itself if the key has signed it.
func (s *Signer) Add(m *manifest.Manifest) (*manifest.Manifest, error) {
	return s.signWith(sign.Add, m)
}

// A signFunc is one of the functions of package sign.
type signFunc func(*manifest.Manifest, crypto.Signer, time.Time) (*manifest.Manifest, error)

func (s *Signer) signWith(apply signFunc, m *manifest.Manifest) (*manifest.Manifest, error) {
	now, err := Now()
	if err != nil {
		return nil, err
	}
	key, err := s.key()
	if err != nil {
		return nil, err
	}
	return apply(m, key, now)
}

// Now is the time for a manifest to record. A reproducible build sets it with SOURCE_DATE_EPOCH.
func Now() (time.Time, error) {
	epoch := os.Getenv("SOURCE_DATE_EPOCH")
	if epoch == "" {
		return time.Now(), nil
	}
	// 37 bits keep the year within four digits, as RFC 3339 requires.
	seconds, err := strconv.ParseUint(strings.TrimSpace(epoch), 10, 37)
	if err != nil {
		return time.Time{}, fmt.Errorf("SOURCE_DATE_EPOCH is %q, which is not a time in seconds since 1970", epoch)
	}
	return time.Unix(int64(seconds), 0), nil
}

// unlessRevoked takes the outcome of reading a key, and refuses one that the user has revoked.
func unlessRevoked(key crypto.Signer, err error) (*Signer, error) {
	if err != nil {
		return nil, err
	}
	own, err := home.Trust(home.Quiet)
	if err != nil {
		return nil, err
	}
	public := key.Public().(ed25519.PublicKey)
	if own.Revokes(public) {
		fingerprint := keys.Fingerprint(public)
		return nil, fmt.Errorf("the signing key %s is revoked in your trust list; make another with ssx keygen", fingerprint)
	}
	return &Signer{key: func() (crypto.Signer, error) { return key, nil }}, nil
}

func (f Finder) fromVariable(text string) (crypto.Signer, error) {
	if text == "" {
		return nil, errors.New("SSX_KEY is empty; it takes the text of a private key")
	}
	key, err := f.parse([]byte(text), "SSX_KEY")
	if err != nil {
		return nil, fmt.Errorf("SSX_KEY, which takes a key's text: %w", err)
	}
	return key, nil
}

func (f Finder) fromFile(path string) (crypto.Signer, error) {
	data, err := f.Read(path)
	if err != nil {
		return nil, err
	}
	key, err := f.parse(data, path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	_, isPrivate := key.(ed25519.PrivateKey)
	if isPrivate && othersCanRead(path) {
		f.Warn("others can read the private key " + path + "; run chmod 600 on it")
	}
	return key, nil
}

// parse reads a private key, or a public one whose private half ssh-agent holds.
func (f Finder) parse(data []byte, name string) (crypto.Signer, error) {
	public, err := keys.ParseTrust(data)
	if err != nil || len(public) != 1 {
		return keys.ParsePrivate(data, func() ([]byte, error) { return f.passphrase(name) })
	}
	socket := os.Getenv("SSH_AUTH_SOCK")
	if socket == "" {
		return nil, errors.New("a public key signs through ssh-agent, and SSH_AUTH_SOCK is not set; " +
			"start an agent, or give the private key")
	}
	return keys.Agent(socket, public[0].Key)
}

func (f Finder) passphrase(keyName string) ([]byte, error) {
	if passphrase := os.Getenv("SSX_KEY_PASSPHRASE"); passphrase != "" {
		return []byte(passphrase), nil
	}
	return f.AskPassphrase(keyName)
}

func isMissing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func othersCanRead(path string) bool {
	if runtime.GOOS == "windows" {
		return false // Its permission bits say nothing about that.
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o077 != 0
}
