package clients

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/fleet/launch"
)

// A Guard is a command line that runs ssx guard, taken apart. Its words are unexpanded.
type Guard struct {
	// Wrapped is set if another program comes first, and is only given ssx guard as arguments.
	Wrapped bool
	// Flags holds the values of each flag, by its name without dashes.
	Flags map[string][]string
	// Operands are a NAME, or a MANIFEST and perhaps a URL.
	Operands []string
	// Command is what follows the two dashes. It is nil without them.
	Command []string
}

// ParseGuard returns the guard that a command runs, or nil if it runs none.
func ParseGuard(argv []string) *Guard {
	for i := 0; i+1 < len(argv); i++ {
		if isSSX(argv[i]) && argv[i+1] == "guard" {
			g := &Guard{Wrapped: i > 0, Flags: map[string][]string{}}
			g.parse(argv[i+2:])
			return g
		}
	}
	return nil
}

// isSSX knows both kinds of separator, since a config may come from another system.
func isSSX(program string) bool {
	name := program[strings.LastIndexAny(program, `/\`)+1:]
	return name == "ssx" || strings.EqualFold(name, "ssx.exe")
}

// parse reads the arguments as ssx does: flags may follow operands, may have one
// dash or two, and may be joined to their value by an equals sign.
func (g *Guard) parse(args []string) {
	if dashes := slices.Index(args, "--"); dashes >= 0 {
		g.Command = args[dashes+1:]
		args = args[:dashes]
	}
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			g.Operands = append(g.Operands, args[i])
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		switch {
		case hasValue:
		case name == "observe": // It is guard's only switch.
			value = "true"
		case i+1 < len(args):
			i++
			value = args[i]
		}
		g.Flags[name] = append(g.Flags[name], value)
	}
}

// Name returns the NAME of a server under servers in ssx.yaml, or "" if the guard has a SOURCE.
func (g *Guard) Name() string {
	if g.Command == nil && len(g.Operands) == 1 {
		return g.Operands[0]
	}
	return ""
}

// url returns the SOURCE if that is not a command.
func (g *Guard) url() string {
	if g.Command == nil && len(g.Operands) == 2 {
		return g.Operands[1]
	}
	return ""
}

// namesServer reports whether there is a server behind the guard, and not another guard.
func (g *Guard) namesServer() bool {
	if len(g.Command) > 0 {
		return ParseGuard(g.Command) == nil
	}
	return g.Name() != "" || g.url() != ""
}

// upstream puts the guarded server in the place of the guard, which would show
// a scan only what is signed.
func (g *Guard) upstream(l launch.Launch) launch.Launch {
	l.Command = g.Command
	l.MayBeLine = false
	if url := g.url(); url != "" {
		l.URL = url
		l.TLS = launch.TLS{CA: g.file("ca", l.Dir), Cert: g.file("cert", l.Dir), Key: g.file("cert-key", l.Dir)}
	}
	l.Env = maps.Clone(l.Env)
	for _, variable := range g.Flags["env"] {
		name, value, _ := strings.Cut(variable, "=")
		l.Env[name] = value
	}
	l.Headers = maps.Clone(l.Headers)
	for _, header := range g.Flags["header"] {
		name, value, _ := strings.Cut(header, ":")
		l.Headers[name] = strings.TrimSpace(value)
	}
	return l
}

// file returns the path that a flag gives, or "". A relative one starts at the guard's folder.
func (g *Guard) file(flag, dir string) string {
	values := g.Flags[flag]
	if len(values) == 0 {
		return ""
	}
	path := values[len(values)-1]
	if dir == "" || filepath.IsAbs(path) || strings.HasPrefix(path, "${") {
		return path
	}
	return dir + "/" + path
}
