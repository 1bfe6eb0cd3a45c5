package keys

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
)

var (
	private = ed25519.NewKeyFromSeed(make([]byte, 32))
	public  = private.Public().(ed25519.PublicKey)
	foreign = must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	b64     = base64.StdEncoding.EncodeToString
	fill    = strings.NewReplacer(
		"KEY", Format(public), "RAW", b64(public),
		"ECDSA", strings.TrimSpace(string(ssh.MarshalAuthorizedKey(must(ssh.NewPublicKey(&foreign.PublicKey))))),
		"PEM", armour("PUBLIC KEY", must(x509.MarshalPKIXPublicKey(public))),
	).Replace
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func armour(kind string, data []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}))
}

func TestTrustLists(t *testing.T) {
	now := time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct{ list, server, want string }{
		{"KEY", "", ""},
		{"RAW", "notes", ""},
		{"PEM", "notes", ""},
		{`{"trusted_public_keys": ["RAW"]}`, "notes", ""},
		{"\ufeff# keys\r\n\r\n\tKEY it's \"mine\r\n", "notes", ""},
		{"ECDSA\n* cert-authority ECDSA\n* KEY", "notes", ""},
		{"other,n?t* KEY", "notes", ""},
		{`"My Server,x" KEY`, "My Server", ""},
		{"@acme/* KEY", "@acme/a/b", ""},
		{"ssh-* KEY", "ssh-tools", ""},
		{"billing KEY\nnotes KEY", "notes", ""},
		{`* Namespaces="git,ss*",valid-after=20260101,valid-before="202606011201Z" KEY`, "notes", ""},
		{"v=MCPv1; k=ed25519; p=RAW", "notes", ""},
		{"v=MCPv1;k=ed25519;p=RAW; acme", "notes", ""},
		{`"v=MCPv1; k=ed25519; p=RAW"`, "notes", ""},
		{"KEY from v=MCPv1", "notes", ""},
		{"billing v=MCPv1; k=ed25519; p=RAW", "notes", "only for billing"},
		{"KEY\n@revoked v=MCPv1; k=ed25519; p=RAW", "notes", "revoked"},
		{"", "notes", "not in the trust list"},
		{"# KEY", "notes", "not in the trust list"},
		{"billing KEY", "notes", "only for billing"},
		{"*,!notes KEY", "notes", "only for"},
		{"**,?* KEY", "", "names no server"},
		{`* namespaces="git" KEY`, "notes", "namespaces"},
		{`* valid-before="202606011159Z" KEY`, "notes", "expired"},
		{`* valid-after="20260602Z" KEY`, "notes", "not trusted until"},
		{`* valid-after="202606011159UTC",valid-before=20260601120100utc KEY`, "notes", ""},
		{`* valid-before="202606011159UTC" KEY`, "notes", "expired"},
		{"* cert-authority KEY", "notes", "not in the trust list"},
		{`* namespaces="ssx",CERT-AUTHORITY KEY`, "notes", "not in the trust list"},
		{`* namespaces="ssx,cert-authority" KEY`, "notes", ""},
		{"* cert-authority KEY\nnotes KEY", "notes", ""},
		{"KEY\n@revoked * cert-authority KEY", "notes", "revoked"},
		{"KEY\n@revoked KEY", "notes", "revoked"},
		{"@revoked other valid-before=\"20200101\" KEY\nKEY", "notes", "revoked"},
		{"KEY\r@revoked RAW", "notes", "revoked"},
		{"KEY\n\ufeff@revoked KEY", "notes", "revoked"},
	} {
		list, err := ParseTrust([]byte(fill(c.list)))
		if err != nil {
			t.Errorf("%q: %v", c.list, err)
			continue
		}
		err = list.Check(public, c.server, now)
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%q for %q: got %v, want %q", c.list, c.server, err, c.want)
		}
	}
}

func TestBadTrustLists(t *testing.T) {
	for list, want := range map[string]string{
		"KEY\n#@\x00r\x00e\x00":                               "line 2: it holds a NUL",
		"KEY\nnonsense":                                       "line 2",
		"@revoked ssh-ed25519 AAAAC3Nz":                       "whole key",
		"@revoked":                                            "line 1",
		"@revoke KEY":                                         "only marker",
		"* no-touch-required KEY":                             "unknown option",
		"cert-authority KEY":                                  "must follow",
		"Cert-Authority,no-pty KEY":                           "must follow",
		"@cert-authority * KEY":                               "only marker",
		`* valid-before="20200101UTCZ" KEY`:                   "YYYYMMDD",
		`valid-before="20200101" KEY`:                         "must follow",
		`* valid-before="2020" KEY`:                           "YYYYMMDD",
		`* namespaces="" KEY`:                                 "empty",
		`"" KEY`:                                              "empty",
		"KEY comment@revoked KEY":                             "two keys",
		"v=MCPv1; k=ecdsap384; p=RAW":                         "only k=ed25519",
		"v=MCPv1; k=ed25519; p=AAAA":                          "not a whole Ed25519 key",
		"v=MCPv2; k=ed25519; p=RAW":                           "of the form",
		"v=MCPv1; k=ed25519; p=RAW v=MCPv1; k=ed25519; p=RAW": "two keys",
		"KEY mine@revoked v=MCPv1; k=ed25519; p=RAW":          "two keys",
		`* valid-before=20200101,valid-before=29990101 KEY`:   "twice",
		`{"trusted_public_keys": ["AAAA"]}`:                   "/trusted_public_keys/0",
		`{"signature": {"public_key": "RAW"}}`:                "not a trust list",
		"PEM@revoked KEY":                                     "nothing else",
	} {
		if _, err := ParseTrust([]byte(fill(list))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", list, err, want)
		}
	}
}

func TestAuthoritiesGetOneWarning(t *testing.T) {
	for list, want := range map[string]string{
		"KEY":                       "[]",
		"KEY\n* cert-authority KEY": "[line 2 is skipped",
		"* cert-authority ECDSA\n\n* cert-authority,namespaces=\"git\" KEY": "[line 1 and 1 more are skipped",
	} {
		var warnings []string
		_, err := ParseTrustWithWarnings([]byte(fill(list)), func(message string) { warnings = append(warnings, message) })
		if err != nil || len(warnings) > 1 || !strings.HasPrefix(fmt.Sprint(warnings), want) {
			t.Errorf("%q: got %q, %v", list, warnings, err)
		}
	}
}

func TestUTCIsNotLocalTime(t *testing.T) {
	for _, suffix := range []string{"Z", "z", "UTC", "utc"} {
		if got, err := parseTime("valid-after", "20260101"+suffix); err != nil || got.Location() != time.UTC {
			t.Errorf("%s: got %v, %v", suffix, got, err)
		}
	}
}

func FuzzParseTrust(f *testing.F) {
	for _, seed := range []string{
		"KEY c", `"a b,!c" namespaces="ssx",valid-after=20200101 KEY`,
		"a v=MCPv1; k=ed25519; p=RAW b", "@revoked * KEY", "PEM", "\n\n0\x00 KEY", "\n\ufeff\ufeff* KEY",
	} {
		f.Add(fill(seed), "a b")
	}
	f.Fuzz(func(t *testing.T, text, server string) {
		list, _ := ParseTrust([]byte(text))
		for _, e := range list {
			e.Comment = ""
			again, err := ParseTrust([]byte(e.String()))
			now := time.Unix(1800000000, 0)
			if err != nil || (again.Check(e.Key, server, now) == nil) != (TrustList{e}.Check(e.Key, server, now) == nil) {
				t.Fatalf("%q reads back as %v, %v", e, again, err)
			}
		}
	})
}

var openSSH = string(pem.EncodeToMemory(must(ssh.MarshalPrivateKey(private, ""))))

func TestPrivateKeys(t *testing.T) {
	locked := string(pem.EncodeToMemory(must(ssh.MarshalPrivateKeyWithPassphrase(private, "", []byte("sesame")))))
	device := `{"private_key": "` + b64(private.Seed()) + `", "public_key": "%s"}`
	for name, c := range map[string]struct{ text, passphrase, want string }{
		"OpenSSH":          {text: openSSH},
		"saved on Windows": {text: "\ufeff" + strings.ReplaceAll(openSSH, "\n", "\r\n")},
		"pasted into YAML": {text: strings.ReplaceAll(openSSH, "\n", "\n    ")},
		"on one line":      {text: strings.ReplaceAll(openSSH, "\n", `\n`)},
		"PKCS#8":           {text: armour("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(private)))},
		"device.json":      {text: fmt.Sprintf(device, b64(public))},
		"locked":           {text: locked, passphrase: "sesame"},
		"wrong passphrase": {locked, "barley", "wrong passphrase"},
		"mismatched":       {text: fmt.Sprintf(device, b64(make([]byte, 32))), want: "does not belong"},
		"ECDSA":            {text: armour("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(foreign))), want: "not an Ed25519"},
		"cut short":        {text: openSSH[:100], want: "not a private key"},
	} {
		key, err := ParsePrivate([]byte(c.text), func() ([]byte, error) { return []byte(c.passphrase), nil })
		if c.want == "" && !private.Equal(key) || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
	if _, err := ParseTrust([]byte(openSSH)); err == nil || strings.Contains(err.Error(), openSSH[40:60]) {
		t.Errorf("a private key as a trust list: %v", err)
	}
}

func FuzzParsePrivate(f *testing.F) {
	f.Add([]byte(openSSH))
	f.Add([]byte(`{"private_key": "` + b64(private.Seed()) + `"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		key, err := ParsePrivate(data, nil)
		if err == nil && !ed25519.Verify(key.Public().(ed25519.PublicKey), nil, ed25519.Sign(key, nil)) {
			t.Fatal("the key's halves do not match")
		}
	})
}

func TestAgent(t *testing.T) {
	socket := filepath.Join(t.TempDir(), "agent")
	listener := must(net.Listen("unix", socket))
	defer listener.Close()
	keyring := agent.NewKeyring()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = agent.ServeAgent(keyring, conn)
		}
	}()
	if _, err := Agent(socket, public); err == nil || !strings.Contains(err.Error(), "ssh-add") {
		t.Errorf("without the key: %v", err)
	}
	if err := keyring.Add(agent.AddedKey{PrivateKey: private}); err != nil {
		t.Fatal(err)
	}
	signer := must(Agent(socket, public))
	signature := must(signer.Sign(nil, []byte("hello"), crypto.Hash(0)))
	if !ed25519.Verify(public, []byte("hello"), signature) {
		t.Error("the signature does not verify")
	}
	_, err := signer.Sign(nil, make([]byte, 256<<10), crypto.Hash(0))
	if err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("a large message: %v", err)
	}
}
