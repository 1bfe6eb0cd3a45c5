// Command ssx signs what an MCP server offers to an agent, and tells people
// when it changes.
package main

import (
	"os"

	"github.com/ssx-mcp/ssx/internal/cli"
)

func main() { os.Exit(cli.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
