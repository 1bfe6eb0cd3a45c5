package locate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/document"
)

var errNotInPackage = fmt.Errorf("%w: the package has no %s at its root; ask its publisher for one",
	ErrNotPublished, ManifestName)

// readFile leaves the path out of its error, since [Reference.Read] adds it.
func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, document.Cause(err)
	}
	defer file.Close()
	data, err := canon.Read(file)
	return data, document.Cause(err)
}

// readFolder takes only a regular file, since a pipe in a package would never end.
func readFolder(dir string) ([]byte, error) {
	path := filepath.Join(dir, ManifestName)
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errNotInPackage
	}
	if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("its %s is not a regular file", ManifestName)
	}
	data, err := readFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ManifestName, err)
	}
	return data, nil
}

// archiveReader returns the function that finds the manifest in an archive of
// this name, or nil if it is not the name of an archive.
func archiveReader(path string) func(archive []byte) ([]byte, error) {
	name := strings.ToLower(path)
	switch {
	case strings.HasSuffix(name, ".tgz"), strings.HasSuffix(name, ".tar.gz"):
		return readTarball
	case strings.HasSuffix(name, ".zip"), strings.HasSuffix(name, ".mcpb"):
		return readZip
	}
	return nil
}

func readArchive(path string) ([]byte, error) {
	archive, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return archiveReader(path)(archive)
}
