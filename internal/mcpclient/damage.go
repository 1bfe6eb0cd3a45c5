package mcpclient

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

// ErrMalformed means that the server answered, but not with sound JSON-RPC.
var ErrMalformed = errors.New("the reply is malformed")

// A damageError is one message that cannot be read. The link can go on with the next.
type damageError struct {
	cause error
	// id is that of the call which the message answers, where that can be made out.
	id jsonrpc.ID
	// isRequest is set for a request or a notification, which answers no call.
	isRequest bool
}

func (e damageError) Error() string { return e.cause.Error() }

func (e damageError) Unwrap() error { return e.cause }

// closingID finds an id that is the last member, where the TypeScript SDK puts it.
var closingID = lazy.Regexp(`"id"\s*:\s*(\d+)\s*\}$`)

// newDamageError reads as much of a damaged message as tells whom it concerns.
func newDamageError(message []byte, cause error) damageError {
	members := leadingMembers(message)
	if _, isRequest := members["method"]; isRequest {
		return damageError{cause: cause, isRequest: true}
	}
	digits := members["id"]
	const longestEnding = 64
	ending := message[max(0, len(message)-longestEnding):]
	if match := closingID().FindSubmatch(ending); match != nil && digits == "" {
		digits = string(match[1])
	}
	damage := damageError{cause: cause}
	if number, err := strconv.Atoi(digits); err == nil {
		damage.id, _ = jsonrpc.MakeID(float64(number)) // A number is always a valid id.
	}
	return damage
}

// leadingMembers returns the id and the method of a message, if they come before its damage.
func leadingMembers(message []byte) map[string]string {
	members := map[string]string{}
	lenient := jsontext.NewDecoder(bytes.NewBuffer(message),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	_, _ = lenient.ReadToken() // This is the opening brace.
	for {
		token, err := lenient.ReadToken()
		if err != nil || token.Kind() != '"' {
			return members
		}
		name := token.String()
		value, err := lenient.ReadValue()
		if err != nil {
			return members
		}
		if name == "id" || name == "method" {
			members[name] = string(value)
		}
	}
}

// checkResult refuses a result with a repeated key or broken Unicode, which go-sdk lets pass.
func checkResult(result []byte) error {
	if _, err := jsontext.NewDecoder(bytes.NewBuffer(result)).ReadValue(); err != nil {
		return fmt.Errorf("the result is refused: %w", err)
	}
	return nil
}

// malformed returns the error for the call that a damaged reply belongs to.
func (s *Session) malformed(cause error) error {
	return fmt.Errorf("%w: %s", ErrMalformed, s.secrets.quote(cause.Error()))
}

// handleDamage fails the one call that a damaged message answers.
func (s *Session) handleDamage(damage damageError) {
	err := s.malformed(damage)
	switch {
	case damage.isRequest:
		s.dialer.warn("a message was dropped: " + s.secrets.quote(damage.Error()))
	case damage.id.IsValid():
		s.finish(damage.id, nil, err)
	default:
		s.noteUnclaimed(err)
	}
}

// An unclaimed is a reply whose id is lost. It belongs to the call that is left
// when all the others that were awaited with it have been answered.
type unclaimed struct {
	candidates []*call
	// replies counts this reply, and any others of its kind that have come since.
	replies int
	err     error
}

func (s *Session) noteUnclaimed(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unclaimed = unclaimed{candidates: s.awaitedCalls(), replies: s.unclaimed.replies + 1, err: err}
	s.settleUnclaimed()
}

// settleUnclaimed fails the candidates once no more are left than replies. The caller holds mu.
func (s *Session) settleUnclaimed() {
	u := &s.unclaimed
	u.candidates = slices.DeleteFunc(u.candidates, (*call).finished)
	if len(u.candidates) > u.replies {
		return
	}
	for _, c := range u.candidates {
		s.settle(c, nil, u.err)
	}
	*u = unclaimed{}
}
