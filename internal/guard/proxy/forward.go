package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// maxRounds bounds how often a modern server may ask for input during one request.
const maxRounds = 32

// forward sends the request to the server, and answers what a modern server asks back.
func (x *exchange) forward(ctx context.Context, header http.Header) (json.RawMessage, error) {
	c := x.server
	if c.isLost() {
		return nil, mcpclient.ErrNotAccepted
	}
	if x.lists.withMethod(x.method) == nil {
		c.used.Store(true)
	}
	x.attempts++

	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	watchdog := time.AfterFunc(x.config.Timeout, func() { x.watchForHang(ctx, c, giveUp) })
	defer watchdog.Stop()

	params := x.paramsForServer(c, x.params)
	for range maxRounds {
		raw, err := c.ForwardThen(ctx, x.method, params, header, x.leaveQueue)
		if errors.Is(err, mcpclient.ErrNotAccepted) {
			return nil, err
		}
		if refusal := x.blocked(); refusal != nil {
			return nil, blockedError{refusal: refusal}
		}
		if err != nil || !c.Modern() {
			return raw, err
		}
		result, malformed := parseResult(raw)
		if malformed != nil {
			return nil, malformed
		}
		if result["resultType"] != "input_required" {
			return raw, nil
		}
		params, err = x.nextRound(ctx, params, result)
		if err != nil {
			return nil, err
		}
	}
	return nil, errors.New("the server asks for input more often than the limit")
}

// nextRound puts the questions of an input_required result to the client, and
// returns the parameters with which the request goes out again.
func (x *exchange) nextRound(ctx context.Context, params, result map[string]any) (map[string]any, error) {
	x.begun = true
	answers := map[string]any{}
	for key, value := range object(result["inputRequests"]) {
		question := object(value)
		answer, err := x.askForServer(ctx, x, text(question["method"]), object(question["params"]))
		if err != nil {
			return nil, err
		}
		answers[key] = answer
	}
	// A person may have taken long to answer.
	if x.recheck != nil {
		refusal := x.recheck()
		if enforced := x.reportRefusal("request", x.method, refusal); enforced {
			return nil, stoppedError{refusal: refusal}
		}
	}

	next := with(params, "inputResponses", answers)
	delete(next, "requestState")
	if state := result["requestState"]; state != nil {
		next["requestState"] = state
	}
	return next, nil
}

// watchForHang tells a long call from a server that hangs, by a ping in each timeout period.
func (g *guard) watchForHang(ctx context.Context, c *connection, giveUp context.CancelCauseFunc) {
	for ctx.Err() == nil {
		period, cancel := context.WithTimeout(ctx, g.config.Timeout)
		_, err := c.Call(period, "ping", map[string]any{})
		if errors.Is(err, context.DeadlineExceeded) {
			giveUp(errServerHangs)
		}
		<-period.Done()
		cancel()
	}
}
