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
	if parts := strings.Split(usage, "`"); len(parts) == 3 {
		names, usage = names+" "+parts[1], strings.Join(parts, "")
	}
	if text, ok := f.(*cli.StringFlag); ok && text.Value != "" {
		usage += fmt.Sprintf(" (default: %s)", text.Value)
	}
	return names + strings.ReplaceAll("\n"+usage, "\n", "\n ")
}
