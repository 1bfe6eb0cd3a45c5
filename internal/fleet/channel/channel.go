// Package channel delivers alerts. Each way of doing so is a row of [Kinds].
package channel

import (
	"context"
	"time"
)

// A Kind is one way to deliver an alert.
type Kind struct {
	// Name is the kind's key in the alerts of a project's file.
	Name string
	// TakesCommand is set if the key's value is a command line and not a URL.
	TakesCommand bool
	// MaxSize is how many bytes an alert may take, or 0 if the kind has no limit.
	MaxSize int
	// Pause is how long the receiver is left alone after each message.
	Pause time.Duration
	// Deliver returns nil only if the alert arrived. Its error shows nothing
	// of the target that could be secret.
	Deliver func(ctx context.Context, d Delivery) error
}

// Kinds are all the ways to deliver an alert.
var Kinds = []Kind{
	{Name: "webhook", MaxSize: maxBody, Deliver: postWebhook},
	{Name: "slack", MaxSize: maxBody, Pause: time.Second, Deliver: postSlack},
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
