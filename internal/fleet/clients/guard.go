package clients

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/fleet/launch"
	"github.com/ssx-mcp/ssx/internal/lazy"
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
	// HasLaunch is set if the guard takes a NAME, and its entry still holds that
	// server's launch: as the Command, or in variables. Such is an entry after ssx protect.
	HasLaunch bool
	// MissesHeaders is set if the variables hold a remote launch, and the entry has headers beside them.
	// A client gives those to no command.
	MissesHeaders bool
}

// ParseGuard returns the guard that a command runs, or nil if it runs none.
func ParseGuard(argv []string) *Guard {
	for i := 0; i+1 < len(argv); i++ {
		if IsSSX(argv[i]) && argv[i+1] == "guard" {
			g := &Guard{Wrapped: i > 0, Flags: map[string][]string{}}
			g.parse(argv[i+2:])
			g.HasLaunch = g.Command != nil && g.Name() != ""
			return g
		}
	}
	return nil
}

// A download or a build may have a version or a system in its name.
var ssxName = lazy.Regexp(`^(ssx([-_\d][\w.-]*)?|(?i:ssx\.exe))$`)

// IsSSX tells ssx by the name of its file. It knows both kinds of separator, since a config may come from another system.
func IsSSX(program string) bool {
	return ssxName().MatchString(program[strings.LastIndexAny(program, `/\`)+1:])
}

// IsManifest tells a MANIFEST from a NAME, for a guard that has both a project's file and a command.
func IsManifest(operand string) bool {
	return strings.HasSuffix(operand, ".json")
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

// Name returns the NAME of a project's server, or "" if the guard has a MANIFEST.
func (g *Guard) Name() string {
	if len(g.Operands) != 1 {
		return ""
	}
	if g.Command != nil && (g.Flags["config"] == nil || IsManifest(g.Operands[0])) {
		return ""
	}
	return g.Operands[0]
}

// carriesURL reports whether the variables of the guard's entry hold a remote server's launch.
func (g *Guard) carriesURL(l launch.Launch) bool {
	return g.Name() != "" && g.Command == nil && l.Env[launch.URLCarrier] != ""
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
	if g.carriesURL(l) {
		return l.Carried()
	}
	l.Command = g.Command
	// The program that ssx protect has moved behind the dashes may still be a whole line.
	l.MayBeLine = l.MayBeLine && g.HasLaunch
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
