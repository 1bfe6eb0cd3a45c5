package proxy

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/manifest"
)

// A snapshot is the result of fetching a list once.
type snapshot struct {
	live  []any
	offer *enforce.Offer

	server *connection
	// askedAt is when the request for it went out.
	askedAt time.Time
	// notices counts the server's change notices up to then.
	notices int
	// wasNotified is set if a notice of a later change could arrive at that time.
	wasNotified bool
}

// isFrom is false for a missing snapshot, and for one whose listing failed.
func (s *snapshot) isFrom(c *connection, rules *enforce.Rules) bool {
	return s != nil && s.offer.Err == nil && s.server == c && s.offer.Rules == rules
}

// A fetchMode says when the last snapshot of a list is not good enough.
type fetchMode int

const (
	// ifOutdated fetches after a change notice, a new approval, a new connection, a failure or maxListAge.
	ifOutdated fetchMode = iota
	// unlessNotified is for polling. It disregards age, but fetches if the server would not tell of a change.
	unlessNotified
	// always is for a client that asks for the list, and for a recheck.
	always
)

// isUsable reports whether a snapshot, which may be nil, can serve without asking the server again.
func (g *guard) isUsable(c *connection, l *list, s *snapshot, when fetchMode) bool {
	if when == always || c.isLost() || !s.isFrom(c, g.rules()) || s.notices != c.Changes(l.List) {
		return false
	}
	if when == unlessNotified {
		return s.wasNotified && c.notifiesOfChanges(l)
	}
	// The wall clock counts too, since the other stands still while a laptop sleeps.
	age := max(time.Since(s.askedAt), time.Since(s.askedAt.Round(0)))
	return age < maxListAge
}

// fetch returns a snapshot of a list. If it had to ask the server, it also
// returns the snapshot that was replaced.
func (g *guard) fetch(ctx context.Context, c *connection, l *list, when fetchMode) (previous, current *snapshot) {
	rules := g.rules()
	if rules.Suspension() != nil && !g.config.Observe {
		// Nothing can be offered, so the server is not asked.
		return nil, &snapshot{offer: rules.EmptyOffer(l.kind, nil)}
	}
	// The first check keeps a slow listing from holding up calls that need none.
	if last := l.last.Load(); g.isUsable(c, l, last, when) {
		return nil, last
	}
	l.fetchMu.Lock()
	defer l.fetchMu.Unlock()
	previous = l.last.Load()
	if g.isUsable(c, l, previous, when) {
		return nil, previous
	}

	current = g.takeSnapshot(ctx, c, l, previous)
	// A cancelled request or a lost connection says nothing about what the server offers.
	if err := cmp.Or(ctx.Err(), c.ctx.Err()); err != nil {
		return nil, &snapshot{offer: g.rules().EmptyOffer(l.kind, err)}
	}
	l.last.Store(current)
	g.reportWithheld(l, previous, current.offer)
	// This is done for each listing, so that what a person has declined can be reviewed again.
	g.keepUnapproved(c, current.offer.Unapproved)
	return previous, current
}

// takeSnapshot asks the server for a list, and compares it with the manifest.
func (g *guard) takeSnapshot(ctx context.Context, c *connection, l *list, previous *snapshot) *snapshot {
	ctx, cancel := context.WithTimeout(ctx, g.config.Timeout)
	defer cancel()
	s := &snapshot{server: c, askedAt: time.Now(), wasNotified: c.notifiesOfChanges(l)}
	var err error
	s.live, s.notices, err = l.Fetch(ctx, c.Session)
	// It does no harm to ask twice for a list, and that shows whether the server is gone.
	if wait, transient := mcpclient.Transient(err); transient && wait == 0 {
		s.live, s.notices, err = l.Fetch(ctx, c.Session)
		// A forwarded port takes connections and drops them, for as long as its server is down.
		if mcpclient.IsHangUp(err) {
			c.end(err)
		}
	}

	// The rules are read after the wait for the server, so they are the newest.
	rules := g.rules()
	switch {
	case err != nil:
		s.offer = rules.EmptyOffer(l.kind, err)
	case previous.isFrom(c, rules) && canon.Equal(previous.live, s.live):
		// Comparing is the costly step, and most listings bring nothing new.
		s.offer = previous.offer
	default:
		s.offer = rules.Offer(l.kind, s.live, enforce.Connection{Protocol: c.Protocol, HasHeaders: c.ModernHTTP()})
	}
	return s
}

// reportWithheld reports what an offer withholds, less what the previous one already did.
func (g *guard) reportWithheld(l *list, previous *snapshot, offer *enforce.Offer) {
	old := g.rules().EmptyOffer(l.kind, nil)
	if previous != nil {
		old = previous.offer
	}
	if offer.Err != nil && !sameError(old.Err, offer.Err) {
		refusal := &enforce.Refusal{Reason: "they could not be listed: " + offer.Err.Error()}
		g.report(withhold, string(l.kind)+"s", "", refusal)
	}
	// A server may keep a tool from a client that lacks a capability which the scan had.
	seesLess := !mcpclient.DeclaresAllThatScansDo(g.client.identity.Load().capabilities)
	for _, name := range slices.Sorted(maps.Keys(offer.Withheld)) {
		refusal := offer.Withheld[name]
		neverShown := refusal.Absent && seesLess && old.CheckUse(name) != nil
		if !neverShown && !sameRefusal(old.Withheld[name], refusal) {
			g.report(withhold, string(l.kind), name, refusal)
		}
	}
	for _, name := range offer.Tolerated {
		if !slices.Contains(old.Tolerated, name) {
			g.report(tolerate, string(l.kind), name, toleratedChange)
		}
	}
}

var toleratedChange = &enforce.Refusal{Reason: "its change is harmless to the signed form, which stays on offer", NeedsReview: true}

// keepUnapproved hands withheld tools over for a review. One that repeats a credential must reach no file.
func (g *guard) keepUnapproved(c *connection, tools []manifest.Definition) {
	leaks := func(tool manifest.Definition) bool { return c.Leak(map[string]any(tool)) != "" }
	tools = slices.DeleteFunc(slices.Clone(tools), leaks)
	if len(tools) > 0 && g.config.Keep != nil {
		version := ""
		if given := c.Info["version"]; given != nil {
			version = fmt.Sprint(given)
		}
		g.config.Keep(version, tools)
	}
}
