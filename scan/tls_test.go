package scan

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/internal/testkit/mock"
)

// scanned is the outcome for a server that follows the script oneTool.
const scanned = "[a] 2025-11-25"

func TestPrivateCA(t *testing.T) {
	good := fixture.NewCertificate(t, time.Hour)
	expired := fixture.NewCertificate(t, -time.Hour)
	handler := mock.New(oneTool).Streamable()
	url := good.Serve(t, &tls.Config{}, handler)
	for name, c := range map[string]struct {
		url  string
		tls  TLS
		want string
	}{
		"given":             {url, TLS{CA: good.File}, scanned},
		"legacy SSE":        {good.Serve(t, &tls.Config{}, mock.New(oneTool).SSE("")), TLS{CA: good.File}, scanned},
		"not given":         {url, TLS{}, mcpclient.ErrUnknownCA.Error()},
		"another CA":        {url, TLS{CA: expired.File}, mcpclient.ErrUnknownCA.Error()},
		"another host":      {strings.Replace(url, "127.0.0.1", "localhost", 1), TLS{CA: good.File}, "use a host name that the certificate covers"},
		"expired":           {expired.Serve(t, &tls.Config{}, handler), TLS{CA: expired.File}, "have the certificate renewed"},
		"no TLS":            {strings.Replace(serve(t, handler).URL, "http:", "https:", 1), TLS{}, "this port does not speak TLS"},
		"missing file":      {url, TLS{CA: good.File + ".gone"}, "cert.pem.gone"},
		"a key for a CA":    {url, TLS{CA: good.KeyFile}, "key.pem holds no certificate"},
		"only a key":        {url, TLS{Key: good.KeyFile}, "but not the certificate"},
		"only a cert":       {url, TLS{Cert: good.File}, "give a certificate and its unencrypted key"},
		"another one's key": {url, TLS{Cert: good.File, Key: expired.KeyFile}, "does not match"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := outcome(live(t, Server{URL: c.url, TLS: c.tls})); !strings.Contains(got, c.want) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestClientCertificate(t *testing.T) {
	server := fixture.NewCertificate(t, time.Hour)
	client := fixture.NewCertificate(t, time.Hour)
	stranger := fixture.NewCertificate(t, time.Hour)
	joined := write(t, "both.pem", string(fixture.Read(t, client.KeyFile))+string(fixture.Read(t, client.File)))
	for _, version := range []uint16{tls.VersionTLS12, tls.VersionTLS13} {
		config := &tls.Config{MaxVersion: version, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: client.Pool()}
		url := server.Serve(t, config, mock.New(oneTool).Streamable())
		for name, c := range map[string]struct {
			cert, key string
			want      error
		}{
			"two files":    {client.File, client.KeyFile, nil},
			"one file":     {joined, "", nil},
			"none":         {"", "", mcpclient.ErrNeedsCertificate},
			"a stranger's": {stranger.File, stranger.KeyFile, mcpclient.ErrNeedsCertificate},
		} {
			t.Run(tls.VersionName(version)+"/"+name, func(t *testing.T) {
				_, err := live(t, Server{URL: url, TLS: TLS{CA: server.File, Cert: c.cert, Key: c.key}})
				if !errors.Is(err, c.want) {
					t.Errorf("got %v, want %v", err, c.want)
				}
			})
		}
	}
}

// Such a proxy completes the handshake, and refuses with a page.
func TestAProxyThatWantsAClientCertificate(t *testing.T) {
	certificate := fixture.NewCertificate(t, time.Hour)
	refuse := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(http.StatusBadRequest)
	})
	for asks, want := range map[tls.ClientAuthType]bool{tls.RequestClientCert: true, tls.NoClientCert: false} {
		url := certificate.Serve(t, &tls.Config{ClientAuth: asks}, refuse)
		_, err := live(t, Server{URL: url, TLS: TLS{CA: certificate.File}})
		if !strings.Contains(fmt.Sprint(err), "HTTP 400") || errors.Is(err, mcpclient.ErrNeedsCertificate) != want {
			t.Errorf("with %v: %v", asks, err)
		}
	}
}
