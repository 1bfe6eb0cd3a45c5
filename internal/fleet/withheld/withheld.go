// Package withheld keeps the tools that guard has withheld from a project's server, so that pin can show them.
// It only stores. What it holds came from a server, and is trusted no more than a scan.
package withheld

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/manifest"
)

// These bounds keep a server from filling the disk, or from asking a person endless questions.
// Past them, the newest definitions are the ones that are kept.
const (
	maxTools        = 200
	maxFormsOfATool = 4
	maxSize         = 2 << 20
)

const format = json.Number("1")

// A Store is one server's file in the state folder.
type Store struct {
	Path string
	// Launches are the digests of the server's launch. What another launch has shown is passed over.
	Launches []string
	// Version is the one that the server gives now. What another version has shown is passed over too,
	// or the tools of an upgrade that was rolled back would wait for approval.
	Version string
}

// content is what a file holds.
type content struct {
	launch, version string
	tools           []manifest.Definition
}

// Read returns the tools, newest first.
func (s Store) Read() ([]manifest.Definition, error) {
	info, err := os.Stat(s.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	// A file may be a little larger than its tools.
	if !info.Mode().IsRegular() || info.Size() > 2*maxSize {
		return nil, fmt.Errorf("%s is not a file within the limit of %d MiB", s.Path, maxSize>>20)
	}
	data, err := os.ReadFile(s.Path)
	if err != nil {
		return nil, err
	}
	saved, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Path, err)
	}
	isOtherVersion := saved.version != "" && saved.version != s.Version
	if isOtherVersion || !slices.Contains(s.Launches, saved.launch) {
		return nil, nil
	}
	return withinBounds(saved.tools), nil
}

func decode(data []byte) (content, error) {
	value, err := canon.Parse(data)
	if err != nil {
		return content{}, err
	}
	members, _ := value.(map[string]any)
	if members["format"] != format {
		return content{}, errors.New("it is damaged or from a newer ssx")
	}
	surface, err := manifest.NewSurface(map[string]any{"tools": members["tools"]})
	if err != nil {
		return content{}, err
	}
	saved := content{tools: surface.Tools}
	saved.launch, _ = members["launch"].(string)
	saved.version, _ = members["version"].(string)
	return saved, nil
}

// Add keeps tools that are not kept yet.
func (s Store) Add(tools []manifest.Definition) error {
	return s.update(func(kept []manifest.Definition) []manifest.Definition {
		return slices.Concat(without(tools, kept), kept)
	})
}

// Remove forgets tools that have been dealt with.
func (s Store) Remove(tools []manifest.Definition) error {
	return s.update(func(kept []manifest.Definition) []manifest.Definition {
		return without(kept, tools)
	})
}

// update takes turns with other runs, since each client has a guard of its own.
func (s Store) update(change func(kept []manifest.Definition) []manifest.Definition) error {
	if err := os.MkdirAll(filepath.Dir(s.Path), 0o700); err != nil {
		return err
	}
	unlock, err := atomicfile.Lock(s.Path)
	if err != nil {
		return err
	}
	defer unlock()

	kept, damage := s.Read() // A damaged file is replaced, since guard will see its tools again.
	tools := withinBounds(change(kept))
	if damage == nil && slices.EqualFunc(kept, tools, isSame) {
		return nil
	}
	items := []any{}
	for _, tool := range tools {
		items = append(items, map[string]any(tool))
	}
	data, err := canon.Scroll(map[string]any{"format": format, "launch": s.Launches[0], "version": s.Version, "tools": items})
	if err != nil {
		return err
	}
	return atomicfile.Write(s.Path, append(data, '\n'), 0o600)
}

// withinBounds returns the first tools that fit, each once. It skips those that no manifest could hold.
func withinBounds(tools []manifest.Definition) []manifest.Definition {
	var fitting []manifest.Definition
	forms := map[string][]manifest.Definition{}
	room := maxSize
	for _, tool := range tools {
		if len(fitting) == maxTools {
			break
		}
		earlier := forms[tool.Name()]
		size, isValid := measure(tool)
		if !isValid || size > room || len(earlier) == maxFormsOfATool || has(earlier, tool) {
			continue
		}
		room -= size
		forms[tool.Name()] = append(earlier, tool)
		fitting = append(fitting, tool)
	}
	return fitting
}

func measure(tool manifest.Definition) (size int, isValid bool) {
	members := map[string]any{"tools": []any{map[string]any(tool)}}
	if _, err := manifest.NewSurface(members); err != nil {
		return 0, false
	}
	// This is as deep as a manifest nests a tool.
	data, err := canon.Scroll(map[string]any{"ssx": map[string]any{"surface": members}})
	if err != nil {
		return 0, false
	}
	_, err = canon.Parse(data)
	return len(data), err == nil
}

func without(tools, unwanted []manifest.Definition) []manifest.Definition {
	return slices.DeleteFunc(slices.Clone(tools), func(tool manifest.Definition) bool { return has(unwanted, tool) })
}

func has(tools []manifest.Definition, tool manifest.Definition) bool {
	return slices.ContainsFunc(tools, func(other manifest.Definition) bool { return isSame(tool, other) })
}

func isSame(a, b manifest.Definition) bool {
	return a.Name() == b.Name() && canon.Equal(map[string]any(a), map[string]any(b))
}
