// Command manual prints the man page for a version of ssx.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/ssx-mcp/ssx/internal/cli"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./tools/manual VERSION")
	}
	if _, err := fmt.Print(cli.Manual(os.Args[1])); err != nil {
		log.Fatal(err)
	}
}
