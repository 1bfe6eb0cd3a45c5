package mcpclient

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"strings"
	"testing"
)

func TestNoAdviceSendsACredentialInClear(t *testing.T) {
	for address, isSafe := range map[string]bool{
		"https://mcp.example/mcp":      true,
		"http://127.0.0.1:8080/mcp":    true,
		"http://[::1]/mcp":             true,
		"http://LOCALHOST/mcp":         true,
		"http://mcp.example/mcp":       false,
		"http://localhost.example/mcp": false,
	} {
		u, _ := url.Parse(address)
		if got := errOtherOrigin(u).Error(); strings.Contains(got, "give that URL") != isSafe {
			t.Errorf("a redirect to %s: %s", address, got)
		}
		for _, challenge := range []string{"", `Bearer resource_metadata="/metadata"`} {
			response := &http.Response{
				StatusCode: http.StatusUnauthorized,
				Header:     http.Header{"Www-Authenticate": {challenge}},
				Body:       http.NoBody,
				Request:    httptest.NewRequest(http.MethodPost, address, nil),
			}
			if got := readRefusal(response, &secrets{}).Error(); strings.Contains(got, "ssx login") != isSafe {
				t.Errorf("a 401 from %s: %s", address, got)
			}
		}
	}
}

func TestReadChallenge(t *testing.T) {
	for text, want := range map[string]Challenge{
		``:       {},
		`Bearer`: {},
		`Bearer resource_metadata="https://a.example/m?x=1,2"`:    {MetadataURL: "https://a.example/m?x=1,2"},
		`Bearer Resource_Metadata=https://a.example/m, scope=a`:   {MetadataURL: "https://a.example/m", Scopes: []string{"a"}},
		`Bearer error="insufficient_scope" scope="a  b"`:          {Scopes: []string{"a", "b"}, LacksScope: true},
		`Basic realm="x", Bearer error="invalid_token"`:           {},
		`Bearer error_description="no \" scope=admin", scope="a"`: {Scopes: []string{"a"}},
	} {
		if got := ReadChallenge(http.Header{"Www-Authenticate": {text}}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}

// FuzzReadChallenge checks that no description can pass for another parameter.
func FuzzReadChallenge(f *testing.F) {
	f.Add(`", scope="admin`)
	f.Add(`error=insufficient_scope \`)
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	f.Fuzz(func(t *testing.T, description string) {
		text := `Bearer error_description="` + escape.Replace(description) + `", scope="a"`
		got := ReadChallenge(http.Header{"Www-Authenticate": {text}})
		if !reflect.DeepEqual(got, Challenge{Scopes: []string{"a"}}) {
			t.Errorf("%s gives %+v", text, got)
		}
	})
}
