package proxy

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ssx-mcp/ssx/internal/guard/enforce"
)

// admitInterval is how often guard asks whether its approval still holds. Tests shorten it.
var admitInterval = time.Second

// A follower holds the rules in force.
type follower struct {
	rules atomic.Pointer[enforce.Rules]

	// mu is held across Admit, so that an older answer never replaces a newer one.
	mu  sync.Mutex
	err error
}

// failure returns why there is no approval, or nil.
func (f *follower) failure() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.err
}

// rules returns the rules in force. Two calls may return different ones.
func (g *guard) rules() *enforce.Rules { return g.follower.rules.Load() }

// blocked says why nothing of the server may reach the client. It is nil while
// the approval holds, and when guard only observes.
func (g *guard) blocked() *enforce.Refusal {
	if g.config.Observe {
		return nil
	}
	return g.rules().Suspension()
}

// followApproval checks the approval at a steady pace, so that even an idle client hears of a change.
func (g *guard) followApproval(ctx context.Context) {
	ticker := time.NewTicker(admitInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			g.refreshApproval()
		case <-ctx.Done():
			return
		}
	}
}

// awaitApproval returns when a server may be started, or ctx has ended.
func (g *guard) awaitApproval(ctx context.Context) {
	g.refreshApproval()
	for g.blocked() != nil && ctx.Err() == nil {
		sleep(ctx, admitInterval)
	}
}

// refreshApproval asks for the approval that holds now, and tells the client if that is news.
func (g *guard) refreshApproval() {
	if g.config.Admit == nil {
		return
	}
	if changed := g.updateRules(); !changed {
		return
	}
	g.lists.wake()
	if isClosed(g.greeted) && !g.config.Observe {
		// A client that has stopped reading must not hold up the next check.
		runBriefly(g.announceAllLists)
	}
}

// updateRules calls Admit, puts its answer in force, and reports what is new.
func (g *guard) updateRules() (changed bool) {
	f := &g.follower
	f.mu.Lock()
	defer f.mu.Unlock()

	approval, err := g.config.Admit()
	old := g.rules()
	oldErr := f.err
	f.err = err
	switch {
	case sameError(err, oldErr):
		// The log already has it.
		return false
	case err != nil:
		f.rules.Store(old.Suspend(err))
		g.reportSuspension(err)
		// After an earlier failure, the client's lists are empty already.
		return oldErr == nil
	case oldErr != nil:
		f.rules.Store(enforce.NewRules(approval))
		g.reportApproval("the manifest and the policy pass again, and guard follows them")
	case approval != old.Approval():
		f.rules.Store(enforce.NewRules(approval))
		g.reportApproval("the files have changed, and guard follows them")
	default:
		return false
	}
	g.reportIneligible(old)
	return true
}
