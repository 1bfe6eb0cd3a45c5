package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/manifest"
)

var errHashOnly = errors.New("the source holds only hashes, and a definition needs the schemas: use the live server")

// InitOptions say what [Init] does besides drafting.
type InitOptions struct {
	// Answers go into each draft.
	Answers Answers
	// Update also edits the definitions that are there: they follow a renamed tool,
	// their schemas are refreshed, and the answers fill what is still marked TODO.
	Update bool
	Warn   func(string)
}

// Drafted counts the definitions by what [Init] did with them.
type Drafted struct {
	Created, Updated, Kept int
	// Carried lists those of the updated ones whose tool was renamed.
	Carried []Carried
	// Unfinished counts the tools' definitions that still have a TODO.
	Unfinished int
}

// Init writes a draft for each tool that has no ScopeRail definition in dir. It
// does what it can, and the error names the rest.
func Init(dir string, s *manifest.Surface, options InitOptions) (Drafted, error) {
	if s.HashOnly {
		return Drafted{}, errHashOnly
	}
	if err := options.Answers.check(); err != nil {
		return Drafted{}, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return Drafted{}, err
	}
	d := drafter{InitOptions: options, dir: dir, server: s.Server.Name}
	err := d.run(s)
	return d.done, err
}

// A drafter writes the definitions of one server into a folder.
type drafter struct {
	InitOptions
	dir    string
	server string
	done   Drafted
}

func (d *drafter) run(s *manifest.Surface) error {
	files, err := readPath(d.dir, document.Content, d.Warn)
	if err != nil {
		return err
	}
	if d.Update {
		// After a failure a draft would take the place of what a person wrote, so none is made.
		if err := d.carry(files, s); err != nil {
			return err
		}
	}
	if len(d.done.Carried) > 0 {
		if files, err = d.readAgain(); err != nil {
			return err
		}
	}

	bindings, unused := definitionsOf(files).bind(s)
	var failures []error
	for _, b := range bindings {
		failures = append(failures, d.cover(b))
	}
	d.warnOfUnused(unused)
	return errors.Join(append(failures, d.countUnfinished(s))...)
}

// readAgain does not repeat the warnings of the first reading.
func (d *drafter) readAgain() ([]policyFile, error) {
	return readPath(d.dir, document.Content, func(string) {})
}

// warnOfUnused points out the definitions that an update could not carry, where a new draft may be their tool's.
func (d *drafter) warnOfUnused(unused Policy) {
	if !d.Update || d.done.Created == 0 {
		return
	}
	for _, def := range unused {
		d.Warn(def.Source.Place() + " names no tool; if its tool was renamed, change its id and delete the new draft")
	}
}

func (d *drafter) countUnfinished(s *manifest.Surface) error {
	files, err := d.readAgain()
	if err != nil {
		return err
	}
	bindings, _ := definitionsOf(files).bind(s)
	for _, b := range bindings {
		if def := b.usable(formats.ScopeRail); def != nil && def.Unfinished.Stated {
			d.done.Unfinished++
		}
	}
	return nil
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

// refresh brings a definition up to date, if that was asked for.
func (d *drafter) refresh(def *definition, tool manifest.Definition) (changed bool, err error) {
	if !d.Update {
		return false, nil
	}
	changed = slices.ContainsFunc(d.done.Carried, func(c Carried) bool {
		return c.ID == def.ID.Value && c.File == def.Source.File
	})
	for _, e := range d.editsFor(def, tool) {
		if err := replaceMember(def, e.member, e.value); err != nil {
			return changed, err
		}
		changed = true
	}
	return changed, nil
}

// An edit is a new value for a member of a definition.
type edit struct {
	member formats.Member
	value  any
}

// editsFor replaces each stated schema that differs from the tool's, and each TODO that has an answer.
func (d *drafter) editsFor(def *definition, tool manifest.Definition) []edit {
	edits := slices.Concat(schemaEdit(def.Input, tool["inputSchema"]), schemaEdit(def.Output, tool["outputSchema"]))
	for _, a := range d.Answers.given() {
		if value, ok := a.filled(def); ok {
			edits = append(edits, edit{member: formats.Member{Pointer: a.at}, value: value})
		}
	}
	return edits
}

func schemaEdit(stated formats.Field[any], actual any) []edit {
	schema, isObject := actual.(map[string]any)
	if !isObject || !stated.Stated || canon.Equal(stated.Value, schema) {
		return nil
	}
	return []edit{{member: stated.Member, value: schema}}
}

// replaceMember writes a new value into a definition's file, and keeps the rest of the file.
func replaceMember(def *definition, member formats.Member, value any) error {
	part := def.Part(member)
	data, err := part.Replace(value)
	if err != nil {
		return fmt.Errorf("%s: %s is out of date, but %w; edit it by hand", part.Place(), member.Name(), err)
	}
	return atomicfile.Write(part.File, data, 0o644)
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
	text := draft(id, tool, d.server, d.Answers)
	err := atomicfile.Create(filepath.Join(d.dir, id+".yaml"), []byte(text), 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w, and defines something else; rename that file", err)
	}
	if err != nil {
		return err
	}
	d.done.Created++
	return nil
}
