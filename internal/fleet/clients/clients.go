// Package clients finds and reads the configs in which MCP clients list their
// servers. A new client is a row in the table of this file. It runs nothing.
package clients

// A client is a program that keeps a list of MCP servers.
type client struct {
	name string
	// projectFiles are globs below a project's folder.
	projectFiles []string
	// userFiles are globs that are absolute, or that start at ~, at APP (the
	// system's folder for configs) or at the path in a $VARIABLE.
	userFiles []string
	// sections are JSON Pointers to the servers in such a file.
	sections []string
	// moreSections finds the servers that no pointer reaches. It may be nil.
	moreSections func(*reader, section) []section
	// disabledBy returns the file of settings that turns a server off, or "". It may be nil.
	disabledBy func(r *reader, s section, server string) string
	// keeper says who writes such a file, if that is not the user.
	keeper string

	// dialect is how the client writes variables. Without one, all text is literal.
	dialect dialect
	// extras are the ways that the first release did not know.
	extras extras
	// isRecent is set for a row that the first release lacked. Such a file could
	// still be imported and pinned, and its pins must stay good.
	isRecent bool
}

var (
	// Most clients keep their servers in the same member.
	mcpServers    = []string{"/mcpServers"}
	vscodeServers = []string{"/servers", "/mcp/servers", "/mcp.servers"}
)

// A file belongs to the first row that fits the end of its path.
var table = []client{
	{
		name:      "claude-desktop",
		userFiles: []string{"APP/Claude/claude_desktop_config.json"},
		sections:  mcpServers,
	},
	{
		name:         "claude-code",
		projectFiles: []string{".mcp.json"},
		userFiles:    []string{"~/.claude.json", "$CLAUDE_CONFIG_DIR/.claude.json"},
		sections:     mcpServers,
		moreSections: claudeProjects,
		disabledBy:   claudeDisabledBy,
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
		sections:     vscodeServers,
		dialect:      dialect{prefixedVariable, editorVariable},
		extras:       extras{anywhere: dialect{slashVariable}},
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
		userFiles:    []string{"~/.gemini/settings.json", "$GEMINI_CLI_HOME/.gemini/settings.json"},
		sections:     mcpServers,
		disabledBy:   geminiDisabledBy,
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
		projectFiles: []string{".opencode/opencode.json", ".opencode/opencode.jsonc"},
		sections:     []string{"/mcp"},
		dialect:      dialect{opencodeVariable},
		extras:       extras{anywhere: dialect{opencodeFile}},
		isRecent:     true,
	},
	{
		name:         "opencode",
		projectFiles: []string{"opencode.json", "opencode.jsonc"},
		userFiles: []string{
			"~/.config/opencode/opencode.json", "~/.config/opencode/opencode.jsonc",
			"$XDG_CONFIG_HOME/opencode/opencode.json", "$XDG_CONFIG_HOME/opencode/opencode.jsonc",
		},
		sections: []string{"/mcp"},
		dialect:  dialect{opencodeVariable},
		extras:   extras{anywhere: dialect{opencodeFile}},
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
		name:         "antigravity",
		projectFiles: []string{".agents/mcp_config.json"},
		userFiles:    []string{"~/.gemini/config/mcp_config.json"},
		sections:     mcpServers,
		isRecent:     true,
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
		extras:   amazonExtras,
	},
	{
		name:         "amazon-q",
		projectFiles: []string{".amazonq/cli-agents/*.json", ".amazonq/default.json"},
		userFiles:    []string{"~/.aws/amazonq/cli-agents/*.json", "~/.aws/amazonq/default.json"},
		sections:     mcpServers,
		extras:       amazonExtras,
		isRecent:     true,
	},
	{
		name:         "copilot",
		projectFiles: []string{".github/mcp.json"},
		userFiles:    []string{"~/.copilot/mcp-config.json", "$COPILOT_HOME/mcp-config.json"},
		sections:     mcpServers,
		disabledBy:   copilotDisabledBy,
		dialect:      dialect{bracedVariable, prefixedVariable, bareVariable},
		isRecent:     true,
	},
	{
		name:         "roo",
		projectFiles: []string{".roo/mcp.json"},
		userFiles:    []string{"APP/*/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json"},
		sections:     mcpServers,
		dialect:      commonDialect,
		isRecent:     true,
	},
	{
		name:         "kilo",
		projectFiles: []string{".kilocode/mcp.json"},
		userFiles: []string{
			"APP/*/User/globalStorage/kilocode.kilo-code/settings/mcp_settings.json",
			"~/.kilocode/cli/global/settings/mcp_settings.json",
		},
		sections: mcpServers,
		dialect:  commonDialect,
		isRecent: true,
	},
	{
		// Newer versions of Kilo Code have opencode's format.
		name:         "kilo",
		projectFiles: []string{".kilo/kilo.json", ".kilo/kilo.jsonc", "kilo.json", "kilo.jsonc"},
		userFiles:    []string{"~/.config/kilo/kilo.json", "~/.config/kilo/kilo.jsonc"},
		sections:     []string{"/mcp"},
		dialect:      dialect{opencodeVariable, opencodeFile},
		isRecent:     true,
	},
	{
		name:      "cline",
		userFiles: []string{"APP/*/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"},
		sections:  mcpServers,
		dialect:   dialect{prefixedVariable},
		isRecent:  true,
	},
	{
		name: "vscode",
		userFiles: []string{
			"APP/Code*/User/mcp.json", "APP/Code*/User/settings.json",
			"APP/Code*/User/profiles/*/mcp.json", "APP/Code*/User/profiles/*/settings.json",
			"~/.vscode-server*/data/User/mcp.json", "~/.vscode-server*/data/Machine/settings.json",
		},
		sections: vscodeServers,
		dialect:  dialect{prefixedVariable, editorVariable, slashVariable},
		isRecent: true,
	},
	{
		name:      "codex",
		userFiles: []string{"$CODEX_HOME/config.toml"},
		sections:  []string{"/mcp_servers"},
		isRecent:  true,
	},
	{
		name: "claude-code",
		userFiles: []string{
			"/etc/claude-code/managed-mcp.json",
			"/Library/Application Support/ClaudeCode/managed-mcp.json",
			"$ProgramFiles/ClaudeCode/managed-mcp.json",
		},
		keeper:   "an administrator",
		sections: mcpServers,
		dialect:  dialect{bracedVariable},
		isRecent: true,
	},
	{
		// A plugin's folder changes with its version, so the list of them is imported.
		name: "claude-code",
		userFiles: []string{
			"~/.claude/plugins/installed_plugins.json",
			"$CLAUDE_CONFIG_DIR/plugins/installed_plugins.json",
		},
		moreSections: claudePlugins,
		keeper:       "a plugin",
		disabledBy:   claudeDisabledBy,
		dialect:      dialect{bracedVariable, pluginSetting},
		isRecent:     true,
	},
	{
		name:         "claude-code",
		projectFiles: []string{".claude-plugin/plugin.json"},
		moreSections: claudePluginInProject,
		keeper:       "a plugin",
		dialect:      dialect{bracedVariable, pluginSetting},
		isRecent:     true,
	},
	{
		name:       "gemini",
		userFiles:  geminiSystemFiles,
		keeper:     "an administrator",
		sections:   mcpServers,
		disabledBy: geminiDisabledBy,
		dialect:    dialect{bracedVariable, bareVariable},
		isRecent:   true,
	},
	{
		name: "gemini",
		userFiles: []string{
			"~/.gemini/extensions/*/gemini-extension.json",
			"~/.gemini/extensions/*/.gemini-extension-install.json",
			"$GEMINI_CLI_HOME/.gemini/extensions/*/gemini-extension.json",
			"$GEMINI_CLI_HOME/.gemini/extensions/*/.gemini-extension-install.json",
		},
		moreSections: geminiExtension,
		keeper:       "an extension",
		disabledBy:   geminiDisabledBy,
		dialect:      dialect{bracedVariable, bareVariable, slashVariable},
		isRecent:     true,
	},
	{
		name:         "gemini",
		projectFiles: []string{"gemini-extension.json"},
		moreSections: geminiExtension,
		keeper:       "an extension",
		dialect:      dialect{bracedVariable, bareVariable, slashVariable},
		isRecent:     true,
	},
}

var (
	commonDialect = dialect{bracedVariable, prefixedVariable}
	amazonExtras  = extras{inValues: dialect{prefixedVariable}, inProgram: dialect{bracedVariable, bareVariable}}
)

// unknownClient reads a file that is imported from an unusual place.
var unknownClient = client{
	name:         "import",
	sections:     []string{"/mcpServers", "/servers", "/mcp/servers", "/context_servers", "/mcp_servers"},
	moreSections: claudeProjects, // It may be a copy of Claude Code's file.
	dialect:      commonDialect,
}
