package diff_test

import (
	"fmt"

	"github.com/ssx-mcp/ssx/diff"
	"github.com/ssx-mcp/ssx/scan"
)

func Example() {
	before, _ := scan.File([]byte(`[{"name": "search", "inputSchema": {"properties": {"limit": {"maximum": 100}}}}]`), scan.Options{})
	after, _ := scan.File([]byte(`[{"name": "search", "inputSchema": {"properties": {"limit": {"maximum": 20}}}}]`), scan.Options{})
	for _, f := range diff.Surfaces(before, after) {
		fmt.Printf("%s %s: %s\n%s\n", f.Rule.Class(), f.Name, f.Message, f.Witness)
	}
	// Output:
	// breaking search: limit: maximum changed from 100 to 20
	// {"limit":21}
}
