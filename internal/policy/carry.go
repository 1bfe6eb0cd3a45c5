package policy

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/diff"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/manifest"
)

// A Carried is a definition that has followed its tool to a new name.
type Carried struct {
	FormerID, ID string
	// File is where the definition is afterwards.
	File string
}

// A rename is a definition that names no tool, and the tool that it was written for.
type rename struct {
	def *definition
	// former and tool are the ids of the tool's old name and its new one.
	former, tool string
}

// carry gives each definition whose tool was renamed the new name.
func (d *drafter) carry(files []policyFile, s *manifest.Surface) error {
	bindings, unused := definitionsOf(files).bind(s)
	var failures []error
	for _, format := range formats.All {
		for _, r := range findRenames(format, unused, bindings, s.Server.Name) {
			isAlone := slices.ContainsFunc(files, func(file policyFile) bool {
				return slices.Equal(file.definitions, Policy{r.def})
			})
			failures = append(failures, d.follow(r, idsOf(s.Tools), isAlone))
		}
	}
	return errors.Join(failures...)
}

// findRenames has package diff compare the tools that unused definitions describe
// with the tools that have no definition. Both are cut down to what a definition holds.
func findRenames(format *formats.Format, unused Policy, bindings []*binding, server string) (renames []rename) {
	var before, after manifest.Surface
	byName := map[string]Policy{}
	for _, def := range unused {
		if def.Format == format && def.Valid() {
			name := bareID(def.ID.Value, server)
			byName[name] = append(byName[name], def)
			description := cmp.Or(def.Source.Text("/summary"), def.Source.Text("/description"))
			before.Tools = append(before.Tools, outline(name, description, def.Input.Value))
		}
	}
	for _, b := range bindings {
		if len(b.all(format)) == 0 && b.rival == nil {
			description, _ := b.tool["description"].(string)
			after.Tools = append(after.Tools, outline(toID(b.tool.Name()), description, b.tool["inputSchema"]))
		}
	}
	if len(before.Tools) == 0 {
		return nil
	}
	for _, f := range diff.Surfaces(&before, &after) {
		var former string
		if f.Rule != finding.ToolRenamed || json.Unmarshal(f.Before, &former) != nil {
			continue
		}
		if defs := byName[former]; len(defs) == 1 {
			renames = append(renames, rename{def: defs[0], former: former, tool: f.Name})
		}
	}
	return renames
}

// outline returns what both a tool and its definition say. Where there is no
// summary the name stands in, since a schema alone does not show that two tools are one.
func outline(name, description string, input any) manifest.Definition {
	summary := summaryOf(manifest.Definition{"description": description})
	if isTodo(summary) {
		summary = name
	}
	return manifest.Definition{"name": name, "description": summary, "inputSchema": input}
}

// follow changes a definition's id first and then its file's name, so that it is
// never lost or doubled. A file that holds several definitions keeps its name.
func (d *drafter) follow(r rename, tools toolIDs, isAlone bool) error {
	formerID := r.def.ID.Value
	id, found := r.newID(d.server, tools)
	if !found {
		const format = "%s: its tool was renamed to %.200q, which a %s cannot have as its id"
		return fmt.Errorf(format, r.def.Source.Place(), r.tool, r.def.Format.Name)
	}
	if err := replaceMember(r.def, r.def.ID.Member, id); err != nil {
		return err
	}
	file := r.def.Source.File
	var err error
	if isAlone {
		// A file is named after the id, or after the tool without the id's prefix.
		file, err = renameFile(file, map[string]string{r.former: r.tool, toID(formerID): id})
	}
	d.done.Carried = append(d.done.Carried, Carried{FormerID: formerID, ID: id, File: file})
	return err
}

// newID keeps the prefix that the former id had, where that still names the tool.
func (r rename) newID(server string, tools toolIDs) (id string, found bool) {
	prefix := strings.TrimSuffix(toID(r.def.ID.Value), r.former)
	for _, id := range []string{prefix + r.tool, r.def.boundTo(r.tool, server, tools).ID.Value} {
		named, _ := tools.resolve(id, server)
		if named == r.tool && r.def.withID(id).Valid() {
			return id, true
		}
	}
	return "", false
}

// renameFile gives a file its new name, if its own is among the old ones, and
// returns its path. It replaces no file, and makes none hidden.
func renameFile(file string, newNames map[string]string) (string, error) {
	extension := filepath.Ext(file)
	name := newNames[toID(strings.TrimSuffix(filepath.Base(file), extension))]
	if name == "" || strings.HasPrefix(name, ".") {
		return file, nil
	}
	renamed := filepath.Join(filepath.Dir(file), name+extension)
	_, err := os.Lstat(renamed)
	isFree := errors.Is(err, fs.ErrNotExist)
	if !isFree {
		return file, nil
	}
	if err := os.Rename(file, renamed); err != nil {
		return file, err
	}
	return renamed, nil
}
