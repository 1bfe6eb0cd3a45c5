package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

// urfave/cli has no other way to change how flags are listed.
func init() { cli.FlagStringer = describeFlag }

// describeFlag puts the explanation under the flag, so that help fits 100 columns.
func describeFlag(f cli.Flag) string {
	usage := f.(cli.DocGenerationFlag).GetUsage()
	names := "--" + strings.Join(f.Names(), ", -")
	// A usage names the flag's value between backquotes.
	if parts := strings.Split(usage, "`"); len(parts) == 3 {
		names += " " + parts[1]
		usage = strings.Join(parts, "")
	}
	if text, ok := f.(*cli.StringFlag); ok && text.Value != "" {
		usage += fmt.Sprintf(" (default: %s)", text.Value)
	}
	return names + "\n " + strings.ReplaceAll(usage, "\n", "\n ")
}
