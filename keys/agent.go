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
	agentMessageLimit = 256<<10 - 64    // OpenSSH's limit, less the request's other fields
	agentPatience     = 2 * time.Minute // the agent may ask its owner first
)

// Agent returns a signer that has the ssh-agent at socket sign with key. It
// fails unless the agent holds that key. An agent signs at most 256 KiB.
func Agent(socket string, key ed25519.PublicKey) (crypto.Signer, error) {
	public, err := ssh.NewPublicKey(key)
	if err != nil {
		return nil, errNotEd25519
	}
	s := agentSigner{socket, key, public}
	err = s.ask(func(a agent.Agent) error {
		held, err := a.List()
		if err == nil && !slices.ContainsFunc(held, func(k *agent.Key) bool { return slices.Equal(k.Blob, public.Marshal()) }) {
			return fmt.Errorf("it does not hold %s; add the key with ssh-add", Fingerprint(key))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

type agentSigner struct {
	socket string
	key    ed25519.PublicKey
	public ssh.PublicKey
}

func (s agentSigner) Public() crypto.PublicKey { return s.key }

func (s agentSigner) Sign(_ io.Reader, message []byte, opts crypto.SignerOpts) (signature []byte, err error) {
	if opts.HashFunc() != 0 {
		return nil, errors.New("ssh-agent signs whole messages, not hashes")
	}
	if len(message) > agentMessageLimit {
		return nil, fmt.Errorf("%d KiB to sign is past ssh-agent's limit of 256 KiB; sign with the private key's file", len(message)>>10)
	}
	err = s.ask(func(a agent.Agent) error {
		reply, err := a.Sign(s.public, message)
		if err == nil {
			signature = reply.Blob
		}
		return err
	})
	return signature, err
}

func (s agentSigner) ask(request func(agent.Agent) error) error {
	conn, err := net.Dial("unix", s.socket)
	if err == nil {
		defer conn.Close()
		_ = conn.SetDeadline(time.Now().Add(agentPatience))
		err = request(agent.NewClient(conn))
	}
	if err != nil {
		return fmt.Errorf("ssh-agent: %w", err)
	}
	return nil
}
