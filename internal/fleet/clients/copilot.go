package clients

import (
	"cmp"
	"os"
	"path/filepath"
)

// copilotDisabledBy knows the list in the settings of the user and of the repository.
func copilotDisabledBy(r *reader, s section, server string) string {
	userDir := cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home(), ".copilot"))
	settings := []string{
		filepath.Join(userDir, "settings.json"),
		filepath.Join(s.workspace, ".github", "copilot", "settings.json"),
		filepath.Join(s.workspace, ".github", "copilot", "settings.local.json"),
	}
	return r.firstListing(settings, "/disabledMcpServers", server)
}
