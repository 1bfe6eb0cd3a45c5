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

// These limits keep a channel from holding up a run. What is past them waits for the next one.
const (
	deliveryTimeout = 15 * time.Second
	// A destination is left after maxFailures in a row. Refusals do not count, as each may be of one alert only.
	maxFailures = 3
	// A busy receiver is offered one alert maxAttempts times, and is waited for maxWait in all.
	maxAttempts = 5
	maxWait     = 30 * time.Second
	// maxWork is how long a run spends on one destination.
	maxWork = 5 * time.Minute
)

var errSkipped = errors.New("the channel is left until the next run")

// A destination is one of a project's channels, for as long as a ledger is open.
type destination struct {
	config.Channel
	kind    channel.Kind
	project *config.Project
	advice  Advice
	// id names the channel in state files.
	id string

	// Only the delivery whose turn it is uses the fields below.
	pause    pause
	failures int
	worked   time.Duration
	// isLeft is set once the destination is sent nothing more.
	isLeft bool
}

// destinationsOf returns a project's channels. One that is listed twice gets each alert once.
func destinationsOf(p *config.Project, advice Advice) []*destination {
	var destinations []*destination
	seen := map[string]bool{}
	for _, c := range p.Channels {
		id := channelID(c)
		if seen[id] {
			continue
		}
		seen[id] = true
		kind, _ := channel.Find(c.Kind) // A project has channels of the known kinds only.
		destinations = append(destinations, &destination{Channel: c, kind: kind, project: p, advice: advice, id: id})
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

// deliver sends an alert, unless the destination has reached one of its limits.
func (d *destination) deliver(ctx context.Context, alert channel.Alert) error {
	if d.isLeft {
		return errSkipped
	}
	start := time.Now()
	// An earlier release may have saved an alert that is too large.
	err := d.sendWhenWelcome(ctx, alert.Within(d.kind.MaxSize))
	d.worked += time.Since(start)

	if err == nil || channel.IsRefusal(err) {
		d.failures = 0
	} else {
		d.failures++
	}
	if d.failures >= maxFailures {
		d.isLeft = true
	}
	if err != nil {
		return fmt.Errorf("%s: %w", d.name(), err)
	}
	return nil
}

// sendWhenWelcome keeps to the channel's pace, and tries again where the receiver asks for that.
func (d *destination) sendWhenWelcome(ctx context.Context, alert channel.Alert) error {
	if d.worked > maxWork {
		d.isLeft = true
		return fmt.Errorf("the run has spent its limit of %v on that channel", maxWork)
	}
	var waited time.Duration
	var busy error
	for range maxAttempts {
		waited += max(time.Until(d.pause.end), 0)
		// The channel's own pace is not the receiver's wish, so it comes on top.
		if waited > maxWait+d.kind.Pause {
			break
		}
		if err := d.pause.wait(ctx); err != nil {
			return err
		}
		err := d.send(ctx, alert)
		asked := channel.RetryAfter(err)
		d.pause.start(max(asked, d.kind.Pause))
		if asked == 0 || channel.IsRefusal(err) {
			return err
		}
		busy = err
	}
	d.isLeft = true
	end := d.pause.end.UTC().Format(time.RFC3339)
	if busy == nil {
		return fmt.Errorf("it has asked for a pause until %s", end)
	}
	return fmt.Errorf("%w, and asks for a pause until %s", busy, end)
}

// send expands the target only here, so that no secret in it is kept or shown.
func (d *destination) send(ctx context.Context, alert channel.Alert) error {
	target, err := d.project.Expand(d.Target)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, deliveryTimeout)
	defer cancel()
	delivery := channel.Delivery{Alert: alert, Target: target, Dir: d.project.Dir, Recheck: d.advice.Recheck}
	err = d.kind.Deliver(ctx, delivery)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("it did not take the alert within %v", deliveryTimeout)
	}
	return err
}

// Test sends a test alert to all channels at once, and tells result how each one went, in their order.
func Test(ctx context.Context, p *config.Project, result func(channel string, err error)) {
	alert := channel.Alert{
		Event:    "test",
		Server:   "example",
		Time:     now(),
		State:    "test",
		Summary:  "does not exist: this only tests the channel",
		Findings: json.RawMessage("[]"),
	}
	destinations := destinationsOf(p, Advice{})
	errs := make([]error, len(destinations))
	var deliveries sync.WaitGroup
	for i, d := range destinations {
		deliveries.Go(func() { errs[i] = d.deliver(ctx, alert) })
	}
	deliveries.Wait()
	for i, d := range destinations {
		result(d.name(), errs[i])
	}
}
