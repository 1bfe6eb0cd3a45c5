package config

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A client is a program that keeps a list of MCP servers.
type client struct {
	name    string
	project string // its files in a project, as globs
	user    string // and for a user, under ~ or under APP, the system's config folder
	keys    string // where the servers are
	dialect dialect
}

var clients = []client{
	{"claude-desktop", "", "APP/Claude/claude_desktop_config.json", "/mcpServers", nil},
	{"claude-code", ".mcp.json", "~/.claude.json", "/mcpServers", dialect{braced}},
	{"cursor", ".cursor/mcp.json", "~/.cursor/mcp.json", "/mcpServers", dialect{prefixed, editor}},
	{"vscode", ".vscode/mcp.json .vscode/settings.json", "APP/Code/User/mcp.json APP/Code/User/settings.json", "/servers /mcp/servers /mcp.servers", dialect{prefixed, editor}},
	{"windsurf", "", "~/.codeium/windsurf/mcp_config.json", "/mcpServers", dialect{prefixed}},
	{"zed", ".zed/settings.json", "~/.config/zed/settings.json APP/Zed/settings.json", "/context_servers", nil},
	{"codex", ".codex/config.toml", "~/.codex/config.toml", "/mcp_servers", nil},
	{"gemini", ".gemini/settings.json", "~/.gemini/settings.json", "/mcpServers", dialect{braced, bare}},
	{"cline", "", "~/.cline/data/settings/cline_mcp_settings.json", "/mcpServers", dialect{prefixed}},
	{"continue", ".continue/mcpServers/*", "~/.continue/config.yaml ~/.continue/mcpServers/*", "/mcpServers", dialect{secrets}},
	{"opencode", "opencode.json opencode.jsonc", "~/.config/opencode/opencode.json ~/.config/opencode/opencode.jsonc", "/mcp", dialect{opencode}},
	{"kiro", ".kiro/settings/mcp.json", "~/.kiro/settings/mcp.json", "/mcpServers", dialect{braced}},
	{"antigravity", "", "~/.gemini/antigravity/mcp_config.json", "/mcpServers", nil},
	{"amazon-q", ".amazonq/mcp.json", "~/.aws/amazonq/mcp.json ~/.aws/amazonq/agents/default.json ~/.aws/amazonq/agents/mcp.json", "/mcpServers", nil},
}

// anyClient reads a file that is imported from an unusual place.
var anyClient = client{name: "import", keys: "/mcpServers /servers /mcp/servers /context_servers /mcp_servers", dialect: dialect{braced, prefixed}}

// clientOf tells a client by the end of a file's path. For a project's file it
// also returns the project's folder.
func clientOf(path string) (c client, workspace string) {
	absolute, _ := filepath.Abs(path)
	parts := strings.Split(filepath.ToSlash(absolute), "/")
	home, _ := os.UserHomeDir()
	for _, c := range clients {
		for glob := range strings.FieldsSeq(c.project + " " + c.user) {
			tail := strings.TrimPrefix(strings.TrimPrefix(glob, "~/"), "APP/")
			cut := max(len(parts)-1-strings.Count(tail, "/"), 0)
			if matched, _ := filepath.Match(tail, strings.Join(parts[cut:], "/")); !matched {
				continue
			}
			if folder := filepath.FromSlash(cmp.Or(strings.Join(parts[:cut], "/"), "/")); tail == glob && folder != home {
				return c, folder
			}
			return c, ""
		}
	}
	return anyClient, ""
}

// A Found is a client's config that has servers.
type Found struct {
	Client  string
	Path    string // as ssx.yaml imports it
	Servers []*Server
}

// Find reads the client configs in a folder and, if asked, the user's.
func Find(dir string, user bool) (found []Found, _ error) {
	p := &Project{Dir: dir}
	home, _ := os.UserHomeDir()
	app, _ := os.UserConfigDir()
	var all []*Server
	for _, c := range clients {
		globs := c.project
		if user {
			globs += " " + c.user
		}
		for glob := range strings.FieldsSeq(globs) {
			base := dir
			if rest, ok := strings.CutPrefix(glob, "~/"); ok {
				base, glob = home, rest
			} else if rest, ok := strings.CutPrefix(glob, "APP/"); ok {
				base, glob = app, rest
			}
			names, _ := fs.Glob(os.DirFS(base), glob)
			for _, name := range names {
				path := filepath.Join(base, name)
				if info, err := os.Stat(path); err == nil && info.IsDir() || strings.HasSuffix(glob, "*") && !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)) ||
					slices.ContainsFunc(found, func(f Found) bool { return f.Path == p.portable(path) }) {
					continue
				}
				servers, err := p.readClient(path)
				if err != nil {
					return nil, err
				}
				if all = append(all, servers...); servers != nil {
					found = append(found, Found{c.name, p.portable(path), servers})
				}
			}
		}
	}
	p.adopt(nil, all) // gives them the names that they will have
	return found, nil
}
