package keys_test

import (
	"fmt"
	"log"
	"time"

	"github.com/ssx-mcp/ssx/keys"
)

func Example() {
	const line = "acme-* ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDtqJ7zOtqQtYqOo0CpvDXNlMhV3HeJDpjrASKGLWdop"
	list, err := keys.ParseTrust([]byte(line))
	if err != nil {
		log.Fatal(err)
	}
	key := list[0].Key
	fmt.Println(list.Check(key, "acme-notes", time.Now()))
	fmt.Println("the key", list.Check(key, "billing", time.Now()))
	// Output:
	// <nil>
	// the key is trusted only for acme-*, not for "billing"
}
