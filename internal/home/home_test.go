package home

import (
	"crypto/ed25519"
	"sync"
	"testing"

	"github.com/ssx-mcp/ssx/keys"
)

func TestRunsAtOnceLoseNothing(t *testing.T) {
	h := Home(t.TempDir())
	t.Setenv("SSX_HOME", string(h))
	var all sync.WaitGroup
	for range 10 {
		all.Go(func() { _, _ = h.CreateDefaultKey("") })
		all.Go(func() {
			key, _, _ := ed25519.GenerateKey(nil)
			if _, err := AddTrust(h.TrustFile(), keys.TrustList{{Key: key, Revoked: true}}); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if list, err := Trust(Quiet); err != nil || len(list) != 11 {
		t.Errorf("want one default key and ten revocations: %v, %v", list, err)
	}
}
