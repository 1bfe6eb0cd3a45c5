package home

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/keys"
)

// Trust returns the user's own list, which is empty if there is none yet.
func Trust() (keys.TrustList, error) {
	h, err := Find()
	if err != nil {
		return nil, nil //nolint:nilerr // a user without a home has no list
	}
	_, list, err := readTrust(h.TrustFile())
	return list, err
}

func readTrust(path string) (text []byte, list keys.TrustList, err error) {
	text, err = document.Content(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	if list, err = keys.ParseTrust(text); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	text, err = canon.Text(text)
	return text, list, err
}

// AddTrust appends the entries that the list at path lacks, and returns them.
// It keeps the list's other lines and comments.
func AddTrust(path string, entries keys.TrustList) (keys.TrustList, error) {
	unlock, err := lock(path)
	if err != nil {
		return nil, err
	}
	defer unlock()
	return appendTrust(path, entries)
}

// lock has runs take turns at a list, so that none loses another's line.
func lock(path string) (unlock func(), _ error) {
	unlock, err := lockedfile.MutexAt(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock")).Lock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", path, document.Cause(err))
	}
	return unlock, nil
}

func appendTrust(path string, entries keys.TrustList) (added keys.TrustList, _ error) {
	text, list, err := readTrust(path)
	if err != nil {
		return nil, err
	}
	if start := bytes.TrimSpace(text); bytes.HasPrefix(start, []byte("{")) || bytes.HasPrefix(start, []byte("-----")) {
		return nil, fmt.Errorf("%s is not a list of lines, so ssx does not edit it", path)
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	for _, e := range entries {
		if !e.Revoked && list.Revokes(e.Key) {
			return nil, fmt.Errorf("%s is revoked in %s; remove that line if this was a mistake", keys.Fingerprint(e.Key), path)
		}
		if !slices.ContainsFunc(list, func(other keys.Entry) bool { return uncommented(other) == uncommented(e) }) {
			list, added, text = append(list, e), append(added, e), append(text, e.String()+"\n"...)
		}
	}
	if added == nil {
		return nil, nil
	}
	if _, err := keys.ParseTrust(text); err != nil {
		return nil, fmt.Errorf("the new entry would spoil %s: %w", path, err)
	}
	return added, atomicfile.Write(path, text, 0o644)
}

func uncommented(e keys.Entry) string {
	e.Comment = ""
	return e.String()
}
