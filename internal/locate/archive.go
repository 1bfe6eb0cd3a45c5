package locate

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

const (
	// maxEntries leaves room for a bundle with all its node_modules.
	maxEntries = 200_000
	// maxNameLength is the longest path that Linux takes.
	maxNameLength = 4096
)

var (
	errExpands = fmt.Errorf("the archive expands past the limit of %d MiB; take its %s out, and give that file",
		canon.MaxSize>>20, ManifestName)
	errTooManyEntries = fmt.Errorf("the archive has more entries than the limit of %d", maxEntries)
	errLongName       = fmt.Errorf("a name in the archive is longer than the limit of %d bytes", maxNameLength)
	errAmbiguous      = errors.New("unpackers would disagree on what the archive holds; ask its publisher to pack it again")
)

// damaged explains an error of a package that reads archives.
func damaged(format string, err error) error {
	if errors.Is(err, errExpands) {
		return errExpands
	}
	return fmt.Errorf("not a whole %s (%s); download it again", format, safetext.Line(err.Error()))
}

// A search looks through an archive's entries for the one manifest. Unpackers
// differ in what they make of an odd name, so every entry that one of them could
// put in the manifest's place counts. Only a plain one is read.
type search struct {
	// depth is how many folders may stand around the package's root.
	depth int

	entries int
	size    uint64
	// links holds the lower-cased paths of the symbolic links so far.
	links map[string]bool

	// name is that of the entry in the manifest's place, if there is one.
	name string
	// isPlain says that every unpacker makes that entry the manifest.
	isPlain bool
}

// add counts an entry by its header, and reports whether it is the manifest to read.
func (s *search) add(name string, mode fs.FileMode, size uint64) (isManifest bool, err error) {
	if err := s.count(name, size); err != nil {
		return false, err
	}
	if mode&fs.ModeSymlink != 0 {
		s.noteLink(name)
	}
	if !s.mayBeManifest(name) {
		return false, nil
	}
	if s.name != "" {
		const format = "the archive holds two manifests, %.200q and %.200q; ask its publisher to pack only one"
		return false, fmt.Errorf(format, s.name, name)
	}
	s.name = name
	s.isPlain = mode.IsRegular() && s.isPlainName(name)
	return s.isPlain, nil
}

// count holds what the headers declare to the limits, before any of it is expanded.
func (s *search) count(name string, size uint64) error {
	switch {
	case s.entries == maxEntries:
		return errTooManyEntries
	case size > canon.MaxSize-s.size:
		return errExpands
	case len(name) > maxNameLength:
		return errLongName
	}
	s.entries++
	s.size += size
	return nil
}

// finish returns the manifest that was read, once all the entries are added.
func (s *search) finish(manifest []byte) ([]byte, error) {
	if s.name == "" {
		return nil, errNotInPackage
	}
	if !s.isPlain {
		const format = "%w: the entry %.200q must be a regular file at the package's root, named exactly %s"
		return nil, fmt.Errorf(format, ErrNotPublished, s.name, ManifestName)
	}
	return manifest, nil
}

// isPlainName allows the "./" that tar writes, and no other oddity.
func (s *search) isPlainName(name string) bool {
	name = strings.TrimPrefix(name, "./")
	return isPlainPath(name) && path.Base(name) == ManifestName && strings.Count(name, "/") <= s.depth
}

// mayBeManifest reports whether some unpacker could put the entry in the manifest's place.
// One further down, such as a dependency's, stays there only if the way to it is plain.
func (s *search) mayBeManifest(name string) bool {
	parts := strings.Split(strings.TrimPrefix(name, "./"), "/")
	at := slices.IndexFunc(parts, spellsManifest)
	if at < 0 {
		return false
	}
	folder := strings.Join(parts[:at], "/")
	return at <= s.depth || !isPlainPath(folder) || s.passesLink(folder)
}

// spellsManifest reads a part of a path as macOS and Windows do. They disregard
// case. Windows also drops final dots and spaces, and ends a name at a colon or a backslash.
func spellsManifest(part string) bool {
	endsName := func(r rune) bool { return r == ':' || r == '\\' || r == 0 }
	for name := range strings.FieldsFuncSeq(part, endsName) {
		if strings.EqualFold(strings.TrimRight(name, ". "), ManifestName) {
			return true
		}
	}
	return false
}

// isPlainPath reports whether a path is relative, and has no empty, dot or Windows part.
func isPlainPath(name string) bool {
	return fs.ValidPath(name) && name != "." && !strings.ContainsAny(name, ":\\\x00")
}

func (s *search) noteLink(name string) {
	if s.links == nil {
		s.links = map[string]bool{}
	}
	s.links[strings.ToLower(path.Clean("/"+name))] = true
}

// passesLink reports whether a folder is reached through a link, which could lead back to the root.
func (s *search) passesLink(folder string) bool {
	// path.Dir would clean the whole path again at each step, which is slow for a deep one.
	for at := strings.ToLower("/" + folder); at != ""; at = at[:strings.LastIndexByte(at, '/')] {
		if s.links[at] {
			return true
		}
	}
	return false
}
