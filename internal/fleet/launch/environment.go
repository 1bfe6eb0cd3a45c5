package launch

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/joho/godotenv"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// Users' pins depend on these two: a change to either changes digests.
var (
	codeVariable = lazy.Regexp(`(?i)^(` +
		`PATH|PATHEXT|HOME|USERPROFILE|COMSPEC|SHELL|ENV|BASH_ENV|` +
		`CLASSPATH|_?JAVA_\w+|JDK_JAVA_OPTIONS|GCONV_PATH|VIRTUAL_ENV|PYTHON.*|` +
		`NODE_(OPTIONS|PATH)|GO(FLAGS|PROXY|PATH|TOOLCHAIN)|RUBY(OPT|LIB)|PERL5?(OPT|LIB)|PHPRC|` +
		`XDG_(CONFIG|DATA|CACHE)_HOME|DOCKER_(HOST|CONTEXT|CONFIG)|` +
		`(LD|DYLD|NPM_CONFIG|YARN|PNPM|COREPACK|BUN|DENO|PIP|PIPX|UV|CONDA|GEM|BUNDLE|CARGO|DOTNET|CORECLR|` +
		`GIT_(SSH|CONFIG|EXEC))(_.*)?)$`)
	tokenVariable = lazy.Regexp(`(?i)(token|password|_auth)$`)
)

// IsCodeVariable reports whether a variable's value chooses which code runs, and
// so is part of a launch. A registry's token is not, so that it can rotate.
func IsCodeVariable(name string) bool {
	return codeVariable().MatchString(name) && !tokenVariable().MatchString(name)
}

// EnvFilePath returns where the env file is, or "" if the launch has none.
func (l Launch) EnvFilePath() (string, error) {
	if l.EnvFile == "" {
		return "", nil
	}
	x := l.expander()
	path := x.path(l.EnvFile)
	return path, x.err
}

// Variables returns the launch's own variables, unexpanded, with those of its env file.
func (l Launch) Variables() (map[string]string, error) {
	if l.EnvFile == "" {
		return l.Env, nil
	}
	path, err := l.EnvFilePath()
	if err != nil {
		return nil, err
	}
	variables, err := readEnvFile(path)
	if err != nil {
		return nil, fmt.Errorf("its envFile %w", err)
	}
	maps.Copy(variables, l.Env)
	return variables, nil
}

// readEnvFile escapes the values, since the library has already expanded them.
func readEnvFile(path string) (map[string]string, error) {
	data, err := document.Content(path)
	if err != nil {
		return nil, err
	}
	text, err := canon.Text(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	variables, err := godotenv.Parse(bytes.NewReader(text))
	if err != nil {
		// The library's message quotes the file, which holds secrets.
		return nil, fmt.Errorf("%s is not a list of NAME=value lines", path)
	}
	for name, value := range variables {
		variables[name] = Escape(value)
	}
	return variables, nil
}

var (
	basicVariable = lazy.Regexp(`(?i)^(` +
		`PATH|HOME|USER|LOGNAME|SHELL|TERM|LANG|LANGUAGE|LC_\w+|TZ|TMPDIR|TMP|TEMP|XDG_\w+|` +
		`(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE|` +
		`SYSTEM(ROOT|DRIVE)|WINDIR|COMSPEC|PATHEXT|USER(NAME|PROFILE)|HOME(DRIVE|PATH)|` +
		`(LOCAL)?APPDATA|PROGRAM(FILES.*|DATA)|PROCESSOR_ARCHITECTURE)$`)
	packageVariable = lazy.Regexp(`(?i)^(` +
		`(NPM_CONFIG|YARN|PNPM|COREPACK|BUN|DENO|NVM|VOLTA|PIP|PIPX|UV|PYENV|CARGO|RUSTUP)_.+|` +
		`GO(PROXY|PATH|ROOT|FLAGS|CACHE|MODCACHE|PRIVATE|NOSUMDB|SUMDB|TOOLCHAIN)|` +
		`DOCKER_(HOST|CONTEXT|CONFIG)|JAVA_HOME)$`)
)

// Inherits returns which of ssx's own variables each of these launches gets: the
// basic, proxy, certificate and package-manager ones. A package manager's
// variable that one launch draws on may be its token, so the others lack it.
func Inherits(launches []Launch) func(name string) bool {
	claimed := map[string]bool{}
	for _, l := range launches {
		for _, name := range l.references() {
			claimed[name] = true
		}
	}
	return func(name string) bool {
		if basicVariable().MatchString(name) {
			return true
		}
		return packageVariable().MatchString(name) && !claimed[name]
	}
}

// references returns the variables that the launch draws on, apart from its folder.
func (l Launch) references() []string {
	values := append([]string{l.URL, l.TLS.CA, l.TLS.Cert, l.TLS.Key}, l.Command...)
	values = slices.AppendSeq(values, maps.Values(l.Env))
	values = slices.AppendSeq(values, maps.Values(l.Headers))
	values = slices.AppendSeq(values, maps.Values(l.OAuth))
	return referencesIn(values)
}

// IsSteeredBy reports whether setting a variable around the launch can change
// what it runs or where it connects. A credential cannot.
func (l Launch) IsSteeredBy(name string) bool {
	if IsCodeVariable(name) {
		return true
	}
	values := append([]string{l.URL, l.Dir, l.TLS.CA}, l.Command...)
	for variable, value := range l.Env {
		if IsCodeVariable(variable) {
			values = append(values, value)
		}
	}
	return slices.Contains(referencesIn(values), name) && !mcpclient.IsCredential(name)
}

func referencesIn(values []string) []string {
	var names []string
	for _, value := range values {
		names = append(names, References(value)...)
	}
	return names
}
