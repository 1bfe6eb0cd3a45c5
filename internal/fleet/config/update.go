package config

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/splice"
)

// A FileEdit is a new content for one of the user's files.
type FileEdit struct {
	Path          string
	Before, After []byte
}

// Check fails if the file has changed since it was read.
func (f FileEdit) Check() error {
	now, err := document.Content(f.Path)
	if err == nil && !bytes.Equal(now, f.Before) {
		return fmt.Errorf("%s has changed since it was read, and is left as it is; run this again", f.Path)
	}
	return err
}

// Write replaces the file, unless it has changed. The file keeps its mode, and a link stays one.
func (f FileEdit) Write() error {
	unlock, err := atomicfile.Lock(f.Path)
	if err != nil {
		return err
	}
	defer unlock()
	if err := f.Check(); err != nil {
		return err
	}
	return atomicfile.Write(f.Path, f.After, 0o600)
}

// edit changes the project's file in memory, and keeps its comments. The result must be a project's file still.
func (p *Project) edit(wanted string, change func(*splice.Editor, document.Doc)) (FileEdit, error) {
	after, err := p.edited(change)
	if err != nil {
		return FileEdit{}, fmt.Errorf("%s cannot be edited: %w; add %s by hand", p.File, err, wanted)
	}
	return FileEdit{Path: p.File, Before: p.content, After: after}, nil
}

func (p *Project) edited(change func(*splice.Editor, document.Doc)) ([]byte, error) {
	doc, _ := parseProjectFile(p.File, p.content) // Load has parsed the same.
	editor, err := splice.Open(p.File, p.content)
	if err != nil {
		return nil, err
	}
	change(editor, doc)
	after, err := editor.Bytes()
	if err != nil {
		return nil, err
	}
	_, err = parseProjectFile(p.File, after)
	return after, err
}

// set gives an object a member, at its end if it is new.
func set(e *splice.Editor, at string, object document.Doc, m splice.Member) {
	if _, has := object.Members()[m.Key]; has {
		e.Set(at+"/"+m.Key, m.Value, nil)
	} else {
		e.Insert(at, e.LastKey(at), m)
	}
}

// WithImports returns the project's file with more configs under import.
func (p *Project) WithImports(found []Found) (FileEdit, error) {
	var paths []string
	for _, f := range found {
		paths = append(paths, splice.Quote(f.Path))
	}
	return p.edit(splice.List(paths...)+" to import", func(e *splice.Editor, doc document.Doc) {
		imports := doc.Get("/import")
		switch {
		case imports.Value == nil:
			set(e, "", doc, splice.Member{Key: "import", Value: "[]"})
		case imports.IsScalar():
			e.Set("/import", splice.List(splice.QuoteAll(imports.Scalars()...)...), nil)
		}
		for _, path := range paths {
			e.Append("/import", path)
		}
	})
}

const defaultContact = "whoever looks after this project's ssx.yaml"

// WithGuardSettings returns the project's file with a tolerance of all that is harmless and a contact,
// where it has none. A contact that is given replaces the one there. It also returns each new setting as it is written.
func (p *Project) WithGuardSettings(contact string) (file FileEdit, added []string, err error) {
	members := missingGuardSettings(cmp.Or(p.guardSettings, &GuardSettings{}), contact)
	for _, m := range members {
		added = append(added, m.Key+": "+m.Value)
	}
	if added == nil {
		return FileEdit{}, nil, nil
	}
	file, err = p.edit("tolerate and contact under guard", func(e *splice.Editor, doc document.Doc) {
		if _, has := doc.Members()["guard"]; !has {
			e.InsertObject("", e.LastKey(""), "guard", members...)
			return
		}
		if doc.Get("/guard").Value == nil {
			e.Set("/guard", "{}", nil)
		}
		for _, m := range members {
			set(e, "/guard", doc.Get("/guard"), m)
		}
	})
	return file, added, err
}

func missingGuardSettings(current *GuardSettings, contact string) []splice.Member {
	var members []splice.Member
	if !current.hasTolerance {
		harmless := splice.QuoteAll("compatible", "added", "text")
		members = append(members, splice.Member{Key: "tolerate", Value: splice.List(harmless...)})
	}
	contact = cmp.Or(contact, current.Contact, defaultContact)
	if contact != current.Contact {
		members = append(members, splice.Member{Key: "contact", Value: splice.Quote(contact)})
	}
	return members
}
