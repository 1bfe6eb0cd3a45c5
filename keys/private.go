// Package keys reads Ed25519 keys and trust lists, and signs through ssh-agent.
// No error quotes the text that it was given, since that may be a secret.
package keys

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/ssx-mcp/ssx/canon"
)

var errNotEd25519 = errors.New("not an Ed25519 key; ssx keygen makes one")

// ParsePrivate reads a private key: an OpenSSH file, PKCS#8 in PEM, or Matrix
// Scroll's device.json. It calls passphrase, which may be nil, only for an
// encrypted key.
func ParsePrivate(data []byte, passphrase func() ([]byte, error)) (ed25519.PrivateKey, error) {
	text, err := canon.Text(data)
	if err != nil {
		return nil, err
	}
	text = bytes.TrimSpace(text)
	if bytes.HasPrefix(text, []byte("{")) {
		return parseDevice(text)
	}
	if bytes.Contains(text, []byte("BEGIN ENCRYPTED PRIVATE KEY")) {
		return nil, errors.New("encrypted PKCS#8 is not supported; decrypt it with openssl pkey, or use an OpenSSH key")
	}
	key, err := parsePrivatePEM(cleanPEM(text), passphrase)
	if err != nil {
		return nil, err
	}
	// A file's public half is only a claim, so the key is derived from the seed.
	switch key := key.(type) {
	case *ed25519.PrivateKey:
		return ed25519.NewKeyFromSeed(key.Seed()), nil
	case ed25519.PrivateKey:
		return ed25519.NewKeyFromSeed(key.Seed()), nil
	}
	return nil, errNotEd25519
}

// parsePrivatePEM returns a key of any type.
func parsePrivatePEM(text []byte, passphrase func() ([]byte, error)) (any, error) {
	key, err := ssh.ParseRawPrivateKey(text)
	if _, encrypted := errors.AsType[*ssh.PassphraseMissingError](err); encrypted {
		return decrypt(text, passphrase)
	}
	if err != nil {
		// The library's error could quote the file.
		return nil, errors.New("not a private key in OpenSSH, PKCS#8 or device.json form")
	}
	return key, nil
}

// cleanPEM undoes what pasting does to a key: indentation, other line ends, and line ends as \n.
func cleanPEM(text []byte) []byte {
	var clean []byte
	for _, line := range splitLines(strings.ReplaceAll(string(text), `\n`, "\n")) {
		clean = append(clean, strings.TrimSpace(line)...)
		clean = append(clean, '\n')
	}
	return clean
}

func decrypt(text []byte, passphrase func() ([]byte, error)) (any, error) {
	if passphrase == nil {
		return nil, errors.New("the key needs a passphrase")
	}
	secret, err := passphrase()
	if err != nil {
		return nil, err
	}
	key, err := ssh.ParseRawPrivateKeyWithPassphrase(text, secret)
	if errors.Is(err, x509.IncorrectPasswordError) || len(secret) == 0 {
		return nil, errors.New("wrong passphrase")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot decrypt the key: %w", err)
	}
	return key, nil
}

// parseDevice reads Matrix Scroll's device.json.
func parseDevice(text []byte) (ed25519.PrivateKey, error) {
	v, _ := canon.Parse(text) // Its error could quote the key, so bad JSON gets the message below.
	device, _ := v.(map[string]any)
	encoded, _ := device["private_key"].(string)
	seed, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(seed) != ed25519.SeedSize {
		return nil, errors.New("not a device.json with a 32-byte private_key in base64")
	}
	key := ed25519.NewKeyFromSeed(seed)
	public, hasPublic := device["public_key"].(string)
	if hasPublic && !parseRawKey(public).Equal(key.Public()) {
		return nil, errors.New("its public_key does not belong to its private_key")
	}
	return key, nil
}
