package proxy

import (
	"context"
	"maps"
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
	// subscribed is set while a modern server sends its change notices.
	subscribed *atomic.Bool
}

// A list is one of them, with what guard last saw in it.
type list struct {
	mcpclient.List
	kind finding.Kind

	fetchMu sync.Mutex
	last    atomic.Pointer[snapshot]
}

// A snapshot is the result of fetching a list once.
type snapshot struct {
	live  []any
	offer *enforce.Offer
	// notices counts the server's change notices up to then.
	notices int
}

// wasComparedUnder is false for a missing snapshot, and for one whose listing failed.
func (s *snapshot) wasComparedUnder(rules *enforce.Rules) bool {
	return s != nil && s.offer.Err == nil && s.offer.Rules == rules
}

func newListSet() listSet {
	ls := listSet{woken: make(chan struct{}, 1), subscribed: new(atomic.Bool)}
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

// serverHas counts tools as always there, since some servers do not declare them.
func (g *guard) serverHas(l *list) bool {
	return l.kind == finding.Tool || g.upstream.Capabilities[l.Capability] != nil
}

// answerList answers a request for a list, in one page.
func (x *exchange) answerList(l *list) (any, *jsonrpc.Error) {
	// Without an approval, even a list that is not filtered is empty.
	if !x.rules().Filters(l.kind) && x.blocked() == nil {
		return x.pass()
	}
	if !x.serverHas(l) {
		return nil, methodNotFound()
	}
	// The client needs no change notice for a list that it is just getting.
	_, current := x.fetch(x.ctx, l, always)
	if current.offer.Err != nil {
		return nil, unavailable("the server's " + l.Member + " could not be listed, so none is offered")
	}
	return x.completeResult(x.method, map[string]any{l.Member: x.shown(current)}), nil
}

// shown returns what the client sees of a list.
func (g *guard) shown(s *snapshot) []any {
	if g.config.Observe && s.offer.Err == nil {
		return s.live
	}
	return s.offer.Definitions
}

// currentOffer returns an offer that neither a change notice nor a new approval has outdated.
func (x *exchange) currentOffer(kind finding.Kind) *enforce.Offer {
	return x.refresh(x.ctx, x.lists.withKind(kind), ifOutdated)
}

// keepListsFresh fetches a list after each change notice and each new approval,
// and polls where notices cannot arrive.
func (g *guard) keepListsFresh(ctx context.Context) {
	if g.upstream.Modern() {
		go g.subscribeToLists(ctx)
	}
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
			g.refresh(ctx, l, when)
		}
	}
}

// refresh returns the offer for a list, and tells the client if what it sees has changed.
func (g *guard) refresh(ctx context.Context, l *list, when fetchMode) *enforce.Offer {
	previous, current := g.fetch(ctx, l, when)
	if previous != nil && !canon.Equal(g.shown(previous), g.shown(current)) {
		g.announce(l.Notice(), nil)
	}
	return current.offer
}

// A fetchMode says when the last snapshot of a list is not good enough.
type fetchMode int

const (
	// ifOutdated fetches after a change notice, a new approval or a failure.
	ifOutdated fetchMode = iota
	// unlessNotified also fetches if the server would not tell of a change.
	unlessNotified
	// always is for a client that asks for the list, and for a recheck.
	always
)

// isUsable reports whether a snapshot, which may be nil, can serve without asking the server again.
func (g *guard) isUsable(l *list, s *snapshot, when fetchMode) bool {
	if when == always {
		return false
	}
	if when == unlessNotified && !g.notifiesOfChanges(l) {
		return false
	}
	return s.wasComparedUnder(g.rules()) && s.notices == g.upstream.Changes(l.List)
}

// notifiesOfChanges reports whether the server promises change notices, and the connection can carry them.
func (g *guard) notifiesOfChanges(l *list) bool {
	if object(g.upstream.Capabilities[l.Capability])["listChanged"] != true {
		return false
	}
	if g.upstream.Modern() {
		return g.lists.subscribed.Load()
	}
	return g.upstream.HearsAll()
}

// fetch returns a snapshot of a list. If it had to ask the server, it also
// returns the snapshot that was replaced.
func (g *guard) fetch(ctx context.Context, l *list, when fetchMode) (previous, current *snapshot) {
	rules := g.rules()
	if rules.Suspension() != nil && !g.config.Observe {
		// Nothing can be offered, so the server is not asked.
		return nil, &snapshot{offer: rules.EmptyOffer(l.kind, nil)}
	}
	// The first check keeps a slow listing from holding up calls that need none.
	if last := l.last.Load(); g.isUsable(l, last, when) {
		return nil, last
	}
	l.fetchMu.Lock()
	defer l.fetchMu.Unlock()
	previous = l.last.Load()
	if g.isUsable(l, previous, when) {
		return nil, previous
	}

	current = g.takeSnapshot(ctx, l, previous)
	if ctx.Err() != nil {
		// A request that was cancelled says nothing about the server.
		return nil, &snapshot{offer: g.rules().EmptyOffer(l.kind, ctx.Err())}
	}
	l.last.Store(current)
	g.reportWithheld(l, previous, current.offer)
	return previous, current
}

// takeSnapshot asks the server for a list, and compares it with the manifest.
func (g *guard) takeSnapshot(ctx context.Context, l *list, previous *snapshot) *snapshot {
	ctx, cancel := context.WithTimeout(ctx, g.config.Timeout)
	defer cancel()
	live, notices, err := l.Fetch(ctx, g.upstream)

	// The rules are read after the wait for the server, so they are the newest.
	rules := g.rules()
	s := &snapshot{live: live, notices: notices}
	switch {
	case err != nil:
		s.offer = rules.EmptyOffer(l.kind, err)
	case previous.wasComparedUnder(rules) && canon.Equal(previous.live, live):
		// Comparing is the costly step, and most listings bring nothing new.
		s.offer = previous.offer
	default:
		s.offer = rules.Offer(l.kind, live)
	}
	return s
}

// reportWithheld reports what an offer withholds, less what the previous one already did.
func (g *guard) reportWithheld(l *list, previous *snapshot, offer *enforce.Offer) {
	old := &enforce.Offer{}
	if previous != nil {
		old = previous.offer
	}
	if offer.Err != nil && !sameError(old.Err, offer.Err) {
		refusal := &enforce.Refusal{Reason: "they could not be listed: " + offer.Err.Error()}
		g.report(withhold, string(l.kind)+"s", "", refusal)
	}
	for _, name := range slices.Sorted(maps.Keys(offer.Withheld)) {
		if !sameRefusal(old.Withheld[name], offer.Withheld[name]) {
			g.report(withhold, string(l.kind), name, offer.Withheld[name])
		}
	}
}
