package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"
)

// maxRounds bounds how often a modern server may ask for input during one request.
const maxRounds = 32

// forward sends the request to the server, and answers what a modern server asks back.
func (x *exchange) forward(ctx context.Context, header http.Header) (json.RawMessage, error) {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	watchdog := time.AfterFunc(x.config.Timeout, func() { x.watchForHang(ctx, giveUp) })
	defer watchdog.Stop()

	params := x.paramsForServer(x.params)
	for range maxRounds {
		raw, err := x.upstream.Forward(ctx, x.method, params, header)
		if refusal := x.blocked(); refusal != nil {
			return nil, blockedError{refusal: refusal}
		}
		if err != nil || !x.upstream.Modern() {
			return raw, err
		}
		result, malformed := parseResult(raw)
		if malformed != nil {
			return nil, malformed
		}
		if result["resultType"] != "input_required" {
			return raw, nil
		}
		params, err = x.paramsWithAnswers(ctx, params, result)
		if err != nil {
			return nil, err
		}
	}
	return nil, errors.New("the server asks for input more often than the limit")
}

// paramsWithAnswers puts the questions of an input_required result to the
// client, and returns the parameters for the next round.
func (x *exchange) paramsWithAnswers(ctx context.Context, params, result map[string]any) (map[string]any, error) {
	answers := map[string]any{}
	for key, value := range object(result["inputRequests"]) {
		question := object(value)
		answer, err := x.askForServer(ctx, x, text(question["method"]), object(question["params"]))
		if err != nil {
			return nil, err
		}
		answers[key] = answer
	}
	next := with(params, "inputResponses", answers)
	delete(next, "requestState")
	if state := result["requestState"]; state != nil {
		next["requestState"] = state
	}
	return next, nil
}

// watchForHang tells a long call from a server that hangs, by a ping in each timeout period.
func (x *exchange) watchForHang(ctx context.Context, giveUp context.CancelCauseFunc) {
	for ctx.Err() == nil {
		period, cancel := context.WithTimeout(ctx, x.config.Timeout)
		_, err := x.upstream.Call(period, "ping", map[string]any{})
		if errors.Is(err, context.DeadlineExceeded) {
			giveUp(errServerHangs)
		}
		<-period.Done()
		cancel()
	}
}
