package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ssx-mcp/ssx/internal/fleet/clients"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
)

// harmlessFlags are those of guard that cannot take it beyond what was signed.
// They keep a log or state, set a timeout, count signers, choose among signed forms, or say who the caller is. A flag
// that is neither here nor in guardCheck.flag makes an entry differ, so a new one is safe by default.
var harmlessFlags = []string{
	"audit", "timeout", "observe", "state", "threshold",
	"allow", "deny", "contact",
	"context", "permission", "role", "max-data-class", "agent-policy", "assignment",
}

// A guardCheck decides whether a client's entry is a guard for one server.
type guardCheck struct {
	server *Server
	guard  *clients.Guard
	guardPlace
}

// A guardPlace is where a client starts guard.
type guardPlace struct {
	// workspace expands the entry's words, and the guard's relative paths start at dir.
	workspace string
	dir       string
}

func placeOfGuard(entry clients.Entry) guardPlace {
	started := entry.Launch
	if entry.Everywhere {
		// The client may start it in any folder, so only a full path is sure to lead here.
		started.Workspace = string(filepath.Separator)
	}
	dir, err := started.WorkingDir()
	if err != nil {
		// Only the client knows the folder, so again only a full path will do.
		dir = string(filepath.Separator)
	}
	return guardPlace{workspace: started.Workspace, dir: dir}
}

// checkGuard returns why an entry that runs ssx guard does not protect this server, or nil.
func (s *Server) checkGuard(entry clients.Entry) error {
	if entry.Guard.Wrapped {
		return errors.New("it runs another program, and only passes ssx guard to that")
	}
	if err := s.checkProtected(entry); err != nil {
		return err
	}
	c := guardCheck{server: s, guard: entry.Guard, guardPlace: placeOfGuard(entry)}
	if err := c.target(entry.Upstream); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(c.guard.Flags)) {
		if err := c.flag(name, c.guard.Flags[name]); err != nil {
			return err
		}
	}
	return c.variables(entry.Launch)
}

// target checks what is guarded: a NAME of this project, or the server's manifest and launch.
func (c guardCheck) target(upstream launch.Launch) error {
	if name := c.guard.Name(); name != "" {
		return c.namedTarget(name, upstream)
	}
	if settings := c.server.GuardSettings(); settings != nil && len(settings.Allow)+len(settings.Deny) > 0 {
		return errors.New("its guard reads no project, and so skips the allow and deny lists; give it the server's NAME")
	}
	manifests := c.guard.Operands
	if upstream.URL != "" {
		manifests = manifests[:1]
	}
	if len(manifests) != 1 || !c.sameSources(manifests, []string{c.server.ManifestFile()}) {
		return errors.New("its guard has another manifest")
	}
	// Guard keeps its own variables from the server. They are checked with the others.
	upstream.Env = maps.Clone(upstream.Env)
	maps.DeleteFunc(upstream.Env, func(name, _ string) bool { return isOwnVariable(name) })
	if err := c.server.checkSameLaunch(upstream); err != nil {
		return err
	}
	for _, name := range []string{"ca", "cert", "cert-key"} {
		if !c.sameTLSFile(name) {
			return fmt.Errorf("its guard does not have the server's file for %q", name)
		}
	}
	return nil
}

// sameTLSFile reports whether a flag names the server's own file, or neither has one.
func (c guardCheck) sameTLSFile(flag string) bool {
	files, err := c.server.TLSFiles()
	if err != nil {
		return false
	}
	wanted := map[string]string{"ca": files.CA, "cert": files.Cert, "cert-key": files.Key}[flag]
	if wanted == "" {
		return c.guard.Flags[flag] == nil
	}
	return c.sameSources(c.guard.Flags[flag], []string{wanted})
}

// namedTarget checks that the guard looks up this server's name in this project's file,
// and that a launch which it brings along is the server's.
func (c guardCheck) namedTarget(name string, upstream launch.Launch) error {
	if name != c.server.Name {
		return errors.New("it guards another server")
	}
	files := c.guard.Flags["config"]
	if files == nil {
		files = []string{DefaultFile}
	}
	if !c.sameSources(files, []string{c.server.project.File}) {
		return errors.New("its guard may read another project's file; give it the full path of this one")
	}
	if c.guard.HasLaunch {
		return c.server.checkSameLaunch(upstream)
	}
	return nil
}

// flag checks that all the values of one flag are harmless, or are the project's own.
func (c guardCheck) flag(name string, values []string) error {
	s := c.server
	var allowed bool
	switch name {
	case "config":
		allowed = true // It is checked with a NAME, and unused with a SOURCE.
	case "env", "header":
		allowed = c.guard.Name() == "" // They are checked as part of the SOURCE.
	case "trust":
		allowed = c.sameSources(values, s.project.Trust)
	case "policy":
		allowed = c.sameSources(values, s.Policy)
	case "tolerate":
		allowed = s.GuardSettings().tolerates(values)
	case "ca", "cert", "cert-key":
		allowed = c.sameTLSFile(name)
	case "oauth-issuer":
		allowed = slices.Equal(values, []string{s.OAuth["issuer"]})
	case "oauth-client-id":
		allowed = slices.Equal(values, []string{s.OAuth["client_id"]})
	default:
		allowed = slices.Contains(harmlessFlags, name)
	}
	if !allowed {
		return fmt.Errorf("its guard has a setting for %q that is not the project's", name)
	}
	return nil
}

// variables checks that the entry's variables redirect neither the guard nor the server.
func (c guardCheck) variables(started launch.Launch) error {
	variables, err := started.Variables()
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if !c.allowsVariable(name, variables[name]) {
			return fmt.Errorf("it sets %s, which can change what its guard trusts or runs", name)
		}
	}
	return nil
}

// allowsVariable reports whether an entry may set a variable for its guard. Tokens are
// fine, since that is how a guard gets them from a client that passes on none.
func (c guardCheck) allowsVariable(name, value string) bool {
	if value == "${"+name+"}" || value == "${"+name+":-}" {
		return true // It only passes on the user's own value.
	}
	if c.guard.HasLaunch && launch.IsCarrier(name) {
		return true // It is checked as part of the launch.
	}
	switch strings.ToUpper(name) {
	case "SSX_TRUST":
		return c.sameSources([]string{value}, c.server.project.Trust)
	case "SSX_OAUTH_CLIENT_SECRET":
		return true
	}
	if isOwnVariable(name) {
		return false
	}
	variables, _ := c.server.Variables() // Without its env file, fewer are allowed.
	pinned, isPinned := variables[name]
	if isPinned && value == pinned {
		return true
	}
	return !c.server.IsSteeredBy(name)
}

// isOwnVariable ignores case, as Windows does.
func isOwnVariable(name string) bool {
	return strings.HasPrefix(strings.ToUpper(name), "SSX_")
}

// sameSources reports whether the guard's words name exactly the project's files or keys.
func (c guardPlace) sameSources(words, wanted []string) bool {
	given, err := launch.Expand(c.workspace, words)
	if err != nil {
		return false
	}
	here, _ := filepath.Abs(".")
	return slices.Equal(realSources(c.dir, given), realSources(here, wanted))
}

// realSources returns a sorted set of keys and full paths.
func realSources(dir string, sources []string) []string {
	var resolved []string
	for _, source := range sources {
		if !isPublicKey(source) {
			source = realPath(dir, source)
		}
		resolved = append(resolved, source)
	}
	slices.Sort(resolved)
	return slices.Compact(resolved)
}

// realPath follows the links to a file's folder. It does not follow a link to the
// file itself, since ssx.yaml read through one has its paths start elsewhere.
func realPath(dir, path string) string {
	if !filepath.IsAbs(path) {
		// Join would drop a ".." together with the link before it.
		path = dir + string(filepath.Separator) + path
	}
	folder, name := filepath.Split(strings.TrimRight(path, "/"))
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	return filepath.Join(folder, name)
}

// isObserving also counts a value that cannot be read, so that no such entry passes for enforced.
func isObserving(g *clients.Guard) bool {
	return slices.ContainsFunc(g.Flags["observe"], func(value string) bool {
		on, err := strconv.ParseBool(value)
		return on || err != nil
	})
}
