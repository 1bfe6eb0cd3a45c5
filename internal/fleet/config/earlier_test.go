package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// These digests were made by the release that knew fewer clients, and users' manifests hold their like.
func TestPinsOfImportedEntriesStayGood(t *testing.T) {
	const servers = `{
		"s": {
			"command": "x",
			"args": ["${V}", "${env:V}", "$V", "{env:V}", "{file:t}", "${workspaceFolder}", "${CLAUDE_PLUGIN_ROOT}"],
			"env": {"A": "${V}", "B": "${env:V}", "C": "$V", "D": "{env:V}", "E": "{file:t}"},
			"sandboxEnabled": true
		},
		"t": {"command": "x", "args": ["-y", "a b"], "env": {"A": "secret"}}
	}`
	for _, c := range []struct {
		file, key string
		// The digests are given by their start.
		withVariables, plain string
		// isReadAnew is set where the entry now draws on other variables, or runs in another folder.
		isReadAnew bool
	}{
		{"APP/Claude/claude_desktop_config.json", "mcpServers", "b1d76756473d", "8850bf55e878", false},
		{".mcp.json", "mcpServers", "68b0e5d9bf69", "8850bf55e878", false},
		{"sub/.mcp.json", "mcpServers", "f146a3c5e7e5", "30a3fcd1e1bc", false},
		{"~/.claude.json", "mcpServers", "68b0e5d9bf69", "8850bf55e878", false},
		{".cursor/mcp.json", "mcpServers", "4faa3b866dee", "8850bf55e878", false},
		{"~/.cursor/mcp.json", "mcpServers", "4faa3b866dee", "8850bf55e878", false},
		{".vscode/mcp.json", "servers", "4faa3b866dee", "8850bf55e878", false},
		{"APP/Code/User/mcp.json", "servers", "4faa3b866dee", "8850bf55e878", false},
		{"~/.codeium/windsurf/mcp_config.json", "mcpServers", "2bb47b2b1f10", "8850bf55e878", false},
		{".zed/settings.json", "context_servers", "b1d76756473d", "8850bf55e878", false},
		{".gemini/settings.json", "mcpServers", "48361db54f39", "8850bf55e878", false},
		{"~/.cline/data/settings/cline_mcp_settings.json", "mcpServers", "2bb47b2b1f10", "8850bf55e878", false},
		{".continue/mcpServers/a.json", "mcpServers", "b1d76756473d", "8850bf55e878", false},
		{"opencode.json", "mcp", "bda369c487a5", "8850bf55e878", true},
		{"~/.config/opencode/opencode.json", "mcp", "14052829585f", "dc93d9d80d46", true},
		{".opencode/opencode.json", "mcp", "b6c77e54fffa", "377a6cf706e2", true},
		{".kiro/settings/mcp.json", "mcpServers", "68b0e5d9bf69", "8850bf55e878", false},
		{"~/.gemini/antigravity/mcp_config.json", "mcpServers", "b1d76756473d", "8850bf55e878", false},
		{".amazonq/mcp.json", "mcpServers", "b1d76756473d", "8850bf55e878", true},
		{".amazonq/cli-agents/a.json", "mcpServers", "cf6a596ede1c", "8850bf55e878", true},
		{".roo/mcp.json", "mcpServers", "cf6a596ede1c", "8850bf55e878", false},
		{"sub/.roo/mcp.json", "mcpServers", "cf6a596ede1c", "8850bf55e878", true},
		{".kilocode/mcp.json", "mcpServers", "cf6a596ede1c", "8850bf55e878", false},
		{".github/mcp.json", "mcpServers", "cf6a596ede1c", "8850bf55e878", true},
		{"APP/Code/User/profiles/1/mcp.json", "servers", "cf6a596ede1c", "8850bf55e878", true},
		{"~/.gemini/extensions/e/gemini-extension.json", "mcpServers", "cf6a596ede1c", "8850bf55e878", true},
		{"other.json", "mcpServers", "cf6a596ede1c", "8850bf55e878", false},
	} {
		inFolder(t, nil)
		home, _ := os.UserHomeDir()
		app, _ := os.UserConfigDir()
		path := filepath.ToSlash(strings.NewReplacer("~", home, "APP", app).Replace(c.file))
		p := loadWith(t, map[string]string{DefaultFile: "import: '" + path + "'", c.file: `{"` + c.key + `": ` + servers + `}`})
		for i, want := range []string{c.withVariables, c.plain} {
			l := p.Servers[i].Launch
			if earlier, differs := p.Servers[i].EarlierLaunch(); differs && c.isReadAnew {
				l = earlier
			}
			if got, _ := l.Digest(); !strings.HasPrefix(got, "sha256:"+want) {
				t.Errorf("%s in %s has the digest %s", p.Servers[i].Name, c.file, got)
			}
		}
	}
}

func TestAPinCoversWhichFileIsRead(t *testing.T) {
	inFolder(t, nil)
	digests := map[string]bool{}
	for _, value := range []string{"text", "{file:a}", "{file:b}", "{env:a}"} {
		p := loadWith(t, map[string]string{
			DefaultFile:     "import: opencode.json",
			"opencode.json": `{"mcp": {"s": {"url": "https://a", "headers": {"K": "` + value + `"}}}}`,
		})
		digest, _ := p.Servers[0].Digest()
		digests[digest] = true
	}
	if len(digests) != 4 {
		t.Error(digests)
	}
}
