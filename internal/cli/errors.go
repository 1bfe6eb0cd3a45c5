package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/internal/attest"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/fleet/pin"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/signer"
	"github.com/ssx-mcp/ssx/verify"
)

// A status is how ssx exits. As an error, it ends a command that has already said why.
type status int

const (
	exitClean    status = 0
	exitCouldNot status = 1
	exitFindings status = 2
)

func (s status) Error() string { return fmt.Sprint("exit status ", int(s)) }

var errInterrupted = errors.New("interrupted")

// explain tells the user of an error, if there is one, and returns the status for it.
func (in *invocation) explain(err error) status {
	if err == nil {
		return exitClean
	}
	if said, ok := errors.AsType[status](err); ok {
		return said
	}
	in.say("ssx: %v", withAdvice(err))
	_, untrusted := errors.AsType[*verify.Error](err)
	_, refused := errors.AsType[review.Refusal](err)
	if untrusted || refused {
		return exitFindings
	}
	return exitCouldNot
}

// An adviceRow names the flags that help with an error. The packages below know no flags.
type adviceRow struct {
	cause error
	text  string
}

var advice = []adviceRow{
	{config.ErrNoProject, "--config names another file"},
	{attest.ErrNoArtifact, "ssx scan --artifact FILE"},
	{context.DeadlineExceeded, "--timeout"},
	{review.ErrFlaggedText, "run ssx pin in a terminal without --yes, " +
		"or give --ignore 'TOOL:text-hidden' or 'TOOL:text-suspect'; instructions may stand for TOOL"},
	{review.ErrUnvouched, "run ssx pin in a terminal without --yes"},
	{review.ErrWeakerPolicy, "run ssx pin in a terminal without --yes"},
	{review.ErrAnotherForm, "run ssx pin in a terminal without --yes"},
	{review.ErrOnlySighted, "run ssx pin in a terminal, or give --yes --pending"},
	{review.ErrOlder, "--allow-older"},
	{pin.ErrKeyNotTrusted, "trust that key, or give another with --key"},
	{pin.ErrNobodyToAsk, "agree with --yes"},
	{signer.ErrNoKeyInCI, "or name its file with --key"},
}

// An advised is an error that has its advice.
type advised struct {
	error
	advice string
}

func (a advised) Error() string { return a.error.Error() + " (" + a.advice + ")" }
func (a advised) Unwrap() error { return a.error }

// withAdvice adds its advice to an error that a flag can help with.
func withAdvice(err error) error {
	if _, hasOne := errors.AsType[advised](err); hasOne {
		return err
	}
	for _, row := range slices.Concat(advice, connectionAdvice) {
		if errors.Is(err, row.cause) {
			return advised{error: err, advice: row.text}
		}
	}
	return err
}
