package scan

import (
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/wire"
)

const (
	maxPages    = 10_000
	maxListings = 5
)

type list struct{ method, member, capability string }

// Tools come last, since servers add some just after the handshake.
var lists = []list{
	{"prompts/list", "prompts", "prompts"},
	{"resources/templates/list", "resourceTemplates", "resources"},
	{"resources/list", "resources", "resources"},
	{"tools/list", "tools", "tools"},
}

// fetch lists again where the server announces a change meanwhile, since the
// pages might then come from two different lists.
func (l list) fetch(session *wire.Session) ([]any, error) {
	if session.Capabilities[l.capability] == nil && l.member != "tools" {
		return []any{}, nil
	}
	var previous []any
	for range maxListings {
		changes := session.Changes(l.capability)
		items, err := l.allPages(session)
		if err != nil || session.Changes(l.capability) == changes || previous != nil && sameItems(previous, items) {
			return items, err
		}
		previous = items
	}
	return nil, fmt.Errorf("%s: the list changed during each of %d attempts to read it", l.method, maxListings)
}

func (l list) allPages(session *wire.Session) ([]any, error) {
	first, cursor, err := l.page(session, nil)
	if wire.IsMethodNotFound(err) {
		return []any{}, nil
	}
	if err != nil {
		return nil, err
	}
	items, followed := first, map[string]bool{}
	for cursor != nil {
		// An empty cursor is valid, but many servers mean it as the end.
		empty := *cursor == ""
		switch {
		case followed[*cursor] && empty:
			return items, nil
		case followed[*cursor]:
			return nil, fmt.Errorf("%s: the server repeats a cursor, so the list never ends", l.method)
		case len(followed)+1 == maxPages:
			return nil, fmt.Errorf("%s: more pages than the limit of %d", l.method, maxPages)
		}
		followed[*cursor] = true
		var page []any
		page, cursor, err = l.page(session, cursor)
		if empty && (wire.IsRefusal(err) || err == nil && sameItems(page, first) && (len(page) > 0 || cursor == nil || followed[*cursor])) {
			return items, nil
		}
		if err != nil {
			return nil, fmt.Errorf("page %d of %w", len(followed)+1, err)
		}
		items = append(items, page...)
	}
	return items, nil
}

func (l list) page(session *wire.Session, cursor *string) (items []any, next *string, err error) {
	params := map[string]any{}
	if cursor != nil {
		params["cursor"] = *cursor
	}
	result, err := session.Call(l.method, params)
	if err != nil {
		return nil, nil, err
	}
	items, ok := result[l.member].([]any)
	if !ok {
		return nil, nil, fmt.Errorf("%s: the result has no %s array", l.method, l.member)
	}
	switch next := result["nextCursor"].(type) {
	case nil:
		return items, nil, nil
	case string:
		return items, &next, nil
	}
	return nil, nil, fmt.Errorf("%s: nextCursor is not a string", l.method)
}

// sameItems disregards order, which some servers leave to chance.
func sameItems(a, b []any) bool {
	encoded := func(items []any) (texts []string) {
		for _, item := range items {
			text, _ := canon.Scroll(item) // it was parsed, so it encodes
			texts = append(texts, string(text))
		}
		slices.Sort(texts)
		return texts
	}
	return len(a) == len(b) && slices.Equal(encoded(a), encoded(b))
}
