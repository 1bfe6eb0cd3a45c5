package channel

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestOnlySuccessIsADelivery(t *testing.T) {
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/secret/moved":
			http.Redirect(w, r, "/secret/fine", http.StatusFound)
		case "/secret/broken":
			w.WriteHeader(http.StatusInternalServerError)
		case "/secret/dropped":
			panic(http.ErrAbortHandler)
		}
	}))
	defer receiver.Close()

	for _, kind := range Kinds {
		if kind.TakesCommand {
			continue
		}
		for path, arrives := range map[string]bool{"fine": true, "moved": false, "broken": false, "dropped": false} {
			delivery := Delivery{
				Alert:  Alert{Findings: json.RawMessage("[]")},
				Target: []string{receiver.URL + "/secret/" + path},
			}
			err := kind.Deliver(t.Context(), delivery)
			if (err == nil) != arrives || err != nil && strings.Contains(err.Error(), "secret") {
				t.Errorf("%s to %s: %v", kind.Name, path, err)
			}
		}
	}
}

func TestFind(t *testing.T) {
	if kind, ok := Find("command"); !ok || !kind.TakesCommand {
		t.Error("command is not found")
	}
	if _, ok := Find("pigeon"); ok {
		t.Error("pigeon is found")
	}
}
