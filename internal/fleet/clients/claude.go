package clients

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// claudeProjects finds the servers that Claude Code keeps in the user's file, by folder.
func claudeProjects(_ *reader, whole section) []section {
	projects := whole.part("/projects")
	if projects.doc.Members() == nil {
		// An empty section, so that a repeated key which hides the projects is noticed.
		return []section{projects.part("/mcpServers")}
	}
	var sections []section
	for _, project := range projects.parts() {
		s := projects.into(project).part("/mcpServers")
		s.scope = scope{workspace: project.name}
		s.inOtherProject = true
		sections = append(sections, s)
	}
	return sections
}

// claudePlugins follows the list of installed plugins to their servers.
func claudePlugins(r *reader, whole section) []section {
	var sections []section
	plugins := whole.part("/plugins")
	for _, plugin := range plugins.parts() {
		// The first version of the list has one installation of a plugin, and the second a list.
		installs := plugin.doc.Items()
		if plugin.doc.Members() != nil {
			installs = append(installs, plugin.doc)
		}
		for _, install := range installs {
			s := whole
			s.plugin = plugin.name
			if folder := install.Text("/projectPath"); folder != "" {
				s.scope = scope{workspace: folder}
				s.inOtherProject = true
			}
			if root := install.Text("/installPath"); root != "" {
				sections = append(sections, r.installedPlugin(s, root)...)
			}
		}
	}
	return sections
}

var notInPluginFolder = lazy.Regexp(`[^\w-]`)

// installedPlugin returns the sections of the plugin in a folder.
func (r *reader) installedPlugin(s section, root string) []section {
	data := filepath.Join(filepath.Dir(r.path), "data", notInPluginFolder().ReplaceAllString(s.plugin, "-"))
	s.defined = map[string]string{
		"CLAUDE_PLUGIN_ROOT": s.pathValue(root),
		"CLAUDE_PLUGIN_DATA": s.pathValue(data),
		"CLAUDE_PROJECT_DIR": "${workspaceFolder}",
	}
	s.exported = maps.Clone(s.defined)

	var sections []section
	if path := filepath.Join(root, ".mcp.json"); mayExist(path) {
		sections = r.pluginFile(s, path)
	}
	path := filepath.Join(root, ".claude-plugin", "plugin.json")
	if !mayExist(path) {
		return sections
	}
	if manifest, ok := r.follow(path, s); ok {
		sections = append(sections, r.pluginManifest(manifest, root)...)
	}
	return sections
}

// claudePluginInProject reads the manifest of a plugin in the folder where it is written.
func claudePluginInProject(r *reader, whole section) []section {
	return r.pluginManifest(whole, filepath.Dir(filepath.Dir(r.path)))
}

// pluginManifest returns the servers that a manifest has in itself or in the
// files that it names, apart from .mcp.json, which is read anyway.
func (r *reader) pluginManifest(manifest section, root string) []section {
	listed := manifest.part("/mcpServers")
	choices := []section{listed}
	if listed.doc.Texts("") != nil {
		choices = nil
		for _, item := range listed.parts() {
			choices = append(choices, listed.into(item))
		}
	}
	var sections []section
	for _, choice := range choices {
		if !choice.doc.IsText() {
			sections = append(sections, choice)
		} else if name := filepath.Clean(choice.doc.Text("")); name != ".mcp.json" {
			sections = append(sections, r.pluginFile(manifest, filepath.Join(root, name))...)
		}
	}
	return sections
}

// pluginFile reads a file of servers, which has them under mcpServers or at its top.
func (r *reader) pluginFile(s section, path string) []section {
	whole, ok := r.follow(path, s)
	if !ok {
		return nil
	}
	if wrapped := whole.part("/mcpServers"); wrapped.doc.Value != nil {
		return []section{wrapped}
	}
	return []section{whole}
}

// claudeDisabledBy knows the toggle in /mcp, a rejected server of .mcp.json, and a disabled plugin.
func claudeDisabledBy(r *reader, s section, server string) string {
	state, userSettings := r.claudeUserFiles()
	// A later file wins over an earlier one.
	settings := []string{
		userSettings,
		filepath.Join(s.workspace, ".claude", "settings.json"),
		filepath.Join(s.workspace, ".claude", "settings.local.json"),
	}
	project := pointer.Join("/projects", filepath.ToSlash(absolute(s.workspace)))
	if s.plugin != "" {
		name, _, _ := strings.Cut(s.plugin, "@")
		server = "plugin:" + name + ":" + server
	}
	toggled := r.firstListing([]string{state}, project+"/disabledMcpServers", server)
	switch {
	case s.plugin != "":
		return cmp.Or(toggled, r.pluginDisabledBy(settings, s.plugin))
	case filepath.Base(r.path) == ".mcp.json":
		return cmp.Or(toggled,
			r.firstListing(settings, "/disabledMcpjsonServers", server),
			r.firstListing([]string{state}, project+"/disabledMcpjsonServers", server))
	}
	return toggled
}

// claudeUserFiles returns the user's state and settings. They are those beside the
// imported file if that is one of the user's, so that no variable need be set.
func (r *reader) claudeUserFiles() (state, settings string) {
	dir := os.Getenv("CLAUDE_CONFIG_DIR")
	usual := filepath.Join(home(), ".claude")
	switch filepath.Base(r.path) {
	case ".claude.json":
		return r.path, filepath.Join(cmp.Or(dir, usual), "settings.json")
	case "installed_plugins.json":
		dir = filepath.Dir(filepath.Dir(absolute(r.path)))
	}
	if dir == "" || dir == usual {
		return usual + ".json", filepath.Join(usual, "settings.json")
	}
	return filepath.Join(dir, ".claude.json"), filepath.Join(dir, "settings.json")
}

// pluginDisabledBy goes by the last file that says anything about a plugin.
func (r *reader) pluginDisabledBy(settings []string, plugin string) string {
	at := pointer.Join("/enabledPlugins", plugin)
	for _, file := range slices.Backward(settings) {
		if r.settings(file).IsFalse(at) {
			return file
		}
		if r.settings(file).Get(at).Value != nil {
			break
		}
	}
	return ""
}
