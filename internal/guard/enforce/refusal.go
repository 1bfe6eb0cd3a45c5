package enforce

import "fmt"

// A Refusal says why something must not pass.
type Refusal struct {
	// Reason completes "because". A model reads it, so it quotes no unsigned text.
	Reason string
	// Detail may quote a call's arguments, so it must never be logged.
	Detail string
	// NeedsReview is set if the server differs from its manifest in a way that a
	// person can look at and sign.
	NeedsReview bool
	// InArguments is set if the caller can mend the call.
	InArguments bool
	// Absent is set for a signed definition that the server does not list.
	Absent bool
	// ListErr is set if a list could not be fetched. It may quote the server, so no model must read it.
	ListErr error
}

func refusef(format string, args ...any) *Refusal {
	return &Refusal{Reason: fmt.Sprintf(format, args...)}
}

func notSigned() *Refusal {
	return &Refusal{Reason: "it is not in the signed manifest", NeedsReview: true}
}
