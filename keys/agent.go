package keys

import (
	"crypto"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
)

const (
	// agentMessageLimit is OpenSSH's limit, less the request's other fields.
	agentMessageLimit = 256<<10 - 64
	// agentTimeout is long because the agent may ask its owner first.
	agentTimeout = 2 * time.Minute
)

// Agent returns a signer that has the ssh-agent at socket sign with key. It
// fails unless the agent holds that key. An agent signs at most 256 KiB.
func Agent(socket string, key ed25519.PublicKey) (crypto.Signer, error) {
	sshKey, err := ssh.NewPublicKey(key)
	if err != nil {
		return nil, errNotEd25519
	}
	s := agentSigner{socket: socket, key: key, sshKey: sshKey}
	if err := s.checkHeld(); err != nil {
		return nil, fmt.Errorf("ssh-agent: %w", err)
	}
	return s, nil
}

// An agentSigner connects anew for each request, so it never needs closing.
type agentSigner struct {
	socket string
	key    ed25519.PublicKey
	sshKey ssh.PublicKey
}

func (s agentSigner) Public() crypto.PublicKey { return s.key }

func (s agentSigner) Sign(_ io.Reader, message []byte, opts crypto.SignerOpts) ([]byte, error) {
	if opts.HashFunc() != 0 {
		return nil, errors.New("ssh-agent signs whole messages, not hashes")
	}
	if len(message) > agentMessageLimit {
		return nil, fmt.Errorf("%d KiB to sign is past ssh-agent's limit of 256 KiB; sign with the private key's file",
			len(message)>>10)
	}
	signature, err := s.requestSignature(message)
	if err != nil {
		return nil, fmt.Errorf("ssh-agent: %w", err)
	}
	return signature, nil
}

// checkHeld fails unless the agent lists the key.
func (s agentSigner) checkHeld() error {
	conn, err := s.dial()
	if err != nil {
		return err
	}
	defer conn.Close()
	held, err := agent.NewClient(conn).List()
	if err != nil {
		return err
	}
	for _, key := range held {
		if slices.Equal(key.Blob, s.sshKey.Marshal()) {
			return nil
		}
	}
	return fmt.Errorf("it does not hold %s; add the key with ssh-add", Fingerprint(s.key))
}

func (s agentSigner) requestSignature(message []byte) ([]byte, error) {
	conn, err := s.dial()
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	signature, err := agent.NewClient(conn).Sign(s.sshKey, message)
	if err != nil {
		return nil, err
	}
	return signature.Blob, nil
}

func (s agentSigner) dial() (net.Conn, error) {
	conn, err := net.Dial("unix", s.socket)
	if err != nil {
		return nil, err
	}
	_ = conn.SetDeadline(time.Now().Add(agentTimeout)) // This fails only on a closed connection.
	return conn, nil
}
