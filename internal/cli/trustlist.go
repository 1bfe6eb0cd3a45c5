package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ssx-mcp/ssx/internal/home"
	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/keys"
)

// trust returns the list that applies, and whether the user named it. A
// project's sources come before the user's own list.
func (in *invocation) trust(c *cli.Context, project ...string) (list keys.TrustList, named bool, err error) {
	sources := c.StringSlice("trust")
	if value, set := os.LookupEnv("SSX_TRUST"); set && len(sources) == 0 {
		if strings.TrimSpace(value) == "" {
			return nil, false, errors.New("SSX_TRUST is empty; give it a file or a key, or unset it")
		}
		sources = []string{value}
	}
	if len(sources) == 0 {
		sources = project
	}
	own, err := home.Trust()
	if err != nil || len(sources) == 0 {
		return own, false, err
	}
	list, err = in.readTrust(sources)
	revocations := slices.DeleteFunc(own, func(e keys.Entry) bool { return !e.Revoked })
	return append(list, revocations...), true, err
}

// readTrust takes each source as a key or a list if it is one, and as a file
// otherwise, so that no file can stand in for a key by bearing its name.
func (in *invocation) readTrust(sources []string) (all keys.TrustList, _ error) {
	for _, source := range sources {
		list, err := keys.ParseTrust([]byte(source))
		if err != nil && inlineKey().MatchString(source) {
			return nil, fmt.Errorf("the key given to trust: %w", err)
		}
		if len(list) == 0 && !inlineKey().MatchString(source) {
			data, err := in.read(source)
			if err != nil {
				return nil, err
			}
			if list, err = keys.ParseTrust(data); err != nil {
				return nil, fmt.Errorf("%s: %w", shown(source), err)
			}
		}
		if len(list) == 0 {
			in.warn(fmt.Sprintf("%.60s holds no Ed25519 key", shown(source)))
		}
		all = append(all, list...)
	}
	return all, nil
}

var inlineKey = lazy.Regexp(`\S AAAA|-----BEGIN|^\s*\{`)
