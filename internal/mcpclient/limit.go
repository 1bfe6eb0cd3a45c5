package mcpclient

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/ssx-mcp/ssx/canon"
)

// listLimit returns the most bytes that the server's lists may take.
func (c Client) listLimit() int {
	if c.ListLimit == nil {
		return canon.MaxSize
	}
	limit := c.ListLimit()
	if limit <= 0 {
		return canon.MaxSize
	}
	return min(limit, canon.MaxSize)
}

// readLimit returns the most bytes that are read from the server. A scanner only
// lists, so all that it reads counts as lists. Any other client also gets the
// results of calls, and has the general limit for each message.
func (c Client) readLimit() int {
	if c.isScanner() {
		return c.listLimit()
	}
	return canon.MaxSize
}

// A listTooLarge fails a listing, and leaves its connection open.
type listTooLarge struct{ limit int }

func (e listTooLarge) Error() string {
	return "the list is larger than the limit of " + formatSize(e.limit)
}

// envelopeRoom is what a message may take beside the list that it holds.
const envelopeRoom = 64 << 10

// checkUnfinishedMessage returns a [listTooLarge] if a message of that size can only be a list past its limit.
// Its id may come last, so that is known only while no other answer is awaited.
func (d *dialer) checkUnfinishedMessage(size int) error {
	if size <= envelopeRoom {
		return nil
	}
	limit := d.client.listLimit()
	session := d.session.Load()
	if size <= limit+envelopeRoom || session == nil || !session.awaitsOnlyLists() {
		return nil
	}
	return listTooLarge{limit: limit}
}

// awaitsOnlyLists reports whether a list is awaited, and nothing else that has a large answer.
func (s *Session) awaitsOnlyLists() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	awaitsList := false
	for _, c := range s.pending {
		if c.isList() {
			awaitsList = true
		} else if c.method != "ping" && c.method != listenMethod {
			return false
		}
	}
	return awaitsList
}

// failLists ends every listing that is awaited, since any of them may have been the large one.
func (s *Session) failLists(err error) {
	s.mu.Lock()
	calls := slices.Collect(maps.Values(s.pending))
	s.mu.Unlock()
	for _, c := range calls {
		if c.isList() {
			s.finish(c.id, nil, err)
		}
	}
}

func (c *call) isList() bool {
	return slices.ContainsFunc(Lists, func(l List) bool { return l.Method == c.method })
}

// A meter counts the bytes that a server sends, and stops at the client's limit.
type meter struct {
	io.ReadCloser
	dialer *dialer
}

func (m meter) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p)
	received := m.dialer.received.Add(int64(n))
	limit := m.dialer.client.readLimit()
	if received <= int64(limit) {
		return n, err
	}
	// Returning the error is not enough, since go-sdk takes it for the end of a stream.
	err = fmt.Errorf("its replies are larger than the limit of %s", formatSize(limit))
	m.dialer.abort(err)
	return 0, err
}

// formatSize never rounds, so a message states the limit exactly.
func formatSize(bytes int) string {
	const mebibyte = 1 << 20
	if bytes%mebibyte == 0 {
		return fmt.Sprintf("%d MiB", bytes/mebibyte)
	}
	return fmt.Sprintf("%d bytes", bytes)
}
