package clients

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

var geminiSystemFiles = []string{
	"$GEMINI_CLI_SYSTEM_SETTINGS_PATH", "$GEMINI_CLI_SYSTEM_DEFAULTS_PATH",
	"/etc/gemini-cli/settings.json", "/etc/gemini-cli/system-defaults.json",
	"/Library/Application Support/GeminiCli/settings.json",
	"/Library/Application Support/GeminiCli/system-defaults.json",
	"$ProgramData/gemini-cli/settings.json", "$ProgramData/gemini-cli/system-defaults.json",
}

// geminiExtension reads an extension's manifest, or the record of a link to its folder.
func geminiExtension(r *reader, s section) []section {
	if filepath.Base(r.path) != "gemini-extension.json" {
		if s.doc.Text("/type") != "link" {
			return nil // The manifest is beside this record.
		}
		var ok bool
		s, ok = r.follow(filepath.Join(s.doc.Text("/source"), "gemini-extension.json"), s)
		if !ok {
			return nil
		}
	}
	s.plugin = s.doc.Text("/name")
	s.defined = map[string]string{
		"extensionPath": s.pathValue(filepath.Dir(s.file.File)),
		"workspacePath": "${workspaceFolder}",
	}
	return []section{s.part("/mcpServers")}
}

// geminiDisabledBy knows the lists in the settings, and the toggles of servers and extensions.
func geminiDisabledBy(r *reader, s section, server string) string {
	userDir := filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home()), ".gemini")
	settings := []string{
		r.path,
		filepath.Join(s.workspace, ".gemini", "settings.json"),
		filepath.Join(userDir, "settings.json"),
	}
	for _, glob := range geminiSystemFiles {
		settings = append(settings, filesMatching(r.projectDir, glob)...)
	}
	if file := r.firstListing(settings, "/mcp/excluded", server); file != "" {
		return file
	}
	for _, file := range settings {
		allowed := r.settings(file).Texts("/mcp/allowed")
		isServer := func(name string) bool { return strings.EqualFold(name, server) }
		if len(allowed) > 0 && !slices.ContainsFunc(allowed, isServer) {
			return file
		}
	}

	toggles := filepath.Join(userDir, "mcp-server-enablement.json")
	id := strings.ToLower(strings.TrimSpace(server))
	if r.settings(toggles).IsFalse(pointer.Join("", id) + "/enabled") {
		return toggles
	}
	toggles = filepath.Join(userDir, "extensions", "extension-enablement.json")
	rules := r.settings(toggles).Texts(pointer.Join("", s.plugin) + "/overrides")
	if disablesIn(rules, s.workspace) {
		return toggles
	}
	return ""
}

// disablesIn goes by the last rule that fits a folder. A rule is a folder with a slash
// at each end. After it, * takes in those below. Before it, ! disables.
func disablesIn(rules []string, folder string) bool {
	folder = "/" + strings.Trim(filepath.ToSlash(absolute(folder)), "/") + "/"
	for _, rule := range slices.Backward(rules) {
		rule, disables := strings.CutPrefix(rule, "!")
		rule, takesBelow := strings.CutSuffix(rule, "*")
		if rule == folder || (takesBelow && strings.HasPrefix(folder, rule)) {
			return disables
		}
	}
	return false
}
