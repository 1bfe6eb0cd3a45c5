package verify_test

import (
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/verify"
)

func Example() {
	file, _ := os.ReadFile("../testdata/frozen/v1/manifest.json")
	publicKey, _ := os.ReadFile("../testdata/frozen/v1/key.pub")
	trust, err := keys.ParseTrust(publicKey)
	if err != nil {
		log.Fatal(err)
	}
	m, err := verify.Manifest(file, trust, verify.Expect{ServerName: "notes"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Surface().Tools[0].Name())

	_, err = verify.Manifest(file, nil, verify.Expect{})
	if failure, ok := errors.AsType[*verify.Error](err); ok {
		fmt.Println(failure.Rule)
	}
	// Output:
	// add_note
	// signer-untrusted
}
