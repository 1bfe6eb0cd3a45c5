package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/publish"
	"github.com/ssx-mcp/ssx/manifest"
)

func (in *invocation) signCommand() *cli.Command {
	return &cli.Command{
		Name:      "sign",
		Usage:     "sign a manifest, as a step of its own",
		UsageText: "ssx sign [--add] [-o FILE] MANIFEST",
		Description: `A scanned server runs with your rights. Scan where there is no key, and sign here.
Say what you expect, so that nothing else is signed. Earlier signatures must hold.
They are replaced, unless --add keeps them.

Example:
  ssx sign --key release --server-name notes -o server.json unsigned.json
  ssx sign --add --key review --trust release.pub -o server.json server.json`,
		Flags: append([]cli.Flag{
			outputFlag(),
			keyFlag(),
			&cli.BoolFlag{Name: "add", Usage: "keep the signatures that are there, and add this one"},
		}, candidateFlags()...),
		Action: in.sign,
	}
}

func (in *invocation) sign(c *cli.Context) error {
	given, err := in.candidate(c)
	if err != nil {
		return err
	}
	key, err := in.signer(c)
	if err != nil {
		return err
	}
	publisher := publish.Publisher{Signer: key, Tell: in.printVerdict}
	// Where nothing is expected, an expired manifest is signed with a warning, as a rebuild of an old release needs.
	if c.Bool("add") || expectsAnything(c) {
		publisher.Expect = &given.expect
	}
	sign := publisher.Sign
	if c.Bool("add") {
		sign = publisher.Cosign
	}
	signed, err := sign(given.name, given.Opened)
	if err != nil {
		return err
	}
	in.tellOfEarlierSignatures(given, signed)
	return in.writeNamingSigners(c, signed, given.name, given.trust)
}

// tellOfEarlierSignatures says if the key had signed already, or if other keys' signatures are gone.
func (in *invocation) tellOfEarlierSignatures(given candidate, signed *manifest.Manifest) {
	if signed == given.Manifest {
		in.say("%s: This key has signed it already.", given.name)
	}
	var dropped []manifest.Signature
	for _, earlier := range given.Manifest.Signatures() {
		sameKey := func(s manifest.Signature) bool { return s.Key.Equal(earlier.Key) }
		if !slices.ContainsFunc(signed.Signatures(), sameKey) {
			dropped = append(dropped, earlier)
		}
	}
	if len(dropped) > 0 {
		in.warn("it is no longer signed by " + describeSigners(dropped, given.trust) + "; --add keeps earlier signatures")
	}
}
