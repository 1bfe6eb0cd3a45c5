package locate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

const (
	npmPrefix = "npm:"
	// maxReasonLines is enough for npm's code and summary. General advice follows them.
	maxReasonLines = 3
)

var (
	// registrySpec captures a name, and a version or tag. Without a colon, a second
	// slash or a leading dot or dash, npm can read it as no URL, path or flag.
	registrySpec = lazy.Regexp(`^(@\w[\w.-]*/\w[\w.-]*|[A-Za-z0-9][\w.-]*)(?:@([A-Za-z0-9][\w.+-]*))?$`)
	// tarballName matches what npm takes for a file. Before version 11, any character could stand for a dot.
	tarballName = lazy.Regexp(`(?i)\.(tgz|tar|tar.gz)$`)

	errNotRegistrySpec = errors.New("npm: takes a package's name in the registry and perhaps a version or tag, " +
		"as in npm:@acme/server@1.2.0; a file, a folder or a URL takes no such prefix")
)

func parseNPM(text string) (Reference, error) {
	match := registrySpec().FindStringSubmatch(strings.TrimPrefix(text, npmPrefix))
	if match == nil {
		return Reference{}, errNotRegistrySpec
	}
	name, version := match[1], match[2]
	isScoped := strings.HasPrefix(name, "@")
	if tarballName().MatchString(version) || !isScoped && tarballName().MatchString(name) {
		return Reference{}, errNotRegistrySpec
	}
	return Reference{npmName: name, npmVersion: version}, nil
}

// npmSpec returns the package as npm is told it.
func (r Reference) npmSpec() string {
	if r.npmVersion == "" {
		return r.npmName
	}
	return r.npmName + "@" + r.npmVersion
}

// readNPM has npm download the package's tarball to a scratch folder. npm starts in
// the project's folder, so that it asks the same registry as it does for the project.
func (r Reference) readNPM(ctx context.Context) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "ssx-npm-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	destination, err := filepath.Abs(scratch)
	if err != nil {
		return nil, err
	}
	err = mcpclient.Run(ctx, mcpclient.Server{Command: packCommand(r.npmSpec(), destination), Dir: r.dir})
	if failure, ok := errors.AsType[*mcpclient.RunError](err); ok {
		return nil, fmt.Errorf("npm could not fetch it (%s)%s", failure.Status, npmReason(failure.Lines))
	}
	if err != nil {
		return nil, fmt.Errorf("npm: %w", err)
	}

	files, err := os.ReadDir(scratch)
	if err != nil || len(files) != 1 {
		return nil, errors.New("npm left no single tarball; check that npm pack works, and that npm is 7.18 or later")
	}
	tarball, err := readFile(filepath.Join(scratch, files[0].Name()))
	if err != nil {
		return nil, err
	}
	return readTarball(tarball)
}

// packCommand sets by flags what must hold, since they win over every .npmrc.
func packCommand(spec, destination string) []string {
	return []string{
		"npm", "pack", spec,
		"--pack-destination", destination,
		"--ignore-scripts",
		// A registry may name a repository or a folder as the tarball, and npm would build that.
		"--allow-git=none", "--allow-directory=none", "--allow-file=none",
		// An npm that does not know those flags finds no git.
		"--git=" + filepath.Join(destination, "no-git"),
		"--dry-run=false", "--json=false", "--color=false", "--loglevel=error", "--update-notifier=false",
	}
}

var (
	npmLogPrefix = lazy.Regexp(`^npm (error|ERR!) ?`)
	// registryWords matches what npm quotes from a registry's answer, which may repeat a token.
	registryWords = lazy.Regexp(`( - GET \S+) - .*`)
	anyURL        = lazy.Regexp(`[A-Za-z][A-Za-z0-9+.-]*://\S*`)
)

// npmReason returns the start of what npm said, with no more of any URL than its origin.
func npmReason(lines []string) string {
	reason := ""
	for _, line := range lines[:min(len(lines), maxReasonLines)] {
		line = npmLogPrefix().ReplaceAllString(line, "")
		line = registryWords().ReplaceAllString(line, "$1")
		line = anyURL().ReplaceAllStringFunc(line, mcpclient.Origin)
		reason += "\n  | " + safetext.Line(line)
	}
	return reason
}
