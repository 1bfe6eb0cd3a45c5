package protect

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/ssx-mcp/ssx/internal/fleet/clients"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/home"
)

// trustWarning notices a trust list that only a variable leads to. It returns "" if there is none.
func trustWarning(project *config.Project) string {
	variable, source := trustByVariable(project)
	if variable == "" {
		return ""
	}
	return fmt.Sprintf("%s is set here, and a client that lacks it starts a guard that does not find your trust list; "+
		"put trust: %q in %s", variable, source, project.File)
}

func trustByVariable(project *config.Project) (variable, source string) {
	if source := os.Getenv("SSX_TRUST"); source != "" {
		isSame := func(own string) bool { return own == source || isSameFile(own, source) }
		if slices.ContainsFunc(project.Trust, isSame) {
			return "", ""
		}
		if _, err := os.Stat(source); err == nil {
			source = realPath(source)
		}
		return "SSX_TRUST", source
	}
	own, err := home.Find()
	if err != nil || len(project.Trust) > 0 {
		return "", ""
	}
	if os.Getenv("SSX_HOME") != "" {
		return "SSX_HOME", realPath(own.TrustFile())
	}
	// Some systems do not use that variable, and it may only name the usual folder.
	userHome, _ := os.UserHomeDir()
	configDir := filepath.Dir(string(own))
	if configDir == filepath.Clean(os.Getenv("XDG_CONFIG_HOME")) && configDir != filepath.Join(userHome, ".config") {
		return "XDG_CONFIG_HOME", own.TrustFile()
	}
	return "", ""
}

// folderNote warns that a server which followed its client from folder to folder will stay in the pinned one.
// Guard cannot follow, since the folder may choose the code that runs, as it does for npx or a relative script.
func folderNote(entry clients.Entry) string {
	userHome, _ := os.UserHomeDir()
	dir, err := entry.Launch.WorkingDir()
	isEverywhere := entry.Everywhere || isSameFile(dir, userHome)
	if err != nil || !isEverywhere || entry.Launch.Dir != "" {
		return ""
	}
	return fmt.Sprintf("It will run in %s, wherever its client is. For another folder, give it a cwd and pin it again.", dir)
}
