// Package locate finds a manifest where its publisher put it: in a folder, an
// archive or an npm package, or at a URL. It unpacks nothing to disk, runs nothing
// of the package, and verifies nothing. What it returns is not trusted yet.
package locate

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// ManifestName is the file at the root of a package that holds its manifest.
const ManifestName = "ssx-manifest.json"

// ErrNotPublished means that the place could be read, and has no manifest.
var ErrNotPublished = errors.New("no manifest is published there")

// A Kind is a way to publish a manifest.
type Kind int

// Only the last three kinds use the network.
const (
	File      Kind = iota // The manifest itself.
	Folder                // A package on disk.
	Archive               // A package in a .tgz, .tar.gz, .zip or .mcpb file.
	NPM                   // A package in an npm registry.
	FileURL               // The address of the manifest itself.
	ServerURL             // The address of a server that publishes its manifest.
)

// A Reference says where a manifest is. It has a path, a package or an address.
type Reference struct {
	// path is that of a file, a folder or an archive.
	path string

	// npmName and npmVersion name a package. The version may be a tag, or empty.
	npmName, npmVersion string

	// address is the URL of the manifest.
	address *url.URL
	// isServer says that the address was derived from a server's.
	isServer bool

	// dir is the project's folder, whose settings npm uses. It is empty for the current one.
	dir string
}

// Options say how to reach a URL.
type Options struct {
	// Client, if set, supplies the transport. Its rules for redirects and cookies are not used.
	Client *http.Client
	// Header is sent to the reference's own origin, and to no other.
	Header http.Header
}

// urlScheme needs two letters, since one may be a drive on Windows.
var urlScheme = lazy.Regexp(`^\s*[A-Za-z][A-Za-z0-9+.-]+://`)

// Parse reads a reference. It looks at neither the disk nor the network, and its
// error does not quote the text, which may hold a secret.
func Parse(text string) (Reference, error) {
	switch {
	case text == "":
		return Reference{}, errors.New("the place of the manifest is empty")
	case strings.HasPrefix(text, npmPrefix):
		return parseNPM(text)
	case strings.Contains(text, "://") && urlScheme().MatchString(text):
		return parseURL(strings.TrimSpace(text))
	}
	return Reference{path: text}, nil
}

// In returns the reference as a project in dir means it. A relative path starts
// there, and npm reads that project's settings.
func (r Reference) In(dir string) Reference {
	r.dir = dir
	if r.path != "" && !filepath.IsAbs(r.path) {
		r.path = filepath.Join(dir, r.path)
	}
	return r
}

// Kind looks at the disk to tell a folder from a file. A missing one is a File or an Archive.
func (r Reference) Kind() Kind {
	switch {
	case r.npmName != "":
		return NPM
	case r.isServer:
		return ServerURL
	case r.address != nil:
		return FileURL
	case isFolder(r.path):
		return Folder
	case archiveReader(r.path) != nil:
		return Archive
	}
	return File
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// IsRemote reports whether reading the reference uses the network.
func (r Reference) IsRemote() bool {
	return r.npmName != "" || r.address != nil
}

// Origin returns what the manifest must have as server.url, or "" if anything will do.
func (r Reference) Origin() string {
	if r.address == nil || !isWellKnown(r.address) {
		return ""
	}
	return originOf(r.address)
}

// Package returns what the manifest must have as server.package, or "" if anything will do.
func (r Reference) Package() string {
	return r.npmName
}

// String is safe to print. Of a URL it gives only the origin.
func (r Reference) String() string {
	switch {
	case r.npmName != "":
		return npmPrefix + r.npmSpec()
	case r.address != nil:
		return originOf(r.address)
	}
	return safetext.Line(r.path)
}

// Read returns the manifest's bytes. Its error names the reference, and wraps
// that of ctx if the time ran out.
func (r Reference) Read(ctx context.Context, options Options) ([]byte, error) {
	data, err := r.read(ctx, options)
	return data, named(r.String(), err)
}

func (r Reference) read(ctx context.Context, options Options) ([]byte, error) {
	switch r.Kind() {
	case Folder:
		return readFolder(r.path)
	case Archive:
		return readArchive(r.path)
	case NPM:
		return r.readNPM(ctx)
	case FileURL, ServerURL:
		return r.readURL(ctx, options)
	default:
		return readFile(r.path)
	}
}

// named puts the place before an error, if there is one.
func named(place string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = timeoutError{}
	}
	return fmt.Errorf("%s: %w", place, err)
}

// A timeoutError stands for the context's own, whose words say little to a user.
type timeoutError struct{}

func (timeoutError) Error() string {
	return "timeout while waiting for the download; if it is only slow, allow it more time"
}

func (timeoutError) Unwrap() error { return context.DeadlineExceeded }
