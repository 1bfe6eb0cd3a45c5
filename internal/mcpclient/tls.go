package mcpclient

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"os"
)

// TLS names the PEM files of a private CA and of a client certificate. It is the same type as scan.TLS.
type TLS = struct {
	CA   string
	Cert string
	Key  string
}

// tlsConfig reads the files.
func tlsConfig(files TLS) (*tls.Config, error) {
	roots, err := readRoots(files.CA)
	if err != nil {
		return nil, err
	}
	certificate, err := readCertificate(files.Cert, files.Key)
	if err != nil {
		return nil, err
	}
	return &tls.Config{RootCAs: roots, GetClientCertificate: offerCertificate(certificate)}, nil
}

// readRoots adds a private CA to the system's, since a private server may have a public issuer.
func readRoots(path string) (*x509.CertPool, error) {
	if path == "" {
		return nil, nil // That stands for the system's alone.
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("the CA's certificate: %w", err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	found := roots.AppendCertsFromPEM(data)
	if !found {
		return nil, fmt.Errorf("%s holds no certificate; give the CA's certificate in PEM form", path)
	}
	return roots, nil
}

// readCertificate looks for the key in the certificate's file, unless it has one of its own.
func readCertificate(certFile, keyFile string) (tls.Certificate, error) {
	if certFile == "" && keyFile == "" {
		return tls.Certificate{}, nil
	}
	if certFile == "" {
		return tls.Certificate{}, errors.New("the key of a client certificate is given, but not the certificate")
	}
	place := certFile + " and " + keyFile
	if keyFile == "" {
		keyFile = certFile
		place = certFile
	}
	certificate, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return tls.Certificate{}, fmt.Errorf(
			"the client certificate in %s: %w; give a certificate and its unencrypted key, in PEM form", place, err)
	}
	return certificate, nil
}

// HTTPClient returns a client for requests that are not MCP. It has no timeout and no cookies.
// Its errors wrap [ErrUnknownCA] and [ErrNeedsCertificate].
func HTTPClient(files TLS) (*http.Client, error) {
	config, err := tlsConfig(files)
	if err != nil {
		return nil, err
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = config
	return &http.Client{Transport: tlsTransport{base: transport}}, nil
}
