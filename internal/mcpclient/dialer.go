package mcpclient

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// A link is a connection by stdio or by HTTP.
type link interface {
	Read(context.Context) (jsonrpc.Message, error)
	Write(context.Context, jsonrpc.Message) error
	// starting reports whether the server has yet to read its first request.
	starting() bool
	// setVersion tells the transport which protocol was agreed.
	setVersion(version string)
	// hearsAll reports whether the server can speak unasked.
	hearsAll() bool
	// close ends the link, and returns details to append to an error's message.
	close() string
}

// A dialer connects to one server. That may take several attempts, and the
// dialer holds what they share.
type dialer struct {
	server  Server
	client  Client
	secrets *secrets
	abort   context.CancelCauseFunc // ends every attempt

	session   atomic.Pointer[Session] // the latest one
	received  atomic.Int64            // the bytes that count towards the limit
	strayLine atomic.Pointer[string]  // the first line of stdout that was not a message
}

// open finds a transport and a protocol that the server speaks. It returns the
// last session that it tried even with an error, and the caller must close that.
func (d *dialer) open(ctx context.Context) (*Session, error) {
	if d.client.Handshake != 0 {
		timer := time.AfterFunc(d.client.Handshake, func() { d.abort(context.DeadlineExceeded) })
		defer timer.Stop()
	}
	dial, dialLegacy := d.dialStreamable, d.dialSSE
	if d.server.isCommand() {
		dial = d.dialStdio
	} else if !d.client.isScanner() {
		dial, dialLegacy = d.dialLastingStreamable, d.dialLastingSSE
	}
	handshake := (*Session).discoverFirst
	if slices.Contains(legacyVersions, d.client.Version) {
		handshake = (*Session).initializeFirst
	}
	session, err := d.connect(ctx, dial, handshake)

	// An older server may exit or hang on server/discover, so it gets a fresh start.
	if isLost(err) && session != nil && ctx.Err() == nil {
		session.close()
		session, err = d.connect(ctx, dial, (*Session).initializeFirst)
	}
	if !suggestsLegacySSE(err) {
		return session, err
	}

	session.close()
	session, legacyErr := d.connect(ctx, dialLegacy, (*Session).initializeFirst)
	if session == nil && !deniesAccess(legacyErr) {
		return nil, err // It is no legacy server either, so the first error says more.
	}
	return session, legacyErr
}

// connect makes one attempt. The session is nil only if there is no link.
func (d *dialer) connect(
	ctx context.Context,
	dial func(context.Context) (link, error),
	handshake func(*Session) error,
) (*Session, error) {
	l, err := dial(ctx)
	if err != nil {
		return nil, err
	}
	session := newSession(ctx, l, d)
	err = handshake(session)
	session.lasting.Store(err == nil && !d.client.isScanner())
	return session, err
}

// noteStrayOutput keeps the first stray line, so that there is one warning however many follow.
func (d *dialer) noteStrayOutput(line []byte) {
	if d.strayLine.Load() == nil {
		quoted := d.secrets.quote(string(line))
		d.strayLine.Store(&quoted)
	}
}

// warnOfStrayOutput gives one warning for all attempts together.
func (d *dialer) warnOfStrayOutput() {
	line := d.strayLine.Load()
	if line != nil {
		d.warn("skipped output that is not MCP, starting with: " + *line)
	}
}

func (d *dialer) warn(message string) {
	if d.client.Warn != nil {
		d.client.Warn(d.server.Name() + ": " + message)
	}
}
