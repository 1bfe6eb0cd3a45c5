package policy

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/parallel"
)

var errNoDefinition = errors.New("it holds no ScopeRail definition or tool spec; ssx policy init drafts some")

// Parse returns the definitions in one file's content, and skips its other documents.
func Parse(file string, data []byte) (Policy, error) {
	docs, err := document.Read(file, data)
	p, _ := fromDocuments(docs)
	return p, err
}

// Load reads files and folders. A path without a definition is an error. It
// warns of what it skips.
func Load(paths []string, read func(path string) ([]byte, error), warn func(string)) (Policy, error) {
	var p Policy
	loaded := map[string]bool{}
	for _, path := range paths {
		files, err := readPath(path, read, warn)
		if err != nil {
			return nil, err
		}
		if len(definitionsOf(files)) == 0 {
			return nil, fmt.Errorf("%s: %w", path, errNoDefinition)
		}
		// Two paths may lead to one file, whose definitions must not count twice.
		for _, file := range files {
			resolved := realPath(file.name)
			if !loaded[resolved] {
				p = append(p, file.definitions...)
			}
			loaded[resolved] = true
		}
	}
	return p, nil
}

// A policyFile is what came of reading one file.
type policyFile struct {
	name        string
	definitions Policy
	others      []document.Doc
	err         error
}

func definitionsOf(files []policyFile) (p Policy) {
	for _, file := range files {
		p = append(p, file.definitions...)
	}
	return p
}

// readPath reads a file, or the files in a folder.
func readPath(path string, read func(path string) ([]byte, error), warn func(string)) ([]policyFile, error) {
	search := fileSearch{start: path, seen: map[string]bool{}, warn: warn}
	if err := search.visit(path); err != nil {
		return nil, err
	}
	// Each file keeps its own error, so that every run reports the same one.
	files := parallel.Map(search.found, func(name string) policyFile { return readFile(name, read) })
	for _, file := range files {
		if file.err != nil {
			return nil, file.err
		}
		// A block in Markdown may be an illustration, and needs no warning.
		if i := slices.IndexFunc(file.others, func(doc document.Doc) bool { return !doc.Quoted }); i >= 0 {
			warn(file.others[i].Place() + " is not a ScopeRail definition or a tool spec, and is skipped")
		}
	}
	return files, nil
}

// readFile parses one file. It runs beside others, so it leaves warnings to its caller.
func readFile(name string, read func(path string) ([]byte, error)) policyFile {
	data, err := read(name)
	if err != nil {
		return policyFile{err: err}
	}
	docs, err := document.Read(name, data)
	if err != nil {
		return policyFile{err: fmt.Errorf("%s: %w", name, err)}
	}
	// An empty file may have been cut short, but Markdown without a block is only prose.
	if len(docs) == 0 && !hasExtension(name, ".md", ".markdown") {
		return policyFile{err: fmt.Errorf("%s: %w", name, errNoDefinition)}
	}
	definitions, others := fromDocuments(docs)
	return policyFile{name: name, definitions: definitions, others: others}
}

// A fileSearch finds the policy files at a path. It follows links, as a mounted
// ConfigMap needs, and skips hidden names.
type fileSearch struct {
	start string
	seen  map[string]bool // The real paths so far, which ends a loop of links.
	warn  func(string)
	found []string
}

// visit adds the files at a path. One that the user named is read whatever its
// name or kind, so that a pipe works too.
func (s *fileSearch) visit(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	resolved := realPath(path)
	if s.seen[resolved] {
		return nil
	}
	s.seen[resolved] = true

	isPolicy := info.Mode().IsRegular() && hasExtension(path, ".json", ".yaml", ".yml", ".md", ".markdown")
	switch {
	case info.IsDir():
		return s.visitFolder(path)
	case isPolicy || path == s.start:
		s.found = append(s.found, path)
	default:
		s.warn(path + " is skipped: in a folder, only .json, .yaml, .yml and .md files are read")
	}
	return nil
}

func (s *fileSearch) visitFolder(path string) error {
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if err := s.visit(filepath.Join(path, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}

// realPath returns one name for all the paths to a file. A pipe has no path to
// resolve, and keeps the one that it was given.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return path
}

func hasExtension(file string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(file)))
}

// Files returns the names of the files that [Load] would read at a path.
func Files(path string) ([]string, error) {
	search := fileSearch{start: path, seen: map[string]bool{}, warn: func(string) {}}
	err := search.visit(path)
	return search.found, err
}
