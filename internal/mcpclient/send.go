package mcpclient

import "net/http"

// send makes one exchange with the server, with its cookies.
func (t *httpTransport) send(request *http.Request) (*http.Response, error) {
	cookies := &t.dialer.secrets.cookies
	cookies.addTo(request, t.header)
	response, err := tlsTransport{base: t.base}.RoundTrip(request)
	inHandshake := t.version.Load() == nil
	if inHandshake && isCertificateError(err) {
		// As with a token, no other way to greet the server would help.
		return nil, t.tokenError(err)
	}
	if err != nil {
		return nil, err
	}
	if wentWithoutCertificate(response.Request) {
		t.dialer.secrets.lacksCertificate.Store(true)
	}
	cookies.keep(response)
	if err := mendRedirect(response); err != nil {
		_ = response.Body.Close()
		return nil, err
	}
	return response, nil
}
