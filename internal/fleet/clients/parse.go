package clients

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/jsonc"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/syntaxhint"
)

// A parsedFile is a config in any of the syntaxes that clients use.
type parsedFile struct {
	document.Doc
	text        []byte
	ambiguities []ambiguity
}

// parseFile picks the syntax by the file's extension. An error names the file.
func parseFile(path string) (parsedFile, error) {
	data, err := document.Content(path)
	if err != nil {
		return parsedFile{}, err
	}
	return parseContent(path, data)
}

func parseContent(path string, data []byte) (parsedFile, error) {
	text, err := canon.Text(data)
	if err != nil {
		return parsedFile{}, fmt.Errorf("%s: %w", path, err)
	}
	file := parsedFile{text: text}
	switch filepath.Ext(path) {
	case ".yaml", ".yml":
		file.Doc, err = parseYAML(path, text)
	case ".toml":
		file.Doc, err = parseTOML(path, text)
	default:
		file.Doc, file.ambiguities, err = parseJSONC(path, text)
	}
	if err != nil {
		return parsedFile{}, fmt.Errorf("%s: %w", path, err)
	}
	file.File = path
	return file, nil
}

// parseJSONC reads JSON that may have comments and trailing commas.
// Like the clients, it gets past an ambiguity, which may be in an unrelated setting.
func parseJSONC(path string, text []byte) (document.Doc, []ambiguity, error) {
	text = jsonc.ToJSON(text) // It keeps every offset, so lines stay right.
	if len(bytes.TrimSpace(text)) == 0 {
		return document.Doc{}, nil, nil
	}
	value, err := canon.Parse(text)
	if err == nil {
		return document.InJSON(path, text, value), nil, nil
	}
	value, ambiguities, ok := parseLeniently(text)
	if !ok {
		return document.Doc{}, nil, err
	}
	return document.InJSON(path, text, value), ambiguities, nil
}

// parseYAML keeps scalars as they were typed. Clients read only the first document.
func parseYAML(path string, text []byte) (document.Doc, error) {
	docs, err := document.ReadAsTyped(path, text)
	if len(docs) == 0 {
		return document.Doc{}, err
	}
	return docs[0], err
}

// parseTOML keeps only the servers, since other settings may hold values that JSON lacks.
func parseTOML(path string, text []byte) (document.Doc, error) {
	var settings map[string]any
	if err := toml.Unmarshal(text, &settings); err != nil {
		return document.Doc{}, withTOMLLine(err, text)
	}
	maps.DeleteFunc(settings, func(key string, _ any) bool { return !mayHoldServers(key) })
	asJSON, err := json.Marshal(settings)
	if err != nil {
		return document.Doc{}, err
	}
	value, err := canon.Parse(asJSON)
	return document.Doc{File: path, Value: value}, err
}

// withTOMLLine adds the line and a hint to a syntax error.
func withTOMLLine(err error, text []byte) error {
	syntax, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return err
	}
	line, _ := syntax.Position()
	// TOML allows tabs, so the hint must not blame them.
	withoutTabs := bytes.ReplaceAll(text, []byte("\t"), nil)
	return fmt.Errorf("line %d: %w%s", line, err, syntaxhint.Near(withoutTabs, line))
}

// placeOf returns the file and the line of a server's entry.
func (f parsedFile) placeOf(server namedDoc) string {
	if server.doc.Line() != 0 {
		return server.doc.Place()
	}
	// The TOML reader keeps no lines, so this looks for the heading of the server's table.
	heading := regexp.MustCompile(`(?m)^\s*\[mcp\w*\.["']?` + regexp.QuoteMeta(server.name) + `["']?\]`)
	at := heading.FindIndex(f.text)
	if at == nil {
		return f.File
	}
	line := 1 + bytes.Count(f.text[:at[1]], []byte("\n"))
	return fmt.Sprint(f.File, ":", line)
}
