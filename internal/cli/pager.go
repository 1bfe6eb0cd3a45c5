package cli

import (
	"cmp"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/term"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// page writes a text to stdout, through the user's pager if it is longer than the screen.
func (in *invocation) page(text string) error {
	command := strings.Fields(cmp.Or(os.Getenv("PAGER"), "less"))
	if len(command) == 0 || in.fitsScreen(text) {
		return in.print(text)
	}
	pager := exec.Command(command[0], command[1:]...)
	// This has less show colours, and leave the text on the screen. The user's own setting comes later, and wins.
	pager.Env = append([]string{"LESS=FRX"}, mcpclient.Inherited(nil)...)
	pager.Stdin = strings.NewReader(text)
	pager.Stdout = in.stdout
	pager.Stderr = in.stderr
	// Nobody is to be asked about a text that they were not shown.
	if err := pager.Run(); err != nil {
		return in.print(text)
	}
	return nil
}

// fitsScreen is also true where stdout is not a screen, or has no known height.
func (in *invocation) fitsScreen(text string) bool {
	if !isScreen(in.stdout) {
		return true
	}
	_, height, err := term.GetSize(int(in.stdout.(*os.File).Fd()))
	return err != nil || height == 0 || strings.Count(text, "\n") < height
}
