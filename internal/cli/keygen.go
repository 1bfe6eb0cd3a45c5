package cli

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/keys"
)

func (in *invocation) keygenCommand() *cli.Command {
	return &cli.Command{
		Name:      "keygen",
		Usage:     "make a signing key",
		UsageText: "ssx keygen [-o FILE]",
		Description: `Writes an OpenSSH Ed25519 key to FILE and FILE.pub, and prints the public key.
Without -o, it makes and trusts your default key. It never overwrites.
If SSX_KEY_PASSPHRASE is set, the key is encrypted with it.

Example:
  ssx keygen -o release`,
		Flags:  []cli.Flag{&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write `FILE` and FILE.pub"}},
		Action: in.keygen,
	}
}

func (in *invocation) keygen(c *cli.Context) error {
	path := c.String("output")
	if len(in.operands(c)) > 0 || path == "-" {
		return usage(c, "keygen takes no arguments; name a file with -o")
	}
	key, err := in.keyFinder().Create(path)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w; choose another name with -o", err)
	}
	if err != nil {
		return err
	}
	return in.print(keys.Format(key.Public().(ed25519.PublicKey)) + "\n")
}
