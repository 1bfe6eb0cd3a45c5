package cli

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/keys"
)

func TestTrustADomain(t *testing.T) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)).Public().(ed25519.PublicKey)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "@revoked * v=MCPv1; k=ed25519; p=%s the bank\n", base64.StdEncoding.EncodeToString(key))
	}))
	defer server.Close()
	domain := server.Listener.Addr().String()
	dir := t.TempDir()
	t.Setenv("SSX_HOME", dir)
	ca := filepath.Join(dir, "ca.pem")
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	if err := os.WriteFile(ca, certificate, 0o600); err != nil {
		t.Fatal(err)
	}

	// The steps run in order, on one list.
	add := []string{"trust", "add", "--domain", domain, "--server", "acme-*"}
	for _, step := range []struct {
		args []string
		exit int
		says string
	}{
		{args: add, exit: 1, says: "certificate"},
		{args: []string{"trust", "list"}, says: "No key is trusted"},
		{args: append(add, "--ca", ca), says: keys.Fingerprint(key)},
		{args: append(add, "--ca", ca), says: keys.Fingerprint(key)},
		{args: []string{"trust", "list"}, says: "(" + domain + ") is trusted for acme-*\n"},
	} {
		var out bytes.Buffer
		exit := Run(step.args, strings.NewReader(""), &out, &out)
		if exit != step.exit || !strings.Contains(out.String(), step.says) {
			t.Errorf("%q: exit %d, %s", step.args, exit, &out)
		}
	}
}
