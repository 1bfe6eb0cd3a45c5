package document

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ssx-mcp/ssx/canon"
)

// Content returns what a file holds, within the limit on size. An error names the file.
func Content(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, Cause(err))
	}
	defer f.Close()
	data, err := canon.Read(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, Cause(err))
	}
	return data, nil
}

// Cause drops the operation and the path from an error of package os.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// ReadFile is [Read] for a file on disk. An error names the file.
func ReadFile(path string) ([]Doc, error) {
	data, err := Content(path)
	if err != nil {
		return nil, err
	}
	docs, err := Read(path, data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return docs, nil
}

// Read returns the documents in a file's content: one for JSON, one or more for
// YAML, and those of the yaml blocks for Markdown. An error names the line.
func Read(file string, data []byte) ([]Doc, error) {
	return reader{file: file}.read(data)
}

// ReadAsTyped is [Read] for a config whose values reach a command. A YAML number
// is the text that was typed, so 007 stays 007. A YAML boolean is text too, and
// still a boolean for [Bool], [Doc.IsTrue] and [Doc.IsFalse].
func ReadAsTyped(file string, data []byte) ([]Doc, error) {
	return reader{file: file, asTyped: true}.read(data)
}

// A reader works out a file's syntax. The content decides, because a file may be
// piped in or misnamed. The name only settles what the content leaves open.
type reader struct {
	file    string
	asTyped bool
}

func (r reader) read(data []byte) ([]Doc, error) {
	text, err := canon.Text(data)
	if err != nil {
		return nil, err
	}
	if !opensLikeJSON(text) {
		return r.readYAMLOrMarkdown(text)
	}
	value, jsonErr := canon.Parse(text)
	if jsonErr == nil {
		return []Doc{InJSON(r.file, text, value)}, nil
	}
	// YAML may open with a brace, and Markdown with a link. But YAML also accepts
	// much broken JSON and misreads it, so it is tried only for a file named so.
	if r.hasExtension(".yaml", ".yml") {
		return r.readYAMLOrMarkdown(text)
	}
	if docs, isMarkdown, err := r.readMarkdown(text); isMarkdown {
		return docs, err
	}
	return nil, jsonErr
}

// readYAMLOrMarkdown takes a text for Markdown only if it is not YAML with some structure.
// Prose often parses as one YAML string.
func (r reader) readYAMLOrMarkdown(text []byte) ([]Doc, error) {
	// YAML comes first, because a fence may also stand in one of its strings.
	docs, yamlErr := r.newYAMLReader().read(text, 0)
	if yamlErr == nil && len(docs) > 0 && !slices.ContainsFunc(docs, Doc.IsText) {
		return docs, nil
	}
	if blocks, isMarkdown, err := r.readMarkdown(text); isMarkdown {
		return blocks, err
	}
	if yamlErr != nil && r.hasExtension(".json") {
		_, jsonErr := canon.Parse(text)
		return nil, cmp.Or(jsonErr, yamlErr)
	}
	return docs, yamlErr
}

// opensLikeJSON also counts the comment or the fence that pasted JSON often starts with.
func opensLikeJSON(text []byte) bool {
	text = bytes.TrimSpace(text)
	return slices.ContainsFunc([]string{"{", "[", "//", "/*", "```"}, func(opening string) bool {
		return bytes.HasPrefix(text, []byte(opening))
	})
}

func (r reader) hasExtension(extensions ...string) bool {
	return slices.Contains(extensions, filepath.Ext(r.file))
}
