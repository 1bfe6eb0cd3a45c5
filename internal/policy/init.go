package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/manifest"
)

var errHashOnly = errors.New("the source holds only hashes, and a definition needs the schemas: use the live server")

// Drafted counts the definitions by what [Init] did with them.
type Drafted struct{ Created, Updated, Kept int }

// Init writes a draft for each tool that has no ScopeRail definition in dir. With
// update, it also refreshes the schemas of the definitions that are there. It
// does what it can, and the error names the rest.
func Init(dir string, s *manifest.Surface, update bool, warn func(string)) (Drafted, error) {
	if s.HashOnly {
		return Drafted{}, errHashOnly
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return Drafted{}, err
	}
	files, err := readPath(dir, document.Content, warn)
	if err != nil {
		return Drafted{}, err
	}
	bindings, _ := definitionsOf(files).bind(s)

	d := drafter{dir: dir, server: s.Server.Name, update: update}
	var failures []error
	for _, b := range bindings {
		failures = append(failures, d.cover(b))
	}
	return d.done, errors.Join(failures...)
}

// A drafter writes the definitions of one server into a folder.
type drafter struct {
	dir    string
	server string
	update bool
	done   Drafted
}

// cover keeps or refreshes a tool's definitions, and drafts one if that is missing.
func (d *drafter) cover(b *binding) error {
	if b.rival != nil {
		const format = "%.200q and %.200q would have one id; one of them needs another name"
		return fmt.Errorf(format, b.tool.Name(), b.rival.Name())
	}
	var failures []error
	for _, def := range b.definitions {
		changed, err := d.refresh(def, b.tool)
		failures = append(failures, err)
		if changed {
			d.done.Updated++
		} else {
			d.done.Kept++
		}
	}
	if len(b.all(formats.ScopeRail)) == 0 {
		failures = append(failures, d.create(b.tool))
	}
	return errors.Join(failures...)
}

// refresh brings a definition's schemas up to date, if that was asked for.
func (d *drafter) refresh(def *definition, tool manifest.Definition) (changed bool, err error) {
	if !d.update {
		return false, nil
	}
	inputChanged, err := replaceSchema(def, def.Input, tool["inputSchema"])
	if err != nil {
		return false, err
	}
	outputChanged, err := replaceSchema(def, def.Output, tool["outputSchema"])
	return inputChanged || outputChanged, err
}

// replaceSchema writes the tool's schema over a stated one that differs, and
// keeps the rest of the file.
func replaceSchema(def *definition, stated formats.Field[any], actual any) (changed bool, err error) {
	schema, isObject := actual.(map[string]any)
	if !isObject || !stated.Stated || canon.Equal(stated.Value, schema) {
		return false, nil
	}
	part := def.Part(stated.Member)
	data, err := part.Replace(schema)
	if err != nil {
		return false, fmt.Errorf("%s: %s is out of date, but %w; edit it by hand", part.Place(), stated.Name(), err)
	}
	if err := atomicfile.Write(part.File, data, 0o644); err != nil {
		return false, err
	}
	return true, nil
}

// create writes a tool's draft to a new file.
func (d *drafter) create(tool manifest.Definition) error {
	id := toID(tool.Name())
	if !formats.IsScopeRailID(id) {
		// The prefix helps a name that is too short, or does not start with a letter.
		id = "tool." + id
	}
	if !formats.IsScopeRailID(id) {
		return fmt.Errorf("%.200q is too long for a ScopeRail id, which has at most 80 characters", tool.Name())
	}
	err := atomicfile.Create(filepath.Join(d.dir, id+".yaml"), []byte(draft(id, tool, d.server)), 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w, and defines something else; rename that file", err)
	}
	if err != nil {
		return err
	}
	d.done.Created++
	return nil
}
