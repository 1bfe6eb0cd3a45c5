package config

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ssx-mcp/ssx/internal/fleet/clients"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
)

// Every run tries the same cases, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

// inFolder writes files, where ~ and APP stand for a scratch user's folders.
func inFolder(t testing.TB, files map[string]string) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA"} {
		t.Setenv(name, home)
	}
	for _, name := range []string{
		"XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PROJECT_DIR", "CODEX_HOME", "COPILOT_HOME",
		"GEMINI_CLI_HOME", "GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH",
	} {
		t.Setenv(name, "")
	}
	t.Setenv("V", "value")
	t.Chdir(t.TempDir())
	writeFiles(t, files)
}

func writeFiles(t testing.TB, files map[string]string) {
	home, _ := os.UserHomeDir()
	app, _ := os.UserConfigDir()
	for name, content := range files {
		path := strings.NewReplacer("~", home, "APP", app).Replace(name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func spell(servers []*Server) string {
	var parts []string
	for _, s := range servers {
		l, err := s.Expanded()
		here, _ := os.Getwd()
		text := fmt.Sprint(s.Name, " ", strings.Join(l.Command, "|"), l.URL, " ", l.Env, l.Headers)
		switch {
		case s.Disabled:
			continue
		case s.Problem != "":
			text = s.Name + ": " + s.Problem
		case err != nil:
			text = s.Name + ": " + err.Error()
		}
		parts = append(parts, strings.Join(strings.Fields(strings.NewReplacer("map[]", "", "map", "", here, "HERE").Replace(text)), " "))
	}
	return strings.Join(parts, "; ")
}

func TestClients(t *testing.T) {
	const url = "https://a.example/mcp"
	seen := map[string]bool{}
	for _, c := range [][3]string{
		{"APP/Claude/claude_desktop_config.json", `{"mcpServers": {"s": {"command": "npx", "args": ["-y", "${V}", 8080]}}}`, "s npx|-y|${V}|8080"},
		{".mcp.json", `{"mcpServers": {"s": {"type": "http", "url": "${U:-` + url + `}", "headers": {"K": "${V}"}}}}`, "s " + url + " [K:value]"},
		{".mcp.json", `{"mcpServers": {"s": {"url": "` + url + `", "headersHelper": "x"}, "t": {"url": "ws://a"}}}`, "s: its headers come from a headersHelper, which ssx never runs; give it headers under servers in ssx.yaml; t: its URL is not http or https"},
		{"~/.claude.json", `{"projects": {"/": {"mcpServers": {"s": {"command": "a"}}}, "/tmp": {"mcpServers": {"s": {"command": "b"}}}}}`, "s a; s@claude-code b"},
		{".cursor/mcp.json", `{"mcpServers": {"s": {"command": "node \"${workspaceFolder}/a b.js\"", "envFile": ".env", "env": {"K": "${env:V}"}}}}`, "s node|HERE/a b.js [F:from file K:value]"},
		{".vscode/mcp.json", "\ufeff{ // c\r\n\"servers\": {\"s\": {\"command\": \"a\", \"env\": {\"K\": \"${input:api-key}\"},},},}", "s: the variable API_KEY is not set"},
		{"APP/Code/User/settings.json", `{"mcp": {"servers": {"s": {"command": "a", "args": "b"}}}}`, "s: its args are not a list of words"},
		{"~/.codeium/windsurf/mcp_config.json", `{"mcpServers": {"s": {"serverUrl": "` + url + `/${env:V}"}}}`, "s " + url + "/value"},
		{".zed/settings.json", `{"context_servers": {"s": {"command": {"path": "a", "args": ["b"], "env": {"K": "v"}}}, "x": {"settings": {}}}}`, "s a|b [K:v]; x: it has no command or URL; an extension or a hub may provide it"},
		{".codex/config.toml", "[mcp_servers.s]\nurl = '" + url + "'\nbearer_token_env_var = 'V'\nenv_http_headers = {K = 'V'}\n[mcp_servers.t]\ncommand = '${V}'\nenv_vars = ['V']\n[mcp_servers.u]\ncommand = 'a'\nenabled = false", "s " + url + " [Authorization:Bearer value K:value]; t ${V} [V:value]"},
		{".gemini/settings.json", `{"mcpServers": {"s": {"httpUrl": "` + url + `", "headers": {"K": "$V-${V}"}}}}`, "s " + url + " [K:value-value]"},
		{"~/.cline/data/settings/cline_mcp_settings.json", `{"mcpServers": {"s": {"transport": {"command": "a", "args": ["${env:V}"]}}, "t": {"command": "a", "disabled": true}}}`, "s a|value"},
		{".continue/mcpServers/s.yaml", "mcpServers:\n  - name: s\n    command: a\n    env:\n      K: ${{ secrets.V }}", "s a [K:value]"},
		{"opencode.jsonc", `{"mcp": {"s": {"command": ["a b", "c"], "environment": {"K": "{env:V}"}}}}`, "s a b|c [K:value]"},
		{".kiro/settings/mcp.json", `{"mcpServers": {"s": {"command": "a", "env": {"K": "${SSX_KEY}"}}}}`, "s: the variable SSX_KEY is for signing, and is given to nobody"},
		{"~/.gemini/antigravity/mcp_config.json", `{"mcpServers": {"s": {"command": "/bin/ssx", "args": ["guard", "--observe", "--env", "K=v", "m.json", "--", "a", "b"]}}}`, "s a|b [K:v]"},
		{"~/.aws/amazonq/agents/default.json", `{"mcpServers": {"s": {"command": "ssx guard m.json ` + url + `"}, "t": {"command": "ssx guard t"}}}`, "s " + url + "; t: it runs ssx guard t; move that server's launch to servers.t in ssx.yaml"},
	} {
		t.Run(c[0], func(t *testing.T) {
			inFolder(t, map[string]string{c[0]: c[1], ".env": "export F='from file'\r\n", ".vscode/settings.json": "// nothing"})
			found := findInScratch(t)
			if len(found) != 1 {
				t.Fatal(found)
			}
			seen[found[0].Client] = true
			if err := os.WriteFile(DefaultFile, []byte("import: '"+found[0].Path+"'"), 0o600); err != nil {
				t.Fatal(err)
			}
			if p, err := Load(DefaultFile); err != nil || spell(p.Servers) != c[2] {
				t.Errorf("got %s, %v", spell(p.Servers), err)
			}
		})
	}
	if len(seen) != 14 {
		t.Errorf("only %v were tried", seen)
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"servers:\n  a: {command: x, url: y}":     "ssx.yaml:2: servers.a must be given either a command or a url",
		"servers:\n  a: {command: x, timeout: 5}": "ssx.yaml:2: servers.a.timeout must be a duration",
		"servers:\n  a: {command: []}":            "ssx.yaml:2: servers.a must be given either a command",
		"servers:\n  a: {url: x, env: {K: v}}":    "ssx.yaml:2: env and cwd are for a command",
		"servers:\n  a: {command: ssx guard a}":   "ssx.yaml:2: this would run ssx guard",
		"alerts:\n  - {slack: a, webhook: b}":     "ssx.yaml:2: alerts.0 must be one",
		"trust: ''":                               "ssx.yaml:1: trust must have at least 1",
	} {
		inFolder(t, map[string]string{DefaultFile: text})
		if _, err := Load(DefaultFile); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestOwnEntriesWin(t *testing.T) {
	inFolder(t, map[string]string{
		DefaultFile:        "import: [.mcp.json, .cursor/mcp.json]\nservers: {a: {command: own}, c: {disabled: true}}",
		".mcp.json":        `{"mcpServers": {"a": {"command": "x"}, "b": {"command": "x"}, "c": {"command": "x"}, "d": {"command": "ssx guard a"}}}`,
		".cursor/mcp.json": `{"mcpServers": {"b": {"command": "x"}}}`,
	})
	if p, err := Load(DefaultFile); err != nil || spell(p.Servers) != "a own; b x" {
		t.Error(spell(p.Servers), err)
	}
}

func TestLaunchDigest(t *testing.T) {
	const config = "servers:\n  a: {command: [x, y], cwd: here, env: {TOKEN: one, KEY: '${A}', NODE_OPTIONS: opt, npm_config_registry: reg}}\n" +
		"  b: {url: 'https://b', headers: {Auth: one}, oauth: {issuer: iss, client_id: c, client_secret: one}, timeout: 1m}"
	digests := func(text string) (all string) {
		inFolder(t, map[string]string{DefaultFile: text})
		p, err := Load(DefaultFile)
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range p.Servers {
			digest, _ := s.Digest()
			all += digest
		}
		return all
	}
	for edit, same := range map[[2]string]bool{
		{"one", "two"}: true, {"1m", "2m"}: true, {"x, y", "x y"}: false, {"here", "there"}: false, {"TOKEN", "OTHER"}: false, {"${A}", "${B}"}: false,
		{": opt", ": x"}: false, {": reg", ": x"}: false, {"//b", "//b/c"}: false, {"Auth:", "X:"}: false, {": iss", ": x"}: false,
	} {
		if (digests(config) == digests(strings.ReplaceAll(config, edit[0], edit[1]))) != same {
			t.Errorf("%q: want the same launch to be %v", edit, same)
		}
	}
}

func TestServersInheritNoToken(t *testing.T) {
	inherits := (&Project{Servers: []*Server{{Launch: launch.Launch{Env: map[string]string{"K": "${UV_KEY} ${PATH}"}}}}}).Inherits()
	for name, want := range map[string]bool{"PATH": true, "https_proxy": true, "npm_config_registry": true, "UV_INDEX": true, "UV_KEY": false, "GITHUB_TOKEN": false} {
		if inherits(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestAnyNameIsASafeFile(t *testing.T) {
	names := rapid.OneOf(rapid.String(), rapid.StringMatching(`(\.\.|/|%2F|con|a{100}|\\){0,4}`))
	rapid.Check(t, func(t *rapid.T) {
		a, b := names.Draw(t, "a"), names.Draw(t, "b")
		if file := FileName(a); filepath.Base(file) != file || file[0] == '.' || len(file) > 200 || strings.ContainsAny(file, `\:*?"<>| `) || a != b && file == FileName(b) {
			t.Fatal(file)
		}
	})
}

func FuzzConfigs(f *testing.F) {
	f.Add("import: .mcp.json\nservers: {a: {command: 'x \"${V:-y}\"'}}", `{"mcpServers": {"a": {"command": "ssx guard --env A=b m -- x", "env": {"K": "$${"}}}}`)
	f.Add("import: .mcp.json", `{"a": {"command": "x", "command": "y"}, "b": [{"url": "https:a"}], "b": 1}`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, own, client string) {
		if strings.ContainsAny(own+client, `/~\`) { // it must read no file but these
			return
		}
		if err := cmp.Or(os.WriteFile(filepath.Join(dir, DefaultFile), []byte(own), 0o600), os.WriteFile(filepath.Join(dir, ".mcp.json"), []byte(client), 0o600)); err != nil {
			t.Fatal(err)
		}
		p, err := Load(filepath.Join(dir, DefaultFile))
		if err != nil {
			return
		}
		for _, s := range p.Servers {
			if _, _ = s.Digest(); !s.Disabled && s.Problem == "" && (clients.ParseGuard(s.Argv()) != nil || len(s.Command) == 0 && s.URL == "") {
				t.Fatalf("%+v passes for usable", s)
			}
		}
	})
}
