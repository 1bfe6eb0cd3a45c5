package policy

import (
	"strings"

	"github.com/ssx-mcp/ssx/internal/policy/formats"
)

// weakenings has a row for each way in which a definition can admit more, or
// take less care, than an earlier one. Each row looks at one term.
var weakenings = []func(old, current *formats.Terms) termChange{
	fewerPermissions,
	fewerDeniedContexts,
	morePermittedContexts,
	moreRoles,
	milderSideEffect,
	milderDataClass,
	personalDataAllowed,
	lessConfirmation,
	recheckDropped,
	longerTimeout,
	higherRateLimit,
	cachingAllowed,
	longerCaching,
	widerCaching,
	resultsUnchecked,
}

// A termChange says whether one term has become weaker.
type termChange struct {
	member formats.Member
	weaker bool
	// how describes the change. If it is "", the member's new value does that.
	how string
}

// howWeakened says how the change to the member at a pointer weakens the policy, or returns "".
func howWeakened(old, current *definition, at string) string {
	for _, weakening := range weakenings {
		v := weakening(&old.Terms, &current.Terms)
		switch {
		case !v.weaker || v.member.Pointer != at:
			continue
		case v.how != "":
			return v.how
		case !v.member.Stated:
			return "was dropped"
		}
		return "is now " + string(encode(current.Part(v.member).Value))
	}
	return ""
}

func fewerPermissions(old, current *formats.Terms) termChange {
	return lostWords(old.Permissions, current.Permissions)
}

func fewerDeniedContexts(old, current *formats.Terms) termChange {
	return lostWords(old.DeniedContexts, current.DeniedContexts)
}

func morePermittedContexts(old, current *formats.Terms) termChange {
	return admitsMore(old.PermittedContexts, current.PermittedContexts)
}

func moreRoles(old, current *formats.Terms) termChange {
	return admitsMore(old.Roles, current.Roles)
}

// milderSideEffect is a weakening because confirmation and agent roles go by the stated effect.
func milderSideEffect(old, current *formats.Terms) termChange {
	milder := formats.SideEffects.Below(current.SideEffect.Value, old.SideEffect.Value)
	return termChange{member: current.SideEffect.Member, weaker: milder}
}

// milderDataClass is a weakening because it opens the tool to callers with a lower limit.
func milderDataClass(old, current *formats.Terms) termChange {
	milder := formats.DataClasses.Below(current.DataClass(), old.DataClass())
	return termChange{member: current.DataClasses.Member, weaker: milder}
}

func personalDataAllowed(old, current *formats.Terms) termChange {
	allowed := forbidsPersonalData(old) && !forbidsPersonalData(current)
	return termChange{member: current.PersonalData.Member, weaker: allowed}
}

func lessConfirmation(old, current *formats.Terms) termChange {
	less := formats.Confirmations.Below(current.Confirmation.Value, old.Confirmation.Value)
	return termChange{member: current.Confirmation.Member, weaker: less}
}

func recheckDropped(old, current *formats.Terms) termChange {
	return termChange{member: current.Recheck.Member, weaker: old.Recheck.Value && !current.Recheck.Value}
}

func longerTimeout(old, current *formats.Terms) termChange {
	return raisedBound(old.TimeoutMs, current.TimeoutMs)
}

func higherRateLimit(old, current *formats.Terms) termChange {
	return raisedBound(old.CallsPerMinute, current.CallsPerMinute)
}

func cachingAllowed(old, current *formats.Terms) termChange {
	return termChange{member: current.Cached.Member, weaker: !old.Cached.Value && current.Cached.Value}
}

// longerCaching counts only where caching stays on. Turning it on is one finding already.
func longerCaching(old, current *formats.Terms) termChange {
	if !old.Cached.Value || !current.Cached.Value {
		return termChange{}
	}
	return raisedBound(old.CacheSeconds, current.CacheSeconds)
}

// widerCaching takes an unstated scope for any but the widest, since a host may choose it.
func widerCaching(old, current *formats.Terms) termChange {
	if !old.Cached.Value || !current.Cached.Value {
		return termChange{}
	}
	var wider bool
	switch {
	case !old.CacheScope.Stated:
		wider = current.CacheScope.Value == "global"
	case !current.CacheScope.Stated:
		wider = old.CacheScope.Value != "global"
	default:
		wider = formats.CacheScopes.Below(old.CacheScope.Value, current.CacheScope.Value)
	}
	return termChange{member: current.CacheScope.Member, weaker: wider}
}

// resultsUnchecked counts only a dropped schema. A changed one is an ordinary change.
func resultsUnchecked(old, current *formats.Terms) termChange {
	return termChange{member: current.Results.Member, weaker: old.Results.Stated && !current.Results.Stated}
}

// lostWords is for a list in which each word restricts.
func lostWords(old, current formats.Field[[]string]) termChange {
	lost := without(old.Value, current.Value)
	return termChange{member: current.Member, weaker: len(lost) > 0, how: "lost " + strings.Join(lost, ", ")}
}

// admitsMore is for a list of who is admitted. Without the list, everybody is.
func admitsMore(old, current formats.Field[[]string]) termChange {
	if !old.Stated || !current.Stated {
		return termChange{member: current.Member, weaker: old.Stated}
	}
	gained := without(current.Value, old.Value)
	return termChange{member: current.Member, weaker: len(gained) > 0, how: "gained " + strings.Join(gained, ", ")}
}

// raisedBound is for an upper bound. Dropping it raises it without limit.
func raisedBound(old, current formats.Field[float64]) termChange {
	raised := old.Stated && (!current.Stated || current.Value > old.Value)
	return termChange{member: current.Member, weaker: raised}
}
