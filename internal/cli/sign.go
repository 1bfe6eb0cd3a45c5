package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/sign"
	"github.com/ssx-mcp/ssx/verify"
)

func (in *invocation) signCommand() *cli.Command {
	return &cli.Command{
		Name:      "sign",
		Usage:     "sign a manifest, as a step of its own",
		UsageText: "ssx sign [-o FILE] MANIFEST",
		Description: `A scanned server runs with your rights. Scan where there is no key, and sign here.
An earlier signature must hold, and is replaced.

Example:
  ssx sign --key release -o server.json unsigned.json`,
		Flags:  []cli.Flag{outputFlag(), keyFlag()},
		Action: in.sign,
	}
}

func (in *invocation) sign(c *cli.Context) error {
	args := in.operands(c)
	if len(args) != 1 {
		return usage(c, "sign takes one MANIFEST")
	}
	data, err := in.read(args[0])
	if err != nil {
		return err
	}
	revocations, _, err := in.trust(c)
	if err != nil {
		return err
	}
	m, err := verify.Intact(data, revocations)
	if err != nil {
		return fmt.Errorf("%s: %w", shown(args[0]), err)
	}
	if err := in.uphold(policy.Stored(m, args[0], data), args[0], m.Surface()); err != nil {
		return err
	}
	key, err := in.signingKey(c)
	if err != nil {
		return err
	}
	return in.publish(c, m, shown(args[0]), key)
}

func signWith(key signingKey, m *manifest.Manifest) (*manifest.Manifest, error) {
	now, err := buildTime()
	if err != nil {
		return nil, err
	}
	signer, err := key()
	if err != nil {
		return nil, err
	}
	return sign.Manifest(m, signer, now)
}
