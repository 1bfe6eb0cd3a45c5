package manifest_test

import (
	"fmt"
	"log"
	"time"

	"github.com/ssx-mcp/ssx/manifest"
)

func Example() {
	ping := manifest.Definition{"name": "ping", "inputSchema": map[string]any{"type": "object"}}
	surface := &manifest.Surface{Tools: []manifest.Definition{ping}}
	m, err := manifest.Build(surface, manifest.Release{ScannedAt: time.Unix(1700000000, 0)})
	if err != nil {
		log.Fatal(err)
	}
	file, _ := m.Encode()
	fmt.Printf("%s", file)
	// Output:
	// {
	//   "scanned_at": "2023-11-14T22:13:20Z",
	//   "schema": "ssx360.mcp-manifest.v1",
	//   "ssx": {
	//     "format": 1,
	//     "surface": {
	//       "tools": [
	//         {
	//           "inputSchema": {
	//             "type": "object"
	//           },
	//           "name": "ping"
	//         }
	//       ]
	//     }
	//   },
	//   "surface_hash": "sha256:baead4b0c1f8b714afd8f93c85acf809dbd92b7ac0ccbbd7508eef5bcea04700",
	//   "tools": [
	//     {
	//       "description": "",
	//       "input_schema_hash": "sha256:a2c799262a3ce3c19ef5cdd983bf3d12b43ab3c426227091b909dcb7054738c0",
	//       "name": "ping"
	//     }
	//   ]
	// }
}
