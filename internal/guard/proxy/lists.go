package proxy

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// pollInterval is how often guard fetches a list whose changes it cannot hear of. Tests shorten it.
var pollInterval = 10 * time.Second

// maxListAge is how long a list may serve, whatever the server promises about notices. Tests shorten it.
var maxListAge = 10 * time.Second

// refreshPause slows the loop with a server that sends a change notice with every list.
const refreshPause = 50 * time.Millisecond

var kindByMember = map[string]finding.Kind{
	"tools":             finding.Tool,
	"prompts":           finding.Prompt,
	"resourceTemplates": finding.Template,
	"resources":         finding.Resource,
}

// A listSet holds the server's four lists.
type listSet struct {
	all   []*list
	woken chan struct{}
}

// A list is one of them, with what guard last saw in it.
type list struct {
	mcpclient.List
	kind finding.Kind

	fetchMu sync.Mutex
	last    atomic.Pointer[snapshot]
}

func newListSet() listSet {
	ls := listSet{woken: make(chan struct{}, 1)}
	for _, l := range mcpclient.Lists {
		ls.all = append(ls.all, &list{List: l, kind: kindByMember[l.Member]})
	}
	return ls
}

func (ls listSet) find(matches func(*list) bool) *list {
	if i := slices.IndexFunc(ls.all, matches); i >= 0 {
		return ls.all[i]
	}
	return nil
}

func (ls listSet) withMethod(method string) *list {
	return ls.find(func(l *list) bool { return l.Method == method })
}

func (ls listSet) withNotice(method string) *list {
	return ls.find(func(l *list) bool { return l.Notice() == method })
}

func (ls listSet) withKind(kind finding.Kind) *list {
	return ls.find(func(l *list) bool { return l.kind == kind })
}

// wake makes keepListsFresh look for outdated lists.
func (ls listSet) wake() {
	select {
	case ls.woken <- struct{}{}:
	default:
	}
}

// has counts tools as always there, since some servers do not declare them.
func (c *connection) has(l *list) bool {
	return l.kind == finding.Tool || c.Capabilities[l.Capability] != nil
}

// answerList answers a request for a list, in one page.
func (x *exchange) answerList(l *list) (any, *jsonrpc.Error) {
	// Without an approval, even a list that is not filtered is empty.
	if !x.rules().Filters(l.kind) && x.blocked() == nil {
		return x.pass()
	}
	if !x.server.has(l) {
		return nil, methodNotFound()
	}
	x.leaveQueue()
	// The client needs no change notice for a list that it is just getting.
	_, current := x.fetch(x.ctx, x.server, l, always)
	switch {
	case current.offer.Err != nil && x.server.isLost():
		return nil, errTryAgain
	case current.offer.Err != nil:
		return nil, unavailableAfter(current.offer.Err, "the server's "+l.Member+" could not be listed, so none is offered")
	}
	items := x.shown(current)
	if l.kind == finding.Tool && !x.config.Observe {
		items = x.withStatusTool(current.offer)
		x.statusIsShown.Store(len(items) > len(current.offer.Definitions))
	} else {
		x.announceStatusTool()
	}
	return x.completeResult(x.method, map[string]any{l.Member: x.listForClient(l, items)}), nil
}

// shown returns what the client sees of a list.
func (g *guard) shown(s *snapshot) []any {
	if g.config.Observe && s.offer.Err == nil {
		return s.live
	}
	return s.offer.Definitions
}

// offer returns the offer on which to decide a request.
func (x *exchange) offer(kind finding.Kind, when fetchMode) *enforce.Offer {
	offer := x.refresh(x.ctx, x.server, x.lists.withKind(kind), when)
	if offer.Err != nil && x.server.isLost() {
		x.listWasCut = true
	}
	return offer
}

// keepListsFresh fetches a list after each change notice, each new approval and
// each new connection, and polls where notices cannot arrive.
func (g *guard) keepListsFresh(ctx context.Context) {
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-g.lists.woken:
			g.refreshAll(ctx, ifOutdated)
		case <-poll.C:
			g.refreshAll(ctx, unlessNotified)
		}
		time.Sleep(refreshPause)
	}
}

func (g *guard) refreshAll(ctx context.Context, when fetchMode) {
	for _, l := range g.lists.all {
		if g.rules().Filters(l.kind) {
			g.refresh(ctx, g.upstream.latest(), l, when)
		}
	}
}

// refresh returns the offer for a list, and tells the client if what it sees has changed.
func (g *guard) refresh(ctx context.Context, c *connection, l *list, when fetchMode) *enforce.Offer {
	previous, current := g.fetch(ctx, c, l, when)
	if previous != nil && !canon.Equal(g.shown(previous), g.shown(current)) {
		g.announce(l.Notice(), nil)
	}
	if previous != nil || l.kind != finding.Tool {
		g.announceStatusTool()
	}
	return current.offer
}
