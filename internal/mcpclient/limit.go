package mcpclient

import (
	"fmt"
	"io"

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
