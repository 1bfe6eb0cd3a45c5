package mcpclient

import "net/http"

// sendWithToken adds the OAuth token, and asks for a better one if that is refused.
// An Authorization header that the user gave wins.
func (t *httpTransport) sendWithToken(request *http.Request) (*http.Response, error) {
	getToken := t.dialer.server.Token
	if getToken == nil || t.header.Get("Authorization") != "" {
		return t.send(request)
	}
	token, err := getToken(request.Context(), nil)
	if err != nil {
		return nil, t.tokenError(err)
	}
	// A new token may turn out too narrow, so a 401 and a 403 each get one more try.
	retried := map[int]bool{}
	for {
		t.setToken(request, token)
		response, err := t.send(request)
		if err != nil || !wantsAnotherToken(response) || retried[response.StatusCode] {
			return response, err
		}
		retried[response.StatusCode] = true

		newToken, err := getToken(request.Context(), response)
		if err == nil && (newToken == "" || newToken == token) {
			return response, nil // There is nothing better to try, so the refusal stands.
		}
		_ = response.Body.Close()
		if err != nil {
			return nil, t.tokenError(err)
		}
		token = newToken
		request, err = rewind(request)
		if err != nil {
			return nil, err
		}
	}
}

// setToken also makes the token a secret, before the server has a chance to repeat it.
func (t *httpTransport) setToken(request *http.Request, token string) {
	if token != "" {
		t.dialer.secrets.addToken(token)
		request.Header.Set("Authorization", "Bearer "+token)
	}
}

// tokenError gives a failure to get a token a message that quotes no secret.
func (t *httpTransport) tokenError(cause error) error {
	return tokenError{message: t.dialer.secrets.quote(cause.Error()), cause: cause}
}

// rewind returns a copy of a request that has been sent, with a body that can be read again.
func rewind(request *http.Request) (*http.Request, error) {
	again := request.Clone(request.Context())
	if request.GetBody == nil {
		return again, nil
	}
	body, err := request.GetBody()
	if err != nil {
		return nil, err
	}
	again.Body = body
	return again, nil
}
