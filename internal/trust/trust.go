// Package trust finds the trust list that applies to a run, and edits lists.
// What a list means for a manifest is decided in package review.
package trust

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/ssx-mcp/ssx/internal/home"
	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/keys"
)

// A Loader reads trust lists from sources. A source is a key, the text of a list, or a file.
type Loader struct {
	// Read returns a file's content. Its errors name the file.
	Read func(path string) ([]byte, error)
	Warn func(message string)
}

// A List is the trust list that applies.
type List struct {
	Entries keys.TrustList
	// Chosen is set if it was named for this run or project, and is not just the user's own.
	Chosen bool
}

// Resolve returns the first of these that is there: the sources named for this
// run, SSX_TRUST, the project's sources, and the user's own list. The user's
// own revocations apply in every case.
func (l Loader) Resolve(named, project []string) (List, error) {
	sources, err := chooseSources(named, project)
	if err != nil {
		return List{}, err
	}
	if len(sources) == 0 {
		own, err := home.Trust(l.Warn)
		return List{Entries: own}, err
	}
	own, err := home.Trust(home.Quiet)
	if err != nil {
		return List{}, err
	}
	entries, err := l.Load(sources)
	if err != nil {
		return List{}, err
	}
	for _, entry := range own {
		if entry.Revoked {
			entries = append(entries, entry)
		}
	}
	return List{Entries: entries, Chosen: true}, nil
}

func chooseSources(named, project []string) ([]string, error) {
	if len(named) > 0 {
		return named, nil
	}
	value, isSet := os.LookupEnv("SSX_TRUST")
	if !isSet {
		return project, nil
	}
	// An empty value is usually a mistake, and must not widen trust to the user's own list.
	if strings.TrimSpace(value) == "" {
		return nil, errors.New("SSX_TRUST is empty; give it a file or a key, or unset it")
	}
	return []string{value}, nil
}

// Load joins the entries of the sources.
func (l Loader) Load(sources []string) (keys.TrustList, error) {
	var all keys.TrustList
	for _, source := range sources {
		entries, err := l.loadOne(source)
		if err != nil {
			return nil, err
		}
		all = append(all, entries...)
	}
	return all, nil
}

// looksLikeKey matches the text of a key or a list, even a damaged one.
var looksLikeKey = lazy.Regexp(`\S AAAA|-----BEGIN|v=MCPv|^\s*\{`)

// loadOne tries a source as a key first, so that no file can stand in for a key by bearing its name.
func (l Loader) loadOne(source string) (keys.TrustList, error) {
	entries, _ := keys.ParseTrust([]byte(source))
	if len(entries) > 0 || looksLikeKey().MatchString(source) {
		// The text is not quoted, because it could be a private key.
		return l.parse("the key given to trust", []byte(source))
	}
	data, err := l.Read(source)
	if err != nil {
		return nil, err
	}
	return l.parse(source, data)
}

// parse names the source in an error or a warning, and warns of a source without a key.
func (l Loader) parse(name string, data []byte) (keys.TrustList, error) {
	entries, err := keys.ParseTrustWithWarnings(data, func(message string) { l.Warn(name + ": " + message) })
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(entries) == 0 {
		l.Warn(name + " holds no Ed25519 key")
	}
	return entries, nil
}
