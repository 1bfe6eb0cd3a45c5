package config

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/lazy"
)

// Variables whose value chooses which code runs.
var choosesCode = lazy.Regexp(`(?i)^(PATH|PATHEXT|HOME|USERPROFILE|COMSPEC|SHELL|ENV|BASH_ENV|CLASSPATH|_?JAVA_\w+|JDK_JAVA_OPTIONS|GCONV_PATH|VIRTUAL_ENV|` +
	`NODE_(OPTIONS|PATH)|GO(FLAGS|PROXY|PATH|TOOLCHAIN)|RUBY(OPT|LIB)|PERL5?(OPT|LIB)|PHPRC|XDG_(CONFIG|DATA|CACHE)_HOME|DOCKER_(HOST|CONTEXT|CONFIG)|` +
	`(LD|DYLD|NPM_CONFIG|YARN|PNPM|COREPACK|BUN|DENO|PIP|PIPX|UV|CONDA|GEM|BUNDLE|CARGO|DOTNET|CORECLR|GIT_(SSH|CONFIG|EXEC))(_.*)?|PYTHON.*)$`)

// IsCodeVariable reports whether a variable's value is part of a launch. A
// registry's token is not, so that it can rotate.
func IsCodeVariable(name string) bool {
	return choosesCode().MatchString(name) && !tokenName().MatchString(name)
}

var tokenName = lazy.Regexp(`(?i)(token|password|_auth)$`)

// Variables returns the server's own, unexpanded, with those of its env file.
func (s *Server) Variables() (map[string]string, error) {
	if s.EnvFile == "" {
		return s.Env, nil
	}
	x := s.expander()
	path := x.path(s.EnvFile)
	if x.err != nil {
		return nil, x.err
	}
	data, err := document.Content(path)
	if err != nil {
		return nil, fmt.Errorf("its envFile %w", err)
	}
	text, _ := canon.Text(data)
	env, err := godotenv.Parse(bytes.NewReader(text))
	if err != nil { // the library's message quotes the file
		return nil, fmt.Errorf("its envFile %s is not a list of NAME=value lines", path)
	}
	for name, value := range env {
		env[name] = literal(value)
	}
	maps.Copy(env, s.Env)
	return env, nil
}

var (
	basicVariable = lazy.Regexp(`(?i)^(PATH|HOME|USER|LOGNAME|SHELL|TERM|LANG|LANGUAGE|LC_\w+|TZ|TMPDIR|TMP|TEMP|XDG_\w+|(HTTPS?|ALL|NO)_PROXY|` +
		`SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE|` +
		`SYSTEM(ROOT|DRIVE)|WINDIR|COMSPEC|PATHEXT|USER(NAME|PROFILE)|HOME(DRIVE|PATH)|(LOCAL)?APPDATA|PROGRAM(FILES.*|DATA)|PROCESSOR_ARCHITECTURE)$`)
	packageVariable = lazy.Regexp(`(?i)^((NPM_CONFIG|YARN|PNPM|COREPACK|BUN|DENO|NVM|VOLTA|PIP|PIPX|UV|PYENV|CARGO|RUSTUP)_.+|` +
		`GO(PROXY|PATH|ROOT|FLAGS|CACHE|MODCACHE|PRIVATE|NOSUMDB|SUMDB|TOOLCHAIN)|DOCKER_(HOST|CONTEXT|CONFIG)|JAVA_HOME)$`)
)

// Inherits returns which of ssx's own variables a server gets: the basic, proxy,
// certificate and package-manager ones, but none that an entry draws on.
func (p *Project) Inherits() func(name string) bool {
	claimed := map[string]bool{}
	for _, s := range p.Servers {
		values := slices.Concat(s.Command, []string{s.URL}, slices.Collect(maps.Values(s.Env)), slices.Collect(maps.Values(s.Headers)), slices.Collect(maps.Values(s.OAuth)))
		for _, name := range References(strings.Join(values, " ")) {
			claimed[name] = true
		}
	}
	return func(name string) bool {
		return basicVariable().MatchString(name) || packageVariable().MatchString(name) && !claimed[name]
	}
}
