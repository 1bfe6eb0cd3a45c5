package oauth

import (
	"cmp"
	"reflect"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// wanted is what a server has asked for since the last sign-in. It is stored for the next,
// which calls no tool, and so would never see the challenge that only a call gets.
type wanted struct {
	Format      int    `json:"format"`
	MetadataURL string `json:"resource_metadata,omitempty"`
	// Scopes came with the latest 401.
	Scopes []string `json:"scopes,omitempty"`
	// MissingScopes came with each insufficient_scope.
	MissingScopes []string `json:"missing_scopes,omitempty"`
}

// loadWanted takes a file that cannot be read for none, since it only holds hints.
func (f files) loadWanted() wanted {
	w, _ := load[wanted](f.wanted)
	if w == nil {
		return wanted{Format: fileFormat}
	}
	return *w
}

// with returns what is wanted after one more challenge.
func (w wanted) with(challenge mcpclient.Challenge) wanted {
	w.MetadataURL = cmp.Or(challenge.MetadataURL, w.MetadataURL)
	if challenge.LacksScope {
		w.MissingScopes = union(w.MissingScopes, challenge.Scopes)
	} else if len(challenge.Scopes) > 0 {
		w.Scopes = union(challenge.Scopes)
	}
	return w
}

// remember stores a challenge, if it says anything new.
func (f files) remember(challenge mcpclient.Challenge) error {
	known := f.loadWanted()
	if reflect.DeepEqual(known.with(challenge), known) {
		return nil
	}
	unlock, err := f.lock()
	if err != nil {
		return err
	}
	defer unlock()
	return save(f.wanted, f.loadWanted().with(challenge))
}
