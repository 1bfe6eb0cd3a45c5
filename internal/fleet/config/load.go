package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/fleet/channel"
	"github.com/ssx-mcp/ssx/internal/fleet/clients"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// ErrNoProject is wrapped by the error of [Load] when the project's file is missing.
var ErrNoProject = errors.New("ssx init writes one")

// Load reads a project's file, and the client configs that it imports.
func Load(path string) (*Project, error) {
	data, err := document.Content(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; %w", err, ErrNoProject)
	}
	if err != nil {
		return nil, err
	}
	doc, err := parseProjectFile(path, data)
	if err != nil {
		return nil, err
	}
	p := &Project{File: path, Dir: filepath.Dir(path), content: data}
	p.Manifests = p.resolve(cmp.Or(doc.Text("/manifests"), DefaultManifests))
	p.Trust = p.readTrust(doc.Get("/trust"))
	p.Threshold = readThreshold(doc.Get("/threshold"))
	p.guardSettings = readGuardSettings(doc.Get("/guard"))
	p.Channels, err = readChannels(doc.Get("/alerts"))
	if err != nil {
		return nil, err
	}
	listed, err := p.readServers(doc.Get("/servers"))
	if err != nil {
		return nil, err
	}
	own, settings := splitSettings(listed)
	entries := p.readImports(doc.Get("/import"))
	p.Servers = merge(own, p.importedServers(entries))
	if err := p.applySettings(settings); err != nil {
		return nil, err
	}
	p.linkEntries(entries)
	p.linkGuards()
	return p, nil
}

// parseProjectFile returns the one document of ssx.yaml, once it has the right shape.
func parseProjectFile(path string, data []byte) (document.Doc, error) {
	docs, err := document.ReadAsTyped(path, data)
	if err != nil {
		return document.Doc{}, fmt.Errorf("%s: %w", path, err)
	}
	if len(docs) != 1 {
		return document.Doc{}, fmt.Errorf("%s: expected one YAML document, with servers or import", path)
	}
	return docs[0], document.Join(docs[0].Check(projectShape))
}

// readTrust keeps keys as they are, and starts paths at the project's folder.
func (p *Project) readTrust(doc document.Doc) []string {
	var sources []string
	for _, source := range doc.Scalars() {
		if !isPublicKey(source) {
			source = p.resolve(source)
		}
		sources = append(sources, source)
	}
	return sources
}

// readThreshold returns 0 unless there is one whole number.
func readThreshold(doc document.Doc) int {
	if !doc.IsScalar() {
		return 0
	}
	threshold, err := strconv.Atoi(doc.Scalars()[0])
	if err != nil {
		return 0
	}
	return threshold
}

// isPublicKey tells a key from a path. The Base64 of every SSH key opens in the same way,
// and so does every proof for the MCP registry.
func isPublicKey(source string) bool {
	return strings.Contains(source, " AAAA") || strings.HasPrefix(source, "v=MCPv1")
}

// readChannels leaves variables unexpanded, so that an unset one fails only its own channel.
func readChannels(alerts document.Doc) ([]Channel, error) {
	var channels []Channel
	for _, alert := range alerts.Items() {
		for _, kind := range channel.Kinds {
			target := alert.Get(pointer.Join("", kind.Name))
			if target.Value == nil {
				continue
			}
			words := target.Scalars()
			if kind.TakesCommand && target.IsText() {
				words = launch.SplitLine(words[0])
			}
			if len(words) == 0 {
				return nil, fmt.Errorf("%s: the command is empty", target.Place())
			}
			channels = append(channels, Channel{Kind: kind.Name, Target: words, Place: target.Place()})
		}
	}
	return channels, nil
}

// readServers reads the project's own servers. Unlike an imported entry, one
// that cannot be used is an error, because the user wrote it for ssx.
func (p *Project) readServers(doc document.Doc) ([]*Server, error) {
	var servers []*Server
	for _, name := range slices.Sorted(maps.Keys(doc.Members())) {
		s := p.readServer(name, doc.Get(pointer.Join("", name)))
		if err := checkOwnServer(s); err != nil {
			return nil, fmt.Errorf("%s: %w", s.Place, err)
		}
		servers = append(servers, s)
	}
	return servers, nil
}

func (p *Project) readServer(name string, doc document.Doc) *Server {
	return &Server{
		Launch: launch.Launch{
			Command:    doc.Get("/command").Scalars(),
			MayBeLine:  doc.Get("/command").IsText(),
			Dir:        doc.Text("/cwd"),
			Env:        doc.Get("/env").ScalarMembers(),
			URL:        doc.Text("/url"),
			Headers:    doc.Get("/headers").ScalarMembers(),
			OAuth:      doc.Get("/oauth").ScalarMembers(),
			TLS:        launch.TLS{CA: doc.Text("/tls/ca"), Cert: doc.Text("/tls/cert"), Key: doc.Text("/tls/key")},
			Workspace:  p.Dir,
			ProjectDir: p.Dir,
		},
		Settings: p.readSettings(doc),
		Name:     name,
		Place:    doc.Place(),
		Own:      true,
		Disabled: doc.IsTrue("/disabled"),
		project:  p,
	}
}

func (p *Project) readSettings(doc document.Doc) Settings {
	s := Settings{
		Ignore:        readWaivers(doc.Get("/ignore")),
		FailOn:        doc.Get("/fail_on").Scalars(),
		Threshold:     readThreshold(doc.Get("/threshold")),
		Publisher:     p.readPublisher(doc.Get("/publisher")),
		guardSettings: readGuardSettings(doc.Get("/guard")),
	}
	s.Timeout, _ = ParseDuration(doc.Text("/timeout")) // The shape has checked it, and none gives 0.
	for _, path := range doc.Get("/policy").Scalars() {
		s.Policy = append(s.Policy, p.resolve(path))
	}
	return s
}

// checkOwnServer finds the mistakes that involve more than one member of an entry.
func checkOwnServer(s *Server) error {
	switch {
	case s.Disabled:
		return nil
	case s.Name == "":
		return errors.New("a server needs a name, and a command or a url")
	case s.URL == "" && (len(s.Headers) > 0 || len(s.OAuth) > 0):
		return errors.New("headers and oauth are for a url")
	case s.URL == "" && s.TLS != (launch.TLS{}):
		return errors.New("tls is for a url")
	case len(s.Command) == 0 && (len(s.Env) > 0 || s.Dir != ""):
		return errors.New("env and cwd are for a command")
	case clients.ParseGuard(s.Argv()) != nil:
		return errors.New("this would run ssx guard; give the server's own launch here")
	}
	return checkPublisher(s)
}
