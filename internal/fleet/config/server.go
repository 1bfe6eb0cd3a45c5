package config

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/lazy"
)

// A Launch says how to start or reach a server. Its values may hold ${NAME} and
// ${NAME:-default}, and $${ for a literal ${.
type Launch struct {
	Command      []string
	Dir, EnvFile string
	URL          string
	Env, Headers map[string]string
	OAuth        map[string]string // issuer, client_id and client_secret
}

// A Server is one entry of ssx.yaml or of a client's config.
type Server struct {
	Launch
	Name     string
	Place    string
	Own      bool // it stands under servers in ssx.yaml
	Disabled bool
	Problem  string // why it cannot be used

	Timeout                time.Duration // 0 for the default
	Policy, Ignore, FailOn []string

	project   *Project
	client    string
	workspace string // what relative paths start from
	oneLine   bool   // the command may be a whole command line
	guards    string // the NAME in ssx guard NAME, if that is what it runs
}

var notPortable = lazy.Regexp(`(?i)[^a-z0-9._@-]|^[.-]|\.$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

// FileName returns a name that is safe on every system, and that no other server has.
func FileName(server string) string {
	const longest = 120
	name := notPortable().ReplaceAllStringFunc(server, func(odd string) string {
		return "%" + strings.ReplaceAll(fmt.Sprintf("% X", odd), " ", "%")
	})
	if len(name) > longest || name == "" {
		name = fmt.Sprintf("%s%%%%%.8x", name[:min(len(name), longest-20)], sha256.Sum256([]byte(server)))
	}
	return name + ".json"
}

// ManifestFile is where the server's manifest is kept.
func (s *Server) ManifestFile() string { return filepath.Join(s.project.Manifests, FileName(s.Name)) }

// Shard places a server by its name alone, so that adding others moves none.
func (s *Server) Shard(of int) int {
	sum := sha256.Sum256([]byte(s.Name))
	return int(binary.BigEndian.Uint64(sum[:]) % uint64(of))
}

// Digest covers the unexpanded command, folder and URL, the names of variables
// and headers, and the names that their values draw on. Other values stay out.
func (s *Server) Digest() (string, error) {
	env, err := s.Variables()
	masked := func(values map[string]string, keep func(string) bool) map[string]any {
		kept := map[string]any{}
		for name, value := range values {
			if kept[name] = strings.Join(References(value), " "); keep(name) {
				kept[name] = value
			}
		}
		return kept
	}
	launch := map[string]any{
		"command": strings.Join(s.Command, "\x00"), "line": s.oneLine && len(s.Argv()) > 1, "url": s.URL,
		"env": masked(env, IsCodeVariable), "headers": masked(s.Headers, func(string) bool { return false }),
		"oauth": masked(s.OAuth, func(name string) bool { return name != "client_secret" }),
	}
	if s.URL == "" {
		launch["folder"], launch["workspace"] = s.Dir, s.project.portable(s.workspace)
	}
	text, _ := json.Marshal(launch) // sorted, and of strings only
	return canon.Digest(text), err
}

func (s *Server) sameLaunch(other *Server) bool {
	mine, _ := s.Digest()
	theirs, _ := other.Digest()
	return mine == theirs && maps.Equal(s.Env, other.Env) && maps.Equal(s.Headers, other.Headers)
}

// portable names a path so that the name holds in another checkout, and for another user.
func (p *Project) portable(path string) string {
	absolute, _ := filepath.Abs(path)
	dir, _ := filepath.Abs(p.Dir)
	home, _ := os.UserHomeDir()
	for _, base := range [][2]string{{dir, ""}, {home, "~/"}} {
		if relative, err := filepath.Rel(base[0], absolute); err == nil && filepath.IsLocal(relative) {
			return base[1] + filepath.ToSlash(relative)
		}
	}
	return filepath.ToSlash(absolute)
}

// Argv returns the unexpanded command. It splits one that holds a whole command line, unless it is a path with a space.
func (s *Server) Argv() []string {
	if !s.oneLine || len(s.Command) == 0 {
		return s.Command
	}
	if _, err := os.Stat(s.expander().path(s.Command[0])); err == nil {
		return s.Command
	}
	return append(splitLine(s.Command[0]), s.Command[1:]...)
}

var lineWord = lazy.Regexp(`(?:"[^"]*"|'[^']*'|\$\{[^}]*\}|\S)+`)
var quotedPart = lazy.Regexp(`"([^"]*)"|'([^']*)'`)

// splitLine knows quotes, and leaves backslashes to Windows.
func splitLine(line string) (words []string) {
	for _, word := range lineWord().FindAllString(line, -1) {
		words = append(words, quotedPart().ReplaceAllString(word, "$1$2"))
	}
	return words
}

// Expanded returns the launch with its variables filled in, and its folder absolute.
func (s *Server) Expanded() (Launch, error) {
	env, err := s.Variables()
	x := s.expander()
	each := func(values map[string]string) map[string]string {
		filled := map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			filled[name] = x.text(values[name])
		}
		return filled
	}
	l := Launch{URL: x.text(s.URL), Env: each(env), Headers: each(s.Headers), OAuth: each(s.OAuth)}
	for _, word := range s.Argv() {
		l.Command = append(l.Command, x.text(word))
	}
	l.Dir = x.path(cmp.Or(s.Dir, "."))
	return l, cmp.Or(err, x.err)
}

// Folder says where a command runs, for a person to read.
func (s *Server) Folder() string {
	if s.Dir == "" {
		return s.project.portable(s.workspace)
	}
	return s.Dir
}
