package oauth

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/home"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// fileFormat is the version of both stored files. Members are only added, so it stays the same.
const fileFormat = 1

// files are the paths of what is stored for one server.
type files struct {
	grant  string
	wanted string
}

func filesFor(address string) (files, error) {
	h, err := home.Find()
	if err != nil {
		return files{}, err
	}
	path := h.TokenFile(resourceURL(address))
	return files{grant: path, wanted: strings.TrimSuffix(path, ".json") + ".wanted.json"}, nil
}

// lock keeps other processes from changing the files.
func (f files) lock() (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(f.grant), 0o700); err != nil {
		return nil, err
	}
	return lockedfile.MutexAt(f.grant + ".lock").Lock()
}

// load reads a stored file. It returns nil if there is none.
func load[T any](path string) (*T, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var version struct {
		Format int `json:"format"`
	}
	var content T
	err = errors.Join(json.Unmarshal(data, &version), json.Unmarshal(data, &content))
	if err != nil || version.Format != fileFormat {
		return nil, fmt.Errorf("%s is damaged, or from a newer ssx; %w", path, mcpclient.ErrSignInAgain)
	}
	return &content, nil
}

// save writes a file that only the user can read.
func save(path string, content any) error {
	data, err := json.MarshalIndent(content, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(path, append(data, '\n'), 0o600)
}
