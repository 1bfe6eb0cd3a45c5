// Package channel delivers alerts. Each way of doing so is a row of [Kinds].
package channel

import (
	"context"
	"encoding/json"
	"time"
)

// A Kind is one way to deliver an alert.
type Kind struct {
	// Name is the kind's key in the alerts of a project's file.
	Name string
	// TakesCommand is set if the key's value is a command line and not a URL.
	TakesCommand bool
	// Deliver returns nil only if the alert arrived. Its error shows nothing
	// of the target that could be secret.
	Deliver func(ctx context.Context, d Delivery) error
}

// Kinds are all the ways to deliver an alert.
var Kinds = []Kind{
	{Name: "webhook", Deliver: postWebhook},
	{Name: "slack", Deliver: postSlack},
	{Name: "command", TakesCommand: true, Deliver: runCommand},
}

// Find returns the kind that has a name.
func Find(name string) (Kind, bool) {
	for _, kind := range Kinds {
		if kind.Name == name {
			return kind, true
		}
	}
	return Kind{}, false
}

// A Delivery is an alert and where it goes.
type Delivery struct {
	Alert Alert
	// Target is one URL, or the words of a command line. Its variables are expanded.
	Target []string
	// Dir is the folder that a command runs in.
	Dir string
	// Recheck is the command that prints a whole report, for a channel that
	// has room for only a part. It may be empty.
	Recheck string
}

// An Alert says that a server's state changed. Receivers parse its JSON and
// state files hold it, so its members must stay as they are.
type Alert struct {
	Event  string    `json:"event"`
	Server string    `json:"server"`
	Time   time.Time `json:"time"`
	// State is the same whenever the same things are wrong, so that a receiver can drop repeats.
	State    string          `json:"state"`
	Summary  string          `json:"summary"`
	Next     string          `json:"next,omitempty"`
	Text     string          `json:"text,omitempty"`
	Findings json.RawMessage `json:"findings"`
}
