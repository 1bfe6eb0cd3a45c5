package channel

import (
	"context"
	"os/exec"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// runCommand gives the alert to a command on its standard input. It drops the
// command's output, which could hold secrets.
func runCommand(ctx context.Context, d Delivery) error {
	cmd := exec.CommandContext(ctx, d.Target[0], d.Target[1:]...)
	cmd.Dir = d.Dir
	cmd.Env = mcpclient.Inherited(nil)
	cmd.Stdin = strings.NewReader(safetext.Document(d.Alert))
	// A child of the command could hold the pipe open for ever.
	cmd.WaitDelay = time.Second
	return cmd.Run()
}
