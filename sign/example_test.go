package sign_test

import (
	"crypto/ed25519"
	"fmt"
	"log"
	"time"

	"github.com/ssx-mcp/ssx/keys"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/sign"
)

func Example() {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)) // a real one comes from keys.ParsePrivate
	surface := &manifest.Surface{Tools: []manifest.Definition{{"name": "ping"}}}
	m, err := manifest.Build(surface, manifest.Release{ScannedAt: time.Now()})
	if err != nil {
		log.Fatal(err)
	}
	signed, err := sign.Manifest(m, key, time.Now())
	if err != nil {
		log.Fatal(err)
	}
	message, _ := signed.SignedBytes()
	signature := signed.Signature()
	fmt.Println(keys.Format(signature.Key), ed25519.Verify(signature.Key, message, signature.Value))
	// Output: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDtqJ7zOtqQtYqOo0CpvDXNlMhV3HeJDpjrASKGLWdop true
}

func ExampleAdd() {
	surface := &manifest.Surface{Tools: []manifest.Definition{{"name": "ping"}}}
	m, err := manifest.Build(surface, manifest.Release{ScannedAt: time.Now()})
	if err != nil {
		log.Fatal(err)
	}
	_, first, _ := ed25519.GenerateKey(nil)
	_, second, _ := ed25519.GenerateKey(nil)
	for _, key := range []ed25519.PrivateKey{first, second, first} {
		m, err = sign.Add(m, key, time.Now())
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(len(m.Signatures()))
	}
	// Output:
	// 1
	// 2
	// 2
}
