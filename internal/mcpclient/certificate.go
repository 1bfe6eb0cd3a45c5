package mcpclient

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
)

// A failure of TLS that a file can mend wraps one of these.
var (
	// ErrUnknownCA means that no CA that ssx trusts has signed the server's certificate.
	ErrUnknownCA = errors.New("if a private CA signed it, give that CA's certificate")
	// ErrNeedsCertificate means that the server asks for a client certificate, and got none that it accepts.
	ErrNeedsCertificate = errors.New("the server asks for a client certificate")
)

func isCertificateError(err error) bool {
	return errors.Is(err, ErrUnknownCA) || errors.Is(err, ErrNeedsCertificate)
}

// A certificateRequest records that a server asked for a client certificate. Nothing else
// shows that for sure: in TLS 1.3 the refusal comes late, and may look like any broken connection.
type certificateRequest struct {
	answered   atomic.Bool
	unanswered atomic.Bool
}

// certificateRequestKey is the key of a *certificateRequest in the context of an HTTP request.
type certificateRequestKey struct{}

// offerCertificate answers a server that asks for a client certificate. An empty one stands for none.
func offerCertificate(certificate tls.Certificate) func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
	isEmpty := len(certificate.Certificate) == 0
	return func(info *tls.CertificateRequestInfo) (*tls.Certificate, error) {
		if asked, ok := info.Context().Value(certificateRequestKey{}).(*certificateRequest); ok {
			asked.answered.Store(!isEmpty)
			asked.unanswered.Store(isEmpty)
		}
		return &certificate, nil
	}
}

// wentWithoutCertificate reports whether the server asked in vain for a client certificate for a request.
func wentWithoutCertificate(request *http.Request) bool {
	asked, ok := request.Context().Value(certificateRequestKey{}).(*certificateRequest)
	return ok && asked.unanswered.Load()
}

// A tlsTransport adds the cause and the next step to a failure of TLS.
type tlsTransport struct {
	base *http.Transport
}

func (t tlsTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != "https" {
		return t.base.RoundTrip(request)
	}
	asked := &certificateRequest{}
	ctx := context.WithValue(request.Context(), certificateRequestKey{}, asked)
	response, err := t.base.RoundTrip(request.WithContext(ctx))
	if err != nil && ctx.Err() == nil {
		return nil, explainTLS(err, asked)
	}
	return response, err
}

// CloseIdleConnections is what an http.Client calls to close its own.
func (t tlsTransport) CloseIdleConnections() {
	t.base.CloseIdleConnections()
}

// explainTLS does not wrap an alert, which would pass for a network's fault and be tried again.
func explainTLS(err error, asked *certificateRequest) error {
	_, wrongName := errors.AsType[x509.HostnameError](err)
	_, invalid := errors.AsType[x509.CertificateInvalidError](err)
	_, unverified := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	socket, _ := errors.AsType[*net.OpError](err)
	isAlert := socket != nil && socket.Op == "remote error"
	switch {
	case wrongName:
		return fmt.Errorf("%w; use a host name that the certificate covers", err)
	case invalid:
		return fmt.Errorf("%w; check this machine's clock, or have the certificate renewed", err)
	case unverified:
		return fmt.Errorf("%w; %w", err, ErrUnknownCA)
	case notTLS:
		return fmt.Errorf("%w; this port does not speak TLS, so check the URL", err)
	case isAlert && asked.answered.Load():
		return fmt.Errorf("%s; %w, and does not accept the one given", socket.Err.Error(), ErrNeedsCertificate)
	case isAlert && asked.unanswered.Load():
		return fmt.Errorf("%s; %w", socket.Err.Error(), ErrNeedsCertificate)
	case asked.unanswered.Load():
		return fmt.Errorf("%w; %w", err, ErrNeedsCertificate)
	}
	return err
}
