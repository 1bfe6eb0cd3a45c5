package keys

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"strings"

	"golang.org/x/crypto/ssh"
)

// Format returns key as it stands in a .pub file: "ssh-ed25519 AAAA…". It
// returns "" for a key of the wrong length.
func Format(key ed25519.PublicKey) string {
	public, err := ssh.NewPublicKey(key)
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(public)))
}

// Fingerprint returns what ssh-keygen -l shows for key: "SHA256:…". It returns
// "" for a key of the wrong length.
func Fingerprint(key ed25519.PublicKey) string {
	public, err := ssh.NewPublicKey(key)
	if err != nil {
		return ""
	}
	return ssh.FingerprintSHA256(public)
}

// parseRawKey reads a key as Matrix Scroll spells it, in plain base64, or returns nil.
func parseRawKey(encoded string) ed25519.PublicKey {
	key, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(key) != ed25519.PublicKeySize {
		return nil
	}
	return key
}

func isKeyType(field string) bool {
	return strings.HasPrefix(field, "ssh-") || strings.HasPrefix(field, "ecdsa-") || strings.HasPrefix(field, "sk-")
}

// parseSSHKey reads the two fields of an OpenSSH public key. It returns a nil
// key for one that is well-formed but not Ed25519. Unlike ssh.ParsePublicKey,
// it accepts the key types that are yet to come.
func parseSSHKey(keyType, encoded string) (key ed25519.PublicKey, ok bool) {
	blob, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || !isKeyType(keyType) {
		return nil, false
	}
	var head struct {
		Type string
		Rest []byte `ssh:"rest"`
	}
	err = ssh.Unmarshal(blob, &head)
	if err != nil || head.Type != keyType {
		return nil, false
	}
	if keyType != ssh.KeyAlgoED25519 {
		return nil, true
	}
	var body struct{ Key []byte }
	err = ssh.Unmarshal(head.Rest, &body)
	if err != nil || len(body.Key) != ed25519.PublicKeySize {
		return nil, false
	}
	return body.Key, true
}

// parsePublicPEM reads the public halves of PKCS#8 keys, as OpenSSL writes them.
func parsePublicPEM(text []byte) (TrustList, error) {
	var list TrustList
	rest := cleanPEM(text)
	for len(bytes.TrimSpace(rest)) > 0 {
		var block *pem.Block
		block, rest = pem.Decode(rest)
		if block == nil {
			return nil, errors.New("a PEM list holds whole PUBLIC KEY blocks and nothing else")
		}
		key, err := x509.ParsePKIXPublicKey(block.Bytes)
		if err != nil {
			return nil, errors.New("a PEM block is not a public key")
		}
		if key, ok := key.(ed25519.PublicKey); ok {
			list = append(list, Entry{Key: key})
		}
	}
	return list, nil
}
