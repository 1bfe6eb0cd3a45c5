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

func ExampleSigners() {
	file, _ := os.ReadFile("../testdata/frozen/cosigned/manifest.json")
	list, _ := os.ReadFile("../testdata/frozen/cosigned/trusted")
	trust, err := keys.ParseTrust(list)
	if err != nil {
		log.Fatal(err)
	}
	m, signers, err := verify.Signers(file, trust, verify.Expect{Threshold: 2})
	if err != nil {
		log.Fatal(err)
	}
	for _, signer := range signers {
		fmt.Println(m.Surface().Server.Name, "is signed by", signer.Comment, signer.Trusted)
	}
	// Output:
	// notes is signed by release key true
	// notes is signed by security review true
}
