package home

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"syscall"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/keys"
)

// Trust returns the user's own list, which is empty if there is none yet.
func Trust(warn func(message string)) (keys.TrustList, error) {
	h, err := Find()
	if err != nil {
		return nil, nil //nolint:nilerr // A user without a home has no list.
	}
	_, list, err := readTrust(h.TrustFile(), warn)
	return list, err
}

// Quiet drops a list's warnings. They are all about lines that grant nothing,
// so they do not concern a caller that wants only the revocations, or adds a line.
func Quiet(string) {}

// readTrust returns a list's text and its entries. A missing file has neither.
func readTrust(path string, warn func(string)) (text []byte, list keys.TrustList, err error) {
	data, err := document.Content(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	list, err = keys.ParseTrustWithWarnings(data, func(message string) { warn(path + ": " + message) })
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	text, err = canon.Text(data)
	return text, list, err
}

// AddTrust appends the entries that the list at path lacks, and returns them.
// It keeps the list's other lines and comments.
func AddTrust(path string, entries keys.TrustList) (keys.TrustList, error) {
	unlock, err := atomicfile.Lock(path)
	if err != nil {
		return nil, err
	}
	defer unlock()
	return appendTrust(path, entries)
}

// appendTrust is [AddTrust] for a caller that holds the lock.
func appendTrust(path string, entries keys.TrustList) (keys.TrustList, error) {
	text, list, err := readTrust(path, Quiet)
	if err != nil {
		return nil, err
	}
	if isJSONOrPEM(text) {
		return nil, fmt.Errorf("%s is not a list of lines, so ssx does not edit it", path)
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	var added keys.TrustList
	for _, entry := range entries {
		if !entry.Revoked && list.Revokes(entry.Key) {
			fingerprint := keys.Fingerprint(entry.Key)
			return nil, fmt.Errorf("%s is revoked in %s; remove that line if this was a mistake", fingerprint, path)
		}
		if holds(list, entry) {
			continue
		}
		list = append(list, entry)
		added = append(added, entry)
		text = append(text, entry.String()+"\n"...)
	}
	if added == nil {
		return nil, nil
	}
	if _, err := keys.ParseTrust(text); err != nil {
		return nil, fmt.Errorf("the new entry would spoil %s: %w", path, err)
	}
	return added, atomicfile.Write(path, text, 0o644)
}

func isJSONOrPEM(text []byte) bool {
	text = bytes.TrimSpace(text)
	return bytes.HasPrefix(text, []byte("{")) || bytes.HasPrefix(text, []byte("-----"))
}

// holds reports whether the list has the entry, whatever their comments say.
func holds(list keys.TrustList, entry keys.Entry) bool {
	return slices.ContainsFunc(list, func(other keys.Entry) bool {
		other.Comment = entry.Comment
		return other.String() == entry.String()
	})
}
