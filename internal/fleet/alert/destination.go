package alert

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/fleet/channel"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
)

const (
	deliveryTimeout = 15 * time.Second
	// After maxFailures in a row a destination is skipped until the next round,
	// so that one that hangs cannot hold up a thousand servers.
	maxFailures = 3
)

var errSkipped = errors.New("the channel has failed too often in this round")

// A destination is one of a project's channels, for one round.
type destination struct {
	config.Channel
	project *config.Project
	// id names the channel in state files.
	id string

	// mu allows one delivery at a time.
	mu       sync.Mutex
	failures int
}

// destinationsOf returns a project's channels. One that is listed twice gets each alert once.
func destinationsOf(p *config.Project) []*destination {
	var destinations []*destination
	seen := map[string]bool{}
	for _, c := range p.Channels {
		id := channelID(c)
		if !seen[id] {
			seen[id] = true
			destinations = append(destinations, &destination{Channel: c, project: p, id: id})
		}
	}
	return destinations
}

// channelID holds only a digest of the target, which may be secret.
func channelID(c config.Channel) string {
	const digits = 16
	digest := canon.Digest([]byte(strings.Join(c.Target, "\x00")))
	return c.Kind + "-" + strings.TrimPrefix(digest, "sha256:")[:digits]
}

// name says which channel this is without showing its target.
func (d *destination) name() string {
	return fmt.Sprintf("the %s at %s", d.Kind, d.Place)
}

// deliver sends an alert, unless the destination has failed too often.
func (d *destination) deliver(ctx context.Context, alert channel.Alert, advice Advice) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.failures >= maxFailures {
		return errSkipped
	}
	if err := d.send(ctx, alert, advice); err != nil {
		d.failures++
		return fmt.Errorf("%s: %w", d.name(), err)
	}
	d.failures = 0
	return nil
}

// send expands the target only here, so that no secret in it is kept or shown.
func (d *destination) send(ctx context.Context, alert channel.Alert, advice Advice) error {
	kind, known := channel.Find(d.Kind)
	if !known {
		return errors.New("there is no such kind of channel")
	}
	target, err := d.project.Expand(d.Target)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, deliveryTimeout)
	defer cancel()
	return kind.Deliver(ctx, channel.Delivery{Alert: alert, Target: target, Dir: d.project.Dir, Recheck: advice.Recheck})
}

// Test sends a test alert to each channel, and tells result how that went.
func Test(ctx context.Context, p *config.Project, result func(channel string, err error)) {
	alert := channel.Alert{
		Event:    "test",
		Server:   "example",
		Time:     now(),
		State:    "test",
		Summary:  "does not exist: this only tests the channel",
		Findings: json.RawMessage("[]"),
	}
	for _, d := range destinationsOf(p) {
		result(d.name(), d.deliver(ctx, alert, Advice{}))
	}
}
