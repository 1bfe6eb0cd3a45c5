// Package history keeps a server's earlier pins on disk, and what watch has seen of them.
// It only stores. What the files prove is decided in package review.
//
//	manifests/notes.json                 the pin in force
//	manifests/notes.json.pending         a pin that waits for more signatures
//	manifests/history/notes/DIGEST.json  each pin that was replaced, under the digest of its signed bytes
//	manifests/history/notes/newest       a copy of the last pin that took effect
//
// The copy shows when an earlier pin is put in the place of the last one, and keeps that one from being lost.
package history

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/signer"
)

// A Store is the files of one server.
type Store struct {
	// Pin is the path of the pin in force.
	Pin string
}

// Waiting is the path of a pin that is short of its threshold. No server's own pin has such a name.
func (s Store) Waiting() string { return s.Pin + ".pending" }

func (s Store) dir() string {
	folder, name := filepath.Split(s.Pin)
	return filepath.Join(folder, "history", strings.TrimSuffix(name, ".json"))
}

func (s Store) newest() string { return filepath.Join(s.dir(), "newest") }

// replaced is safe for any digest that a manifest can hold, since that is all hexadecimal.
func (s Store) replaced(digest string) string {
	return filepath.Join(s.dir(), strings.TrimPrefix(digest, "sha256:")+".json")
}

// Read returns the pin in force with its history, unchecked. It has no data if there is none.
func (s Store) Read(seen review.Mark) (review.File, error) {
	// The copy is written last and read first, so a pin that is being replaced never looks like an earlier one.
	newest, newestErr := readIfThere(s.newest())
	pin, err := readIfThere(s.Pin)
	pin.History = &review.History{Newest: newest, Seen: seen, Replaced: s.readReplaced}
	return pin, errors.Join(err, newestErr)
}

// ReadWaiting returns the pin that waits for signatures, unchecked. It has no data if there is none.
func (s Store) ReadWaiting() (review.File, error) {
	file, err := readIfThere(s.Waiting())
	file.History = &review.History{Replaced: s.readReplaced}
	return file, err
}

// readReplaced gives no data for a link that cannot be read, which breaks the chain as a missing one does.
func (s Store) readReplaced(digest string) review.File {
	file, _ := readIfThere(s.replaced(digest))
	return file
}

func readIfThere(path string) (review.File, error) {
	data, err := document.Content(path)
	if errors.Is(err, fs.ErrNotExist) {
		return review.File{Name: path}, nil
	}
	return review.File{Name: path, Data: data}, err
}

// Lock has runs take turns at the server's files.
func (s Store) Lock() (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(s.Pin), 0o755); err != nil {
		return nil, err
	}
	return atomicfile.Lock(s.Pin)
}

// Keep puts the pin that is about to be replaced into the history.
// It comes before [Store.Install], so that a kill between the two leaves the chain whole.
func (s Store) Keep(earlier *review.Predecessor) error {
	return s.writeToHistory(s.replaced(earlier.Mark.Digest), earlier.File.Data)
}

// Install puts a pin in force. Whatever was waiting is outdated by it.
func (s Store) Install(data []byte) error {
	if err := signer.WriteManifest(s.Pin, data); err != nil {
		return err
	}
	if err := s.MarkNewest(data); err != nil {
		return err
	}
	if err := os.Remove(s.Waiting()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// MarkNewest keeps the copy of the pin in force. A first pin needs none, since no earlier one can take its place.
func (s Store) MarkNewest(data []byte) error {
	if _, err := os.Stat(s.dir()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return s.writeToHistory(s.newest(), data)
}

func (s Store) writeToHistory(path string, data []byte) error {
	if err := os.MkdirAll(s.dir(), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(path, data, 0o644)
}

// Strays returns the files of the history that are no link of the log.
func (s Store) Strays(log *review.Log) []string {
	inChain := map[string]bool{}
	for _, link := range log.Links {
		inChain[s.replaced(link.Digest)] = true
	}
	entries, _ := os.ReadDir(s.dir()) // A server that was pinned once may have no history.
	var strays []string
	for _, entry := range entries {
		path := filepath.Join(s.dir(), entry.Name())
		if filepath.Ext(path) == ".json" && !inChain[path] {
			strays = append(strays, path)
		}
	}
	return strays
}
