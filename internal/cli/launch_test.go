package cli

import (
	"strings"
	"testing"
)

func TestALaunchIsShownWithoutItsSecrets(t *testing.T) {
	for command, want := range map[string]string{
		"npx|-y|server|/my files":                        `npx -y server "/my files"`,
		"x|--api-key|hunter2|--token=hunter2|--key|${K}": "x --api-key … --token=… --key ${K}",
		"x|Authorization: Bearer hunter2":                `x "Authorization: …"`,
		"x|https://me:hunter2@host/hunter2?k=hunter2":    "x https://host/…",
		"uvx|git+https://me:hunter2@host/repo":           "uvx git+https://host/repo",
		"sh|-c|TOKEN=a; curl b":                          `sh -c "TOKEN=a; curl b"`,
	} {
		if got := shownCommand(strings.Split(command, "|")); got != want {
			t.Errorf("%s is shown as %s", command, got)
		}
	}
}
