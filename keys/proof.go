package keys

import (
	"errors"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

// proofPrefix opens the record by which a domain names its key to the MCP registry.
const proofPrefix = "v=MCPv"

// proof captures the algorithm and the key of such a record. A DNS tool prints it in quotes.
var proof = lazy.Regexp(`(?:^|\s)"?v=MCPv1\s*;\s*k=([^;\s]+)\s*;\s*p=([^;"\s]*);?"?(?:\s|$)`)

// replaceProof returns the line with its registry proof spelled as an OpenSSH key.
func replaceProof(line string) (string, error) {
	match := proof().FindStringSubmatch(line)
	if match == nil {
		return "", errors.New("expected a registry proof of the form v=MCPv1; k=ed25519; p=BASE64")
	}
	if match[1] != "ed25519" {
		return "", errors.New("the registry proof is for another algorithm, and ssx reads only k=ed25519; " +
			"ask its publisher for an Ed25519 key")
	}
	key := parseRawKey(match[2])
	if key == nil {
		return "", errors.New("p= in the registry proof is not a whole Ed25519 key in base64")
	}
	before, after, _ := strings.Cut(line, match[0])
	if strings.Contains(after, proofPrefix) {
		return "", errTwoKeys
	}
	return before + " " + Format(key) + " " + after, nil
}
