package canon_test

import (
	"fmt"
	"log"

	"github.com/ssx-mcp/ssx/canon"
)

func Example() {
	v, err := canon.Parse([]byte(`{"name": "café", "limit": 1.0e2}`))
	if err != nil {
		log.Fatal(err)
	}
	jcs, _ := canon.JCS(v)
	scroll, _ := canon.Scroll(v)
	fmt.Printf("%s\n%s\n", jcs, scroll)

	_, err = canon.Parse([]byte(`{"a": 1, "a": 2}`))
	fmt.Println(err)
	// Output:
	// {"limit":100,"name":"café"}
	// {"limit":100.0,"name":"caf\u00e9"}
	// line 1, column 10 (/a): repeated key "a"
}
