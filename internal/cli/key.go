package cli

import (
	"crypto"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"sync"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/ssx-mcp/ssx/internal/home"
	"github.com/ssx-mcp/ssx/keys"
)

func keyFlag() cli.Flag {
	return &cli.StringFlag{Name: "key", Usage: "sign with the key in `FILE`, or through ssh-agent if that is a .pub\n(default: $SSX_KEY, else your own key)"}
}

// A signingKey is ready to sign. A first key is made only when it is called, so
// that a scan that fails creates nothing.
type signingKey func() (crypto.Signer, error)

func (in *invocation) signingKey(c *cli.Context) (signingKey, error) {
	var signer crypto.Signer
	var err error
	switch text, set := os.LookupEnv("SSX_KEY"); {
	case c.IsSet("key"):
		signer, err = in.keyFromFile(c.String("key"))
	case !set:
		return in.defaultKey()
	case text == "":
		err = errors.New("SSX_KEY is empty; it takes the text of a private key")
	default:
		if signer, err = in.parseKey([]byte(text), "SSX_KEY"); err != nil {
			err = fmt.Errorf("SSX_KEY, which takes a key's text: %w", err)
		}
	}
	if err != nil {
		return nil, err
	}
	return unrevoked(signer)
}

func unrevoked(signer crypto.Signer) (signingKey, error) {
	own, err := home.Trust()
	if key := signer.Public().(ed25519.PublicKey); err == nil && own.Revokes(key) {
		err = fmt.Errorf("the signing key %s is revoked in your trust list; make another with ssx keygen -o FILE", keys.Fingerprint(key))
	}
	return func() (crypto.Signer, error) { return signer, nil }, err
}

func (in *invocation) defaultKey() (signingKey, error) {
	h, homeless := home.Find()
	if _, err := os.Lstat(h.KeyFile()); homeless == nil && !errors.Is(err, fs.ErrNotExist) {
		signer, err := in.keyFromFile(h.KeyFile())
		if err != nil {
			return nil, err
		}
		return unrevoked(signer)
	}
	if os.Getenv("CI") != "" {
		return nil, errors.New("there is no signing key, and one made in CI would be thrown away; put a key's text in SSX_KEY, or give --key")
	}
	return sync.OnceValues(func() (crypto.Signer, error) {
		key, err := in.createDefaultKey(h)
		if errors.Is(err, fs.ErrExist) { // another run was first
			return in.keyFromFile(h.KeyFile())
		}
		return key, err
	}), homeless
}

func (in *invocation) createDefaultKey(h home.Home) (ed25519.PrivateKey, error) {
	key, err := h.CreateDefaultKey(os.Getenv("SSX_KEY_PASSPHRASE"))
	if err == nil {
		in.say("Created your signing key, %s, and added it to your trust list.\nOthers verify with %[1]s.pub.", h.KeyFile())
	}
	return key, err
}

func (in *invocation) keyFromFile(path string) (crypto.Signer, error) {
	data, err := in.read(path)
	if err != nil {
		return nil, err
	}
	signer, err := in.parseKey(data, path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", shown(path), err)
	}
	_, private := signer.(ed25519.PrivateKey)
	if info, err := os.Stat(path); err == nil && private && info.Mode().IsRegular() && info.Mode()&0o077 != 0 && runtime.GOOS != "windows" {
		in.warn("others can read the private key " + path + "; run chmod 600 on it")
	}
	return signer, nil
}

func (in *invocation) parseKey(data []byte, name string) (crypto.Signer, error) {
	public, err := keys.ParseTrust(data)
	if err != nil || len(public) != 1 {
		return keys.ParsePrivate(data, func() ([]byte, error) { return in.passphrase(name) })
	}
	socket := os.Getenv("SSH_AUTH_SOCK")
	if socket == "" {
		return nil, errors.New("a public key signs through ssh-agent, and SSH_AUTH_SOCK is not set; start an agent, or give the private key")
	}
	return keys.Agent(socket, public[0].Key)
}

func (in *invocation) passphrase(name string) ([]byte, error) {
	if passphrase := os.Getenv("SSX_KEY_PASSPHRASE"); passphrase != "" {
		return []byte(passphrase), nil
	}
	device := "/dev/tty" // standard input may be the source
	if runtime.GOOS == "windows" {
		device = "CONIN$"
	}
	tty, err := os.OpenFile(device, os.O_RDWR, 0)
	if err != nil {
		return nil, errors.New("the key needs a passphrase, and there is no terminal to ask on; set SSX_KEY_PASSPHRASE")
	}
	defer tty.Close()
	fd := int(tty.Fd())
	state, err := term.GetState(fd)
	if err != nil {
		return nil, err
	}
	interrupt := make(chan os.Signal, 1)
	signal.Notify(interrupt, os.Interrupt)
	defer signal.Stop(interrupt)

	_, _ = fmt.Fprintf(in.stderr, "Passphrase for %s: ", shown(name))
	defer in.say("")
	var passphrase []byte
	entered := make(chan error, 1)
	go func() {
		var err error
		passphrase, err = term.ReadPassword(fd)
		entered <- err
	}()
	select {
	case err := <-entered:
		return passphrase, err
	case <-interrupt: // or the terminal would stay without echo
		return nil, errors.Join(errInterrupted, term.Restore(fd, state))
	}
}
