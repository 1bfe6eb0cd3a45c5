package proxy

import (
	"context"
	"math"
	"time"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// A subscription that ends is opened again after a pause, which doubles each time that it ends soon.
const (
	shortestListenPause = 250 * time.Millisecond
	longestListenPause  = 30 * time.Second
)

// listenForLists asks a modern server for its change notices.
func (c *connection) listenForLists() {
	filter := map[string]any{}
	for _, member := range filterByNotice {
		filter[member] = true
	}
	c.keepListening(c.ctx, c.listenParams(filter), func() { c.listFilter.Store(nil) })
}

// noteAcknowledgement keeps the filter of that subscription. The server may have agreed to less, or to nothing.
func (c *connection) noteAcknowledgement(filter map[string]any) {
	for _, member := range filterByNotice {
		if filter[member] == true {
			c.listFilter.Store(&filter)
		}
	}
}

// notifiesOfChanges reports whether the server promises change notices, and the connection can carry them.
func (c *connection) notifiesOfChanges(l *list) bool {
	if object(c.Capabilities[l.Capability])["listChanged"] != true {
		return false
	}
	if !c.Modern() {
		return c.HearsAll()
	}
	filter := c.listFilter.Load()
	return filter != nil && (*filter)[filterByNotice[l.Notice()]] == true
}

// listenForResource passes a legacy client's subscription to a modern server.
func (c *connection) listenForResource(uri string) {
	ctx, isNew := c.subscriptions.start(c.ctx, uri, math.MaxInt)
	if !isNew {
		return
	}
	go func() {
		c.keepListening(ctx, c.listenParams(map[string]any{"resourceSubscriptions": []string{uri}}), func() {})
		if ctx.Err() == nil {
			// The server has refused it, so the client may try again.
			c.subscriptions.cancel(uri)
		}
	}()
}

func (c *connection) listenParams(filter map[string]any) map[string]any {
	return map[string]any{"notifications": filter, "_meta": c.RequestMeta()}
}

// keepListening holds a subscription open until ctx ends, the connection is lost or the server refuses.
func (c *connection) keepListening(ctx context.Context, params map[string]any, afterBreak func()) {
	pause := shortestListenPause
	for ctx.Err() == nil && !c.isLost() {
		opened := time.Now()
		_, err := c.Forward(ctx, "subscriptions/listen", params, nil)
		afterBreak()
		_, transient := mcpclient.Transient(err)
		if mcpclient.Sent(err) != nil && !transient {
			return
		}
		if time.Since(opened) >= steadyTime {
			pause = shortestListenPause
		}
		sleep(ctx, pause)
		pause = min(2*pause, longestListenPause)
	}
}
