package launch

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestTLSPathsAreExpandedAndShown(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("CERTS", "certs")
	l := Launch{URL: "https://host", Workspace: dir, TLS: TLS{CA: "${CERTS}/ca.pem", Cert: "${NO_CERT:-}"}}

	expanded, err := l.Expanded()
	if want := (TLS{CA: filepath.Join(dir, "certs", "ca.pem")}); err != nil || expanded.TLS != want {
		t.Errorf("got %+v, %v", expanded.TLS, err)
	}
	if lines := l.Describe(false); !slices.Contains(lines, "with the TLS ca = ${CERTS}/ca.pem") {
		t.Errorf("it is shown as %q", lines)
	}
	l.TLS.Key = "${NO_KEY}"
	if _, err := l.Expanded(); err == nil {
		t.Error("an unset variable passes")
	}
}

func TestTLSPathsArePinned(t *testing.T) {
	plain := Launch{URL: "https://host"}
	pinned, _ := plain.Digest()
	for want, files := range map[string]TLS{
		"the private CA is new":         {CA: "ca.pem"},
		"the client certificate is new": {Cert: "me.pem", Key: "me.key"},
		"the TLS settings are new":      {CA: "ca.pem", Cert: "me.pem"},
	} {
		changed := plain
		changed.TLS = files
		if got := changed.Difference(pinned, nil); got != want {
			t.Errorf("%+v: got %q", files, got)
		}
	}
}
