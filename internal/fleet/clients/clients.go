// Package clients finds and reads the configs in which MCP clients list their
// servers. A new client is a row in the table of this file. It runs nothing.
package clients

// A client is a program that keeps a list of MCP servers.
type client struct {
	name string
	// projectFiles are globs below a project's folder.
	projectFiles []string
	// userFiles are globs below ~, or below APP, the system's folder for configs.
	userFiles []string
	// sections are JSON Pointers to the servers in such a file.
	sections []string
	// dialect is how the client writes variables. Without one, all text is literal.
	dialect dialect
}

// Most clients keep their servers in the same member.
var mcpServers = []string{"/mcpServers"}

var table = []client{
	{
		name:      "claude-desktop",
		userFiles: []string{"APP/Claude/claude_desktop_config.json"},
		sections:  mcpServers,
	},
	{
		name:         "claude-code",
		projectFiles: []string{".mcp.json"},
		userFiles:    []string{"~/.claude.json"},
		sections:     mcpServers,
		dialect:      dialect{bracedVariable},
	},
	{
		name:         "cursor",
		projectFiles: []string{".cursor/mcp.json"},
		userFiles:    []string{"~/.cursor/mcp.json"},
		sections:     mcpServers,
		dialect:      dialect{prefixedVariable, editorVariable},
	},
	{
		name:         "vscode",
		projectFiles: []string{".vscode/mcp.json", ".vscode/settings.json"},
		userFiles:    []string{"APP/Code/User/mcp.json", "APP/Code/User/settings.json"},
		sections:     []string{"/servers", "/mcp/servers", "/mcp.servers"},
		dialect:      dialect{prefixedVariable, editorVariable},
	},
	{
		name:      "windsurf",
		userFiles: []string{"~/.codeium/windsurf/mcp_config.json"},
		sections:  mcpServers,
		dialect:   dialect{prefixedVariable},
	},
	{
		name:         "zed",
		projectFiles: []string{".zed/settings.json"},
		userFiles:    []string{"~/.config/zed/settings.json", "APP/Zed/settings.json"},
		sections:     []string{"/context_servers"},
	},
	{
		name:         "codex",
		projectFiles: []string{".codex/config.toml"},
		userFiles:    []string{"~/.codex/config.toml"},
		sections:     []string{"/mcp_servers"},
	},
	{
		name:         "gemini",
		projectFiles: []string{".gemini/settings.json"},
		userFiles:    []string{"~/.gemini/settings.json"},
		sections:     mcpServers,
		dialect:      dialect{bracedVariable, bareVariable},
	},
	{
		name:      "cline",
		userFiles: []string{"~/.cline/data/settings/cline_mcp_settings.json"},
		sections:  mcpServers,
		dialect:   dialect{prefixedVariable},
	},
	{
		name:         "continue",
		projectFiles: []string{".continue/mcpServers/*"},
		userFiles:    []string{"~/.continue/config.yaml", "~/.continue/mcpServers/*"},
		sections:     mcpServers,
		dialect:      dialect{continueVariable},
	},
	{
		name:         "opencode",
		projectFiles: []string{"opencode.json", "opencode.jsonc"},
		userFiles:    []string{"~/.config/opencode/opencode.json", "~/.config/opencode/opencode.jsonc"},
		sections:     []string{"/mcp"},
		dialect:      dialect{opencodeVariable},
	},
	{
		name:         "kiro",
		projectFiles: []string{".kiro/settings/mcp.json"},
		userFiles:    []string{"~/.kiro/settings/mcp.json"},
		sections:     mcpServers,
		dialect:      dialect{bracedVariable},
	},
	{
		name:      "antigravity",
		userFiles: []string{"~/.gemini/antigravity/mcp_config.json"},
		sections:  mcpServers,
	},
	{
		name:         "amazon-q",
		projectFiles: []string{".amazonq/mcp.json"},
		userFiles: []string{
			"~/.aws/amazonq/mcp.json",
			"~/.aws/amazonq/agents/default.json",
			"~/.aws/amazonq/agents/mcp.json",
		},
		sections: mcpServers,
	},
}

// unknownClient reads a file that is imported from an unusual place.
var unknownClient = client{
	name:     "import",
	sections: []string{"/mcpServers", "/servers", "/mcp/servers", "/context_servers", "/mcp_servers"},
	dialect:  dialect{bracedVariable, prefixedVariable},
}
