package trust

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/internal/home"
	"github.com/ssx-mcp/ssx/keys"
)

// ErrNoKey means that an edit was given no key to add or revoke.
var ErrNoKey = errors.New("an Ed25519 public key, or a file with one, is missing")

// An Editor changes one trust list.
type Editor struct {
	Loader
	// File is the list to change. It is empty for the user's own.
	File string
}

// An Edit is what was written to a list.
type Edit struct {
	File  string
	Added keys.TrustList // It is empty if the list already said so.
}

// Entries returns what the list holds.
func (e Editor) Entries() (keys.TrustList, error) {
	if e.File == "" {
		return home.Trust(e.Warn)
	}
	return e.Load([]string{e.File})
}

// Add trusts the keys in the sources. Server patterns and a lifetime restrict them, where given.
func (e Editor) Add(sources []string, servers string, lifetime time.Duration) (Edit, error) {
	entries, err := e.Load(sources)
	if err != nil {
		return Edit{}, err
	}
	for i := range entries {
		entries[i].Servers = cmp.Or(servers, entries[i].Servers)
		if lifetime > 0 {
			entries[i].ValidBefore = time.Now().Add(lifetime)
		}
	}
	edit, err := e.write(entries)
	if err == nil && (servers != "" || lifetime > 0) {
		e.warnOfWiderLines(entries)
	}
	return edit, err
}

// warnOfWiderLines tells a user who meant to restrict a key that an earlier line still trusts it.
func (e Editor) warnOfWiderLines(restricted keys.TrustList) {
	quiet := e
	quiet.Warn = home.Quiet
	list, _ := quiet.Entries() // It has just been written.
	for _, entry := range list {
		isUnlimited := !entry.Revoked && cmp.Or(entry.Servers, "*") == "*" && entry.ValidBefore.IsZero()
		isRestricted := slices.ContainsFunc(restricted, func(added keys.Entry) bool {
			return added.Key.Equal(entry.Key) && (added.Servers != "*" || !added.ValidBefore.IsZero())
		})
		if isUnlimited && isRestricted {
			e.Warn("another line still trusts " + keys.Fingerprint(entry.Key) + " without limits; remove that line to restrict the key")
		}
	}
}

// Revoke refuses all that the keys in the sources have signed.
// A source may also be the fingerprint of a key in the list.
func (e Editor) Revoke(sources []string) (Edit, error) {
	var entries keys.TrustList
	for _, source := range sources {
		found, err := e.find(source)
		if err != nil {
			return Edit{}, err
		}
		entries = append(entries, found...)
	}
	for i := range entries {
		entries[i].Revoked = true
	}
	if _, err := os.Stat(e.File); e.File != "" && err != nil {
		e.Warn(e.File + " is a new list, so this revokes nothing in any other; check its name")
	}
	return e.write(entries)
}

func (e Editor) find(source string) (keys.TrustList, error) {
	if !strings.HasPrefix(source, "SHA256:") {
		return e.loadOne(source)
	}
	list, err := e.Entries()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(list, func(entry keys.Entry) bool { return keys.Fingerprint(entry.Key) == source })
	if i < 0 {
		return nil, fmt.Errorf("no key in the list has the fingerprint %s; give the key itself", source)
	}
	return keys.TrustList{list[i]}, nil
}

func (e Editor) write(entries keys.TrustList) (Edit, error) {
	if len(entries) == 0 {
		return Edit{}, ErrNoKey
	}
	file, err := e.path()
	if err != nil {
		return Edit{}, err
	}
	added, err := home.AddTrust(file, entries)
	return Edit{File: file, Added: added}, err
}

// path returns the list's file. It makes the user's folder where that is needed.
func (e Editor) path() (string, error) {
	if e.File != "" {
		return e.File, nil
	}
	h, err := home.Find()
	if err != nil {
		return "", err
	}
	return h.TrustFile(), h.Make()
}
