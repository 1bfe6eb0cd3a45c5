package locate

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
)

const (
	zipFormat = "zip archive"
	// directorySignature opens each entry of a zip archive's directory.
	directorySignature = "PK\x01\x02"
)

// readZip returns the manifest in a zip archive, such as an MCP bundle.
func readZip(archive []byte) ([]byte, error) {
	// Package zip loads the whole directory, whatever count it declares.
	if bytes.Count(archive, []byte(directorySignature)) > maxEntries {
		return nil, errTooManyEntries
	}
	directory, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil, damaged(zipFormat, err)
	}

	var found search
	var manifestEntry *zip.File
	for _, entry := range directory.File {
		// Some programs on Windows write backslashes.
		name := strings.ReplaceAll(entry.Name, `\`, "/")
		isManifest, err := found.add(name, entry.Mode(), entry.UncompressedSize64)
		if err != nil {
			return nil, err
		}
		if isManifest {
			manifestEntry = entry
		}
	}
	if overlap(directory.File, uint64(len(archive))) {
		return nil, fmt.Errorf("its entries overlap, which gets round the limit on size: %w", errAmbiguous)
	}

	// Only expanding an entry shows that it is no larger than it declares.
	var manifest bytes.Buffer
	for _, entry := range directory.File {
		out := io.Discard
		if entry == manifestEntry {
			out = &manifest
		}
		if err := expand(out, entry); err != nil {
			return nil, err
		}
	}
	return found.finish(manifest.Bytes())
}

// overlap reports whether the entries claim more bytes than the archive has.
func overlap(entries []*zip.File, room uint64) bool {
	for _, entry := range entries {
		if entry.CompressedSize64 > room {
			return true
		}
		room -= entry.CompressedSize64
	}
	return false
}

// expand relies on package zip, which stops as soon as an entry outgrows its declared size.
func expand(out io.Writer, entry *zip.File) error {
	content, err := entry.Open()
	if err != nil {
		return damaged(zipFormat, err)
	}
	defer content.Close()
	_, err = io.Copy(out, content)
	if errors.Is(err, zip.ErrFormat) {
		return fmt.Errorf("the entry %.200q is larger than it declares, which gets round the limit on size", entry.Name)
	}
	if err != nil {
		return damaged(zipFormat, err)
	}
	return nil
}
