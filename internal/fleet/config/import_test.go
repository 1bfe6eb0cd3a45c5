package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/internal/fleet/clients"
)

type files = map[string]string

// findInScratch is Find without the system's own configs, which a test cannot replace.
func findInScratch(t *testing.T) []Found {
	t.Helper()
	found, unreadable := Find(".", true)
	if unreadable != nil {
		t.Fatal(unreadable)
	}
	return slices.DeleteFunc(found, func(f Found) bool { return filepath.IsAbs(f.Path) })
}

// initWith writes files, in whose text HERE and HOME stand for those folders, and imports what Find finds.
func initWith(t *testing.T, content, variables files) *Project {
	t.Helper()
	inFolder(t, nil)
	here, _ := os.Getwd()
	home, _ := os.UserHomeDir()
	folders := strings.NewReplacer("HERE", filepath.ToSlash(here), "HOME/", filepath.ToSlash(home)+"/")
	for name, text := range content {
		writeFiles(t, files{name: folders.Replace(text)})
	}
	for name, value := range variables {
		t.Setenv(name, folders.Replace(value))
	}
	if err := Create(DefaultFile, findInScratch(t)); err != nil {
		t.Fatal(err)
	}
	return loadWith(t, nil)
}

// spellAll is spell with the disabled servers too.
func spellAll(servers []*Server) string {
	home, _ := os.UserHomeDir()
	var parts []string
	for _, s := range servers {
		if s.Disabled {
			parts = append(parts, s.Name+" "+s.Summary())
		} else {
			parts = append(parts, spell([]*Server{s}))
		}
	}
	return strings.ReplaceAll(strings.Join(parts, "; "), home, "HOME")
}

const (
	oneServer  = `{"mcpServers": {"s": {"command": "a"}}}`
	twoServers = `{"mcpServers": {"s": {"command": "a"}, "t": {"command": "b"}}}`
	pluginList = `{"version": 2, "plugins": {"p@m": [{"scope": "user", "installPath": "HOME/.claude/plugins/cache/p/2"}]}}`
)

func TestEachPlaceIsFound(t *testing.T) {
	const vscode = `{"servers": {"s": {"command": "a"}}}`
	for _, c := range []struct{ client, file, text, variable string }{
		{"copilot", ".github/mcp.json", oneServer, ""},
		{"copilot", "~/.copilot/mcp-config.json", oneServer, ""},
		{"copilot", "~/x/mcp-config.json", oneServer, "COPILOT_HOME=HOME/x"},
		{"roo", ".roo/mcp.json", oneServer, ""},
		{"roo", "APP/Cursor/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json", oneServer, ""},
		{"kilo", ".kilocode/mcp.json", oneServer, ""},
		{"kilo", ".kilo/kilo.jsonc", `{"mcp": {"s": {"command": ["a"]}}}`, ""},
		{"opencode", ".opencode/opencode.json", `{"mcp": {"s": {"command": ["a"]}}}`, ""},
		{"cline", "APP/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json", oneServer, ""},
		{"claude-code", "~/x/.claude.json", oneServer, "CLAUDE_CONFIG_DIR=HOME/x"},
		{"claude-code", ".claude-plugin/plugin.json", oneServer, ""},
		{"gemini", "~/x/system.json", oneServer, "GEMINI_CLI_SYSTEM_SETTINGS_PATH=HOME/x/system.json"},
		{"gemini", "gemini-extension.json", oneServer, ""},
		{"antigravity", ".agents/mcp_config.json", oneServer, ""},
		{"antigravity", "~/.gemini/config/mcp_config.json", oneServer, ""},
		{"amazon-q", ".amazonq/cli-agents/dev.json", oneServer, ""},
		{"amazon-q", "~/.aws/amazonq/cli-agents/dev.json", oneServer, ""},
		{"vscode", "APP/Code/User/profiles/-1a2b/mcp.json", vscode, ""},
		{"vscode", "APP/Code - Insiders/User/mcp.json", vscode, ""},
		{"vscode", "~/.vscode-server/data/User/mcp.json", vscode, ""},
		{"codex", "~/x/config.toml", "[mcp_servers.s]\ncommand = 'a'", "CODEX_HOME=HOME/x"},
	} {
		t.Run(c.file, func(t *testing.T) {
			variables := files{}
			if name, value, ok := strings.Cut(c.variable, "="); ok {
				variables[name] = value
			}
			p := initWith(t, files{c.file: c.text}, variables)
			here, _ := os.Getwd()
			dir, _ := p.Servers[0].WorkingDir()
			if got := spellAll(p.Servers); got != "s a" || p.Servers[0].Origins[0].Client != c.client || dir != here {
				t.Errorf("got %s from %v in %s", got, p.Servers[0].Origins, dir)
			}
		})
	}
}

func TestManagedServersAreClaudeCodes(t *testing.T) {
	inFolder(t, files{"etc/claude-code/managed-mcp.json": oneServer})
	entries, err := clients.Read("etc/claude-code/managed-mcp.json", ".")
	if err != nil || len(entries) != 1 || entries[0].Client != "claude-code" || !entries[0].Everywhere {
		t.Error(entries, err)
	}
}

func TestFormsAndSettings(t *testing.T) {
	const (
		off      = " skipped, because it is disabled in "
		exported = "CLAUDE_PLUGIN_DATA:HOME/.claude/plugins/data/p-m CLAUDE_PLUGIN_ROOT:HOME/.claude/plugins/cache/p/2 CLAUDE_PROJECT_DIR:HERE"
		list     = "~/.claude/plugins/installed_plugins.json"
		plugin   = "~/.claude/plugins/cache/p/2/"
		remote   = `{"s": {"url": "https://a"}}`
	)
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"servers at the top": {
			files{".mcp.json": `{"$schema": "x", "s": {"command": "${CLAUDE_PLUGIN_ROOT}/a"}, "t": {"url": "https://a"}}`},
			"s HERE/a; t https://a",
		},
		"another client's key": {
			files{".mcp.json": `{"servers": {"s": {"command": "a"}}, "inputs": [{"type": "command", "command": "pick"}]}`},
			"s a",
		},
		"a broken entry at the top": {
			files{".mcp.json": `{"s": {"comand": "a", "args": []}}`},
			"s: it has no command or URL; an extension or a hub may provide it",
		},
		"VS Code's separator":   {files{".vscode/mcp.json": `{"servers": {"s": {"command": "a${/}b"}}}`}, "s a/b"},
		"a misspelt TOML table": {files{".codex/config.toml": "x = nan\n[mcpServers.s]\ncommand = 'a'"}, "s a"},
		"a server beside the section": {
			files{".cursor/mcp.json": `{"mcpServers": {"s": {"command": "a"}}, "t": {"command": "b"}}`},
			"s a; t skipped, because its client reads no server at /t",
		},
		"a section in a section":    {files{".mcp.json": `{"mcpServers": ` + oneServer + `}`}, "s a"},
		"a file that is one server": {files{".continue/mcpServers/s.json": `{"command": "a"}`}, "s a"},
		"settings that are no servers": {
			files{".mcp.json": oneServer, ".gemini/settings.json": `{"hook": {"command": "x"}, "mcp": {"serverCommand": "y"}}`},
			"s a",
		},
		"ambiguities in unrelated settings": {
			files{"~/.claude.json": `{"a": 1, "a": "\ud83d", "projects": {"/": {"b": 1, "b": 2}}, "mcpServers": {"s": {"command": "a", "args": [1.10]}}}`},
			"s a|1.10",
		},
		"ambiguities in entries": {
			files{".mcp.json": `{"mcpServers": {"s": {"command": "a"}, "t": {}, "t": {"command": "b"}, "u": {"command": "\ud83d"}}}`},
			`s a; t: the key "t" is repeated; u: a text in it is not valid Unicode; save the file as UTF-8`,
		},
		"Amazon Q's variables": {
			files{".amazonq/mcp.json": `{"mcpServers": {"s": {"command": "~/$V", "args": ["${env:V}"], "env": {"K": "${env:V}"}}}}`},
			"s HOME/value|${env:V} [K:value]",
		},
		"Copilot's variables": {files{".github/mcp.json": `{"s": {"command": "a", "env": {"K": "$V ${U:-u}"}}}`}, "s a [K:value u]"},
		"opencode's files": {
			files{
				"~/.config/opencode/opencode.json": `{"mcp": {"s": {"url": "https://a", "headers": {"A": "{file:a}", "B": "{file:~/b}"}}}}`,
				"~/.config/opencode/a":             "one\n", "~/b": "${V}",
				"opencode.json": `{"mcp": {"t": {"command": ["a", "{file:gone}"]}}}`,
			},
			"s https://a [A:one B:${V}]; t: HERE/gone: no such file or directory",
		},

		"the installed version of a plugin": {
			files{
				list:                                    pluginList,
				plugin + ".mcp.json":                    `{"s": {"command": "${CLAUDE_PLUGIN_ROOT}/a", "args": ["${user_config.v}"]}}`,
				"~/.claude/plugins/cache/p/1/.mcp.json": `{"old": {"command": "a"}}`,
			},
			"s HOME/.claude/plugins/cache/p/2/a|value [" + exported + "]",
		},
		"servers in a plugin's manifest": {
			files{list: pluginList, plugin + ".claude-plugin/plugin.json": `{"author": {"url": "https://b"}, "mcpServers": ` + remote + `}`},
			"s https://a",
		},
		"files in a plugin's manifest": {
			files{list: pluginList, plugin + ".claude-plugin/plugin.json": `{"mcpServers": ["./.mcp.json", "./more.json"]}`, plugin + "more.json": remote},
			"s https://a",
		},
		"a disabled plugin": {
			files{list: pluginList, plugin + ".mcp.json": remote, "~/.claude/settings.json": `{"enabledPlugins": {"p@m": false}}`},
			"s" + off + "~/.claude/settings.json",
		},
		"a plugin that the project enables again": {
			files{
				list: pluginList, plugin + ".mcp.json": remote,
				"~/.claude/settings.json": `{"enabledPlugins": {"p@m": false}}`, ".claude/settings.json": `{"enabledPlugins": {"p@m": true}}`,
			},
			"s https://a",
		},
		"a plugin's server that is toggled off": {
			files{list: pluginList, plugin + ".mcp.json": remote, "~/.claude.json": `{"projects": {"HERE": {"disabledMcpServers": ["plugin:p:s"]}}}`},
			"s" + off + "~/.claude.json",
		},
		"Claude Code's toggle holds for one project": {
			files{"~/.claude.json": `{"mcpServers": {"s": {"command": "a"}, "t": {"command": "b"}},
				"projects": {"HERE": {"disabledMcpServers": ["s"]}, "/": {"disabledMcpServers": ["t"]}}}`},
			"s" + off + "~/.claude.json; t b",
		},
		"a rejected server of .mcp.json": {
			files{".mcp.json": twoServers, ".claude/settings.local.json": `{"disabledMcpjsonServers": ["t"]}`},
			"s a; t" + off + ".claude/settings.local.json",
		},
		"a project that is gone renames no other server": {
			files{"~/.claude.json": `{"projects": {"/ gone": ` + oneServer + `, "HERE": {"mcpServers": {"s": {"command": "b"}}}}}`},
			"s skipped, because the folder of its project is gone; s@claude-code b",
		},
		"another client still runs it": {
			files{".mcp.json": oneServer, ".cursor/mcp.json": oneServer, ".claude/settings.json": `{"disabledMcpjsonServers": ["s"]}`},
			"s a",
		},
		"broken settings disable nothing": {
			files{".mcp.json": oneServer, ".claude/settings.json": `{"disabledMcpjsonServers": ["s"]`},
			"s a",
		},
		"Copilot's list": {
			files{".github/mcp.json": twoServers, "~/.copilot/settings.json": `{"disabledMcpServers": ["s"]}`},
			"s" + off + "~/.copilot/settings.json; t b",
		},

		"Gemini's excluded": {
			files{".gemini/settings.json": twoServers, "~/.gemini/settings.json": `{"mcp": {"excluded": ["s"]}}`},
			"s" + off + "~/.gemini/settings.json; t b",
		},
		"Gemini's allowed": {
			files{"~/.gemini/settings.json": twoServers, ".gemini/settings.json": `{"mcp": {"allowed": ["s"]}}`},
			"s a; t" + off + ".gemini/settings.json",
		},
		"Gemini's toggle": {
			files{".gemini/settings.json": `{"mcpServers": {"S": {"command": "a"}}}`, "~/.gemini/mcp-server-enablement.json": `{"s": {"enabled": false}}`},
			"S" + off + "~/.gemini/mcp-server-enablement.json",
		},
		"Gemini's extensions": {
			files{
				"~/.gemini/extensions/e/gemini-extension.json":          `{"name": "e", "mcpServers": {"s": {"command": "a", "args": ["${extensionPath}${/}b", "${workspacePath}"]}}}`,
				"~/.gemini/extensions/e/.gemini-extension-install.json": `{"type": "git", "source": "https://a"}`,
				"~/.gemini/extensions/f/.gemini-extension-install.json": `{"type": "link", "source": "HOME/f"}`,
				"~/f/gemini-extension.json":                             `{"name": "f", "mcpServers": {"t": {"command": "${extensionPath}/a"}}}`,
				"~/.gemini/extensions/g/gemini-extension.json":          `{"name": "g", "mcpServers": {"u": {"command": "a"}}}`,
				"~/.gemini/extensions/extension-enablement.json":        `{"f": {"overrides": ["!/*", "HERE/"]}, "g": {"overrides": ["!/*", "HERE/sub/*"]}}`,
			},
			"s a|HOME/.gemini/extensions/e/b|HERE; t HOME/f/a; u" + off + "~/.gemini/extensions/extension-enablement.json",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := spellAll(initWith(t, c.files, nil).Servers); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestOneBadFileHidesNoOther(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{".mcp.json", "{\n'a'}", ".mcp.json: line 2"},
		{".mcp.json", "```json\n{}\n```", "remove the Markdown fence"},
		{".mcp.json", `{"a": 1, "a": 2} {}`, ".mcp.json: line 1"},
		{".mcp.json", `{"mcpServers": "a"}`, ".mcp.json:1: expected an object"},
		{".mcp.json", `{"mcpServers": {"s": {"command": "a"}}, "mcpServers": {}}`, `the key "mcpServers" is repeated`},
		{".codex/config.toml", "\na =", "config.toml: line 2"},
		{".continue/mcpServers/a.yaml", "a: 1\n\tb: 2", "a.yaml: line 2"},
	} {
		inFolder(t, files{c.file: c.text, ".cursor/mcp.json": oneServer})
		found, unreadable := Find(".", false)
		if len(found) != 1 || len(unreadable) != 1 || !strings.Contains(unreadable[0].Error(), c.want) {
			t.Errorf("%s: found %v, and %v", c.text, found, unreadable)
		}
		p := loadWith(t, files{DefaultFile: "\nimport: [" + c.file + ", .cursor/mcp.json]"})
		got := spell(p.Servers)
		if !p.Servers[0].Unreadable || !strings.Contains(got, c.want) || !strings.HasSuffix(got, "(ssx.yaml:2 imports that file); s a") {
			t.Errorf("%s: got %s", c.text, got)
		}
		if _, err := p.Select([]string{"t"}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: a server that may be in it gives %v", c.text, err)
		}
	}
}

func TestABadPluginHidesNoOther(t *testing.T) {
	p := initWith(t, files{
		"~/.claude/plugins/installed_plugins.json": `{"plugins": {"p@m": {"installPath": "HOME/p"}, "q@m": {"installPath": "HOME/q"}}}`,
		"~/p/.mcp.json": "{",
		"~/q/.mcp.json": `{"s": {"url": "https://a"}}`,
	}, nil)
	if got := spellAll(p.Servers); !strings.HasPrefix(got, "s https://a; ~/p/.mcp.json: ") || len(p.UnreadableImports()) != 1 {
		t.Error(got)
	}
}

func TestABadFileGivesItsNamesToNoOtherServer(t *testing.T) {
	inFolder(t, nil)
	p := loadWith(t, files{
		DefaultFile:        "import: [.mcp.json, .cursor/mcp.json]",
		".mcp.json":        "{",
		".cursor/mcp.json": twoServers,
		filepath.Join("manifests", FileName("s@cursor")): "{}",
	})
	if got := spell(p.Servers[1:]); got != "s@cursor a; t b" {
		t.Error(got)
	}
}

func TestAServerKnowsEveryEntryThatItCameFrom(t *testing.T) {
	inFolder(t, nil)
	p := loadWith(t, files{
		DefaultFile:             "import: [.mcp.json, .vscode/settings.json, .codex/config.toml, c.yaml, opencode.json]\nservers: {own: {command: a}}",
		".mcp.json":             `{"a/b": {"command": "a"}, "own": {"command": "a"}}`,
		".vscode/settings.json": `{"mcp": {"servers": {"a/b": {"command": "a", "sandboxEnabled": true}}}}`,
		".codex/config.toml":    "[mcp_servers.'a/b']\ncommand = 'a'",
		"c.yaml":                "mcpServers: [{name: a/b, command: a}]",
		"opencode.json":         `{"mcp": {"a/b": {"command": ["a"], "enabled": false}}}`,
	})
	want := []clients.Origin{
		{Client: "claude-code", File: ".mcp.json", Pointer: "/a~1b"},
		{Client: "vscode", File: filepath.FromSlash(".vscode/settings.json"), Pointer: "/mcp/servers/a~1b"},
		{Client: "codex", File: filepath.FromSlash(".codex/config.toml"), Pointer: "/mcp_servers/a~1b"},
		{Client: "import", File: "c.yaml", Pointer: "/mcpServers/0"},
	}
	if got := p.Servers[0].Origins; !slices.Equal(got, want) || !p.Servers[0].WantsSandbox {
		t.Errorf("got %+v", p.Servers[0])
	}
	if got := p.Servers[1].ClientEntries[0].Origin; got != (clients.Origin{Client: "claude-code", File: ".mcp.json", Pointer: "/own"}) {
		t.Errorf("got %+v", got)
	}
}
