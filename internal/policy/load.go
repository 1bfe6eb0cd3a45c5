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
	"github.com/ssx-mcp/ssx/internal/policy/formats"
)

var errNoDefinition = errors.New("it holds no ScopeRail definition or tool spec; ssx policy init drafts some")

// Load reads files and folders. A path without a definition is an error. It
// warns of what it skips.
func Load(paths []string, read func(path string) ([]byte, error), warn func(string)) (p Policy, _ error) {
	seen := map[string]bool{}
	for _, path := range paths {
		found, err := loadPath(path, read, warn)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s: %w", path, errNoDefinition)
		}
		p = append(p, slices.DeleteFunc(slices.Clone(found), func(def *formats.Definition) bool { return seen[realPath(def.File)] })...)
		for _, def := range found {
			seen[realPath(def.File)] = true
		}
	}
	return p, nil
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	path, _ = filepath.Abs(path)
	return path
}

func loadPath(path string, read func(path string) ([]byte, error), warn func(string)) (p Policy, _ error) {
	files, err := filesAt(path, map[string]bool{}, warn)
	if err != nil {
		return nil, err
	}
	type content struct {
		definitions Policy
		others      []document.Doc
		err         error
	}
	for _, c := range parallel.Map(files, func(file string) (c content) {
		data, err := read(file)
		if err != nil {
			return content{err: err}
		}
		docs, err := document.Read(file, data)
		if err != nil {
			return content{err: fmt.Errorf("%s: %w", file, err)}
		}
		c.definitions, c.others = formats.Definitions(docs)
		if c.err == nil && len(docs) == 0 && !isMarkdown(file) {
			c.err = fmt.Errorf("%s: %w", file, errNoDefinition)
		}
		return c
	}) {
		if c.err != nil {
			return nil, c.err
		}
		p = append(p, c.definitions...)
		if i := slices.IndexFunc(c.others, func(d document.Doc) bool { return !d.Quoted }); i >= 0 {
			warn(c.others[i].Place() + " is not a ScopeRail definition or a tool spec, and is skipped")
		}
	}
	return p, nil
}

func extension(file string) string { return strings.ToLower(filepath.Ext(file)) }

func isMarkdown(file string) bool { return extension(file) == ".md" || extension(file) == ".markdown" }

// filesAt follows links, as a mounted ConfigMap needs, and skips hidden names.
func filesAt(path string, seen map[string]bool, warn func(string)) (files []string, _ error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	top := len(seen) == 0
	if seen[realPath(path)] {
		return nil, nil
	}
	if seen[realPath(path)] = true; !info.IsDir() {
		if top || info.Mode().IsRegular() && (isMarkdown(path) || slices.Contains([]string{".json", ".yaml", ".yml"}, extension(path))) {
			return []string{path}, nil
		}
		warn(path + " is skipped: in a folder, only .json, .yaml, .yml and .md files are read")
		return nil, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			inside, err := filesAt(filepath.Join(path, entry.Name()), seen, warn)
			if err != nil {
				return nil, err
			}
			files = append(files, inside...)
		}
	}
	return files, nil
}
