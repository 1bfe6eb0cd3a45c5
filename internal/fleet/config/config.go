// Package config reads ssx.yaml and the configs of MCP clients. It runs nothing.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	d "github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// DefaultFile is the project's file where no other is named.
const DefaultFile = "ssx.yaml"

// A Project is a set of servers, with where their manifests are and whom to alert.
type Project struct {
	Dir       string
	Trust     []string // files or keys
	Manifests string
	Servers   []*Server // by name
	Channels  []Channel
}

// A Channel is where alerts go. Its values are unexpanded.
type Channel struct {
	Kind   string   // webhook, slack or command
	Target []string // a URL, or a command line
	Place  string
}

var (
	text     = d.Text(1, d.NoMost)
	scalar   = d.Is("text, a number or a boolean", func(v any) bool { _, ok := scalarText(v); return ok })
	texts    = d.OrNull(oneOrMany(text))
	settings = d.OrNull(d.Object(d.Fields{"*": scalar}))
	argv     = oneOrMany(scalar)

	serverShape = d.All(d.Object(d.Fields{
		"command?": argv, "cwd?": text, "env?": settings, "url?": text, "headers?": settings,
		"oauth?":   d.Object(d.Fields{"issuer": text, "client_id": scalar, "client_secret": text}),
		"timeout?": d.Is("a duration, such as 2m", func(v any) bool { text, _ := v.(string); return positive(text) }),
		"policy?":  texts, "ignore?": texts, "fail_on?": texts, "disabled?": d.Bool,
	}), d.Is("given either a command or a url", func(v any) bool {
		members, _ := v.(map[string]any)
		return (members["command"] == nil) != (members["url"] == nil) || members["disabled"] == true || members == nil
	}))
	projectShape = d.Object(d.Fields{
		"trust?": texts, "manifests?": text, "import?": texts, "servers?": d.OrNull(d.Object(d.Fields{"*": serverShape})),
		"alerts?": d.OrNull(d.List(0, d.NoMost, d.All(
			d.Object(d.Fields{"webhook?": text, "slack?": text, "command?": argv}),
			d.Is("one webhook, slack or command", func(v any) bool { members, _ := v.(map[string]any); return len(members) == 1 }),
		))),
	})
)

func oneOrMany(item d.Shape) d.Shape {
	return func(v any, at string, report func(at, problem string)) {
		if _, many := v.([]any); many {
			d.List(0, d.NoMost, item)(v, at, report)
		} else {
			item(v, at, report)
		}
	}
}

// Load reads a project's file, and the client configs that it imports.
func Load(path string) (*Project, error) {
	docs, err := d.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w; ssx init writes one, and --config names another", err)
	case err != nil:
		return nil, err
	case len(docs) != 1:
		return nil, fmt.Errorf("%s: expected one YAML document, with servers or import", path)
	}
	doc := docs[0]
	if err := d.Join(doc.Check(projectShape)); err != nil {
		return nil, err
	}
	p := &Project{Dir: filepath.Dir(path)}
	p.Manifests = p.resolve(cmp.Or(doc.Text("/manifests"), "manifests"))
	for _, source := range words(doc.Get("/trust")) {
		if !strings.Contains(source, " AAAA") {
			source = p.resolve(source)
		}
		p.Trust = append(p.Trust, source)
	}
	for _, alert := range doc.Get("/alerts").Items() {
		for kind := range alert.Members() {
			target := alert.Get("/" + kind)
			channel := Channel{kind, words(target), target.Place()}
			if line, whole := target.Value.(string); whole && kind == "command" {
				channel.Target = splitLine(line)
			}
			if len(channel.Target) == 0 {
				return nil, fmt.Errorf("%s: the command is empty", channel.Place)
			}
			p.Channels = append(p.Channels, channel)
		}
	}
	var own []*Server
	for _, name := range slices.Sorted(maps.Keys(doc.Get("/servers").Members())) {
		s := p.server(name, doc.Get(pointer.Join("/servers", name)))
		if s.Problem != "" {
			return nil, fmt.Errorf("%s: %s", s.Place, s.Problem)
		}
		own = append(own, s)
	}
	var imported []*Server
	for _, file := range words(doc.Get("/import")) {
		servers, err := p.readClient(p.resolve(file))
		if err != nil {
			return nil, fmt.Errorf("%w\n%s imports that file", err, doc.Get("/import").Place())
		}
		imported = append(imported, servers...)
	}
	p.adopt(own, imported)
	return p, nil
}

func (p *Project) resolve(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(p.Dir, path)
}

func (p *Project) server(name string, doc d.Doc) *Server {
	s := &Server{
		Name: name, Place: doc.Place(), Own: true, Disabled: doc.Members()["disabled"] == true,
		Ignore: words(doc.Get("/ignore")), FailOn: words(doc.Get("/fail_on")), project: p, workspace: p.Dir,
		Launch: Launch{Command: words(doc.Get("/command")), Dir: doc.Text("/cwd"), URL: doc.Text("/url"), Env: pairs(doc.Get("/env")), Headers: pairs(doc.Get("/headers")), OAuth: pairs(doc.Get("/oauth"))},
	}
	_, s.oneLine = doc.Members()["command"].(string)
	s.Timeout, _ = ParseDuration(doc.Text("/timeout"))
	for _, path := range words(doc.Get("/policy")) {
		s.Policy = append(s.Policy, p.resolve(path))
	}
	switch {
	case s.Disabled:
	case name == "" || len(s.Command) == 0 && s.URL == "":
		s.Problem = "a server needs a name, and a command or a url"
	case s.URL == "" && len(s.Headers)+len(s.OAuth) > 0:
		s.Problem = "headers and oauth are for a url"
	case s.URL != "" && (len(s.Env) > 0 || s.Dir != ""):
		s.Problem = "env and cwd are for a command"
	case guardArguments(s.Argv()) != nil:
		s.Problem = "this would run ssx guard; give the server's own launch here"
	}
	return s
}

// adopt lets an entry of the project's own win over imported ones. Imported
// servers that share a name and differ each get the name of their client too.
func (p *Project) adopt(own, imported []*Server) {
	byName := map[string]*Server{}
	for _, s := range own {
		byName[s.Name] = s
	}
	for _, s := range imported {
		if target := byName[s.guards]; s.guards != "" && target != nil && target.Own {
			continue
		} else if s.guards != "" {
			s.Problem = fmt.Sprintf("it runs ssx guard %s; move that server's launch to servers.%[1]s in ssx.yaml", s.guards)
		}
		base := s.Name
		for n := 1; byName[s.Name] != nil && !byName[s.Name].covers(s, base); n++ {
			s.Name = strings.TrimSuffix(fmt.Sprintf("%s@%s-%d", base, s.client, n), "-1")
		}
		if earlier := byName[s.Name]; earlier == nil || !earlier.Own && earlier.Disabled {
			byName[s.Name] = s
		}
	}
	p.Servers = slices.SortedFunc(maps.Values(byName), func(a, b *Server) int { return cmp.Compare(a.Name, b.Name) })
}

// covers reports whether another server needs no name of its own beside s.
func (s *Server) covers(other *Server, name string) bool {
	return s.Own && s.Name == name || s.Disabled || other.Disabled || s.Problem == other.Problem && s.sameLaunch(other)
}

// Select returns the named servers, or with no names all that are not disabled.
func (p *Project) Select(names []string) (servers []*Server, _ error) {
	enabled := slices.DeleteFunc(slices.Clone(p.Servers), func(s *Server) bool { return s.Disabled })
	if len(enabled) == 0 {
		return nil, errors.New("there are no servers; add some under servers or import in ssx.yaml")
	}
	for _, name := range names {
		if !slices.ContainsFunc(enabled, func(s *Server) bool { return s.Name == name }) {
			return nil, fmt.Errorf("there is no enabled server %q; ssx init lists those of your clients", name)
		}
	}
	return slices.DeleteFunc(enabled, func(s *Server) bool { return len(names) > 0 && !slices.Contains(names, s.Name) }), nil
}

func scalarText(v any) (string, bool) {
	switch v.(type) {
	case nil, []any, map[string]any:
		return "", false
	}
	return fmt.Sprint(v), true
}

// words reads a scalar or a list of them.
func words(doc d.Doc) (list []string) {
	for _, item := range append(doc.Items(), doc) {
		if text, ok := scalarText(item.Value); ok {
			list = append(list, text)
		}
	}
	return list
}

func pairs(doc d.Doc) map[string]string {
	values := map[string]string{}
	for name, v := range doc.Members() {
		if text, ok := scalarText(v); ok {
			values[name] = text
		}
	}
	return values
}
