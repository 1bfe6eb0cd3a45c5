package locate

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/keys"
)

const (
	// proofPath is where a domain names its keys to the MCP registry.
	proofPath = "/.well-known/mcp-registry-auth"
	// maxProofSize is the registry's own limit.
	maxProofSize = 4096
)

var (
	hostAndPort = lazy.Regexp(`^([A-Za-z0-9][A-Za-z0-9.-]*|\[[0-9A-Fa-f:.]+\])(:\d+)?$`)
	// proofRecord captures the algorithm of one record.
	proofRecord = lazy.Regexp(`v=MCPv1;\s*k=([^;\s]+);\s*p=[A-Za-z0-9+/=]*`)
	commentLine = lazy.Regexp(`(?m)^[ \t]*#.*`)
)

// DomainKeys returns the Ed25519 keys in a domain's proof for the MCP registry.
// There are several while a key is rotated. Only TLS vouches for them, so no
// redirect to another host is followed.
func DomainKeys(ctx context.Context, domain string, options Options) ([]ed25519.PublicKey, error) {
	if !hostAndPort().MatchString(domain) {
		return nil, errors.New("a domain is a host name in ASCII, such as acme.example, with no scheme or path")
	}
	address := &url.URL{Scheme: "https", Host: domain, Path: proofPath}
	d := download{Options: options, address: address, limit: maxProofSize}
	proof, err := d.get(ctx)
	if status, ok := errors.AsType[statusError](err); ok && status.isMissing() {
		return nil, fmt.Errorf("%s: it has no proof at %s (%w); ask its owner for the key", domain, proofPath, err)
	}
	if err != nil {
		return nil, named(domain, err)
	}
	found, err := keysInProof(string(proof))
	return found, named(domain, err)
}

// keysInProof reads only the records. The rest of the text must not be taken for
// a trust list, in which a domain could widen its own trust or revoke another's key.
func keysInProof(proof string) (found []ed25519.PublicKey, err error) {
	records := proofRecord().FindAllStringSubmatch(commentLine().ReplaceAllString(proof, ""), -1)
	if len(records) == 0 {
		return nil, fmt.Errorf("%s holds no record of the form v=MCPv1; k=ed25519; p=BASE64", proofPath)
	}
	for _, record := range records {
		if record[1] != "ed25519" {
			continue
		}
		oneLine := strings.Join(strings.Fields(record[0]), " ")
		entries, err := keys.ParseTrust([]byte(oneLine))
		if err != nil || len(entries) != 1 {
			return nil, errors.New("p= in its proof is not a whole Ed25519 key in base64; tell its owner")
		}
		found = append(found, entries[0].Key)
	}
	if len(found) == 0 {
		return nil, errors.New("its proof has only keys of other algorithms; ask its owner for an Ed25519 key")
	}
	return found, nil
}
