package locate

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
)

const tarballFormat = "gzipped tar archive"

// readTarball returns the manifest in a gzipped tar archive. npm drops the first
// folder of every path, whatever its name, so the root may be one folder down.
func readTarball(archive []byte) ([]byte, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, damaged(tarballFormat, err)
	}
	stream := &boundedReader{from: unzipped}
	entries := tar.NewReader(stream)
	found := search{depth: 1}
	var manifest []byte
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, damaged(tarballFormat, err)
		}
		if isAmbiguous(header) {
			return nil, errAmbiguous
		}
		isManifest, err := found.add(header.Name, modeOf(header), uint64(header.Size))
		if err != nil {
			return nil, err
		}
		if !isManifest {
			continue
		}
		manifest, err = canon.Read(entries)
		if err != nil {
			return nil, damaged(tarballFormat, err)
		}
	}
	if err := checkPadding(stream); err != nil {
		return nil, err
	}
	return found.finish(manifest)
}

// modeOf goes by the type alone. Header.FileInfo takes a hard link for a regular file.
func modeOf(header *tar.Header) fs.FileMode {
	switch header.Typeflag {
	case tar.TypeReg:
		return 0
	case tar.TypeSymlink:
		return fs.ModeSymlink
	}
	return fs.ModeIrregular
}

// isAmbiguous reports a header after which unpackers find different entries. Some
// skip the content of a link or a folder, and some read it as more headers.
func isAmbiguous(header *tar.Header) bool {
	if header.Typeflag == tar.TypeXGlobalHeader {
		return header.PAXRecords["path"] != "" || header.PAXRecords["size"] != ""
	}
	isFile := header.Typeflag == tar.TypeReg && !strings.HasSuffix(header.Name, "/")
	return !isFile && header.Size != 0
}

// checkPadding reads on past the end mark, as npm does, and allows only zeros
// there. Reading to the end also has gzip check its sum.
func checkPadding(rest io.Reader) error {
	block := make([]byte, 32<<10)
	for {
		n, err := rest.Read(block)
		switch {
		case bytes.Count(block[:n], []byte{0}) != n:
			return errAmbiguous
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return damaged(tarballFormat, err)
		}
	}
}

// A boundedReader fails at the limit on size. It counts what no header declares,
// such as padding and the headers themselves.
type boundedReader struct {
	from io.Reader
	read int
}

func (b *boundedReader) Read(p []byte) (int, error) {
	n, err := b.from.Read(p)
	b.read += n
	if b.read > canon.MaxSize {
		return 0, errExpands
	}
	return n, err
}
