package mcpclient

import (
	"context"
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/canon"
)

const (
	maxPages    = 10_000
	maxListings = 5
)

// A List is one of the things that a server lists.
type List struct{ Method, Member, Capability string }

// Lists are all of them. Tools come last, since servers add some just after the handshake.
var Lists = []List{
	{"prompts/list", "prompts", "prompts"},
	{"resources/templates/list", "resourceTemplates", "resources"},
	{"resources/list", "resources", "resources"},
	{"tools/list", "tools", "tools"},
}

// Notice is the method by which a server says that the list has changed.
func (l List) Notice() string { return "notifications/" + l.Capability + "/list_changed" }

// Fetch returns every page, and the count of [Session.Changes] that they reflect.
// It lists again where the server announces a change meanwhile, since the pages
// might then come from two different lists.
func (l List) Fetch(ctx context.Context, session *Session) (items []any, changes int, err error) {
	changes = session.Changes(l)
	if session.Capabilities[l.Capability] == nil && l.Member != "tools" {
		return []any{}, changes, nil
	}
	for range maxListings {
		previous, before := items, changes
		items, err = l.allPages(ctx, session)
		if changes = session.Changes(l); err != nil || changes == before || previous != nil && sameItems(previous, items) {
			return items, changes, err
		}
	}
	return nil, changes, fmt.Errorf("%s: the list changed during each of %d attempts to read it", l.Method, maxListings)
}

func (l List) allPages(ctx context.Context, session *Session) ([]any, error) {
	first, cursor, err := l.page(ctx, session, nil)
	if IsMethodNotFound(err) {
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
			return nil, fmt.Errorf("%s: the server repeats a cursor, so the list never ends", l.Method)
		case len(followed)+1 == maxPages:
			return nil, fmt.Errorf("%s: more pages than the limit of %d", l.Method, maxPages)
		}
		followed[*cursor] = true
		var page []any
		page, cursor, err = l.page(ctx, session, cursor)
		if empty && (IsRefusal(err) || err == nil && sameItems(page, first) && (len(page) > 0 || cursor == nil || followed[*cursor])) {
			return items, nil
		}
		if err != nil {
			return nil, fmt.Errorf("page %d of %w", len(followed)+1, err)
		}
		items = append(items, page...)
	}
	return items, nil
}

func (l List) page(ctx context.Context, session *Session, cursor *string) (items []any, next *string, err error) {
	params := map[string]any{}
	if cursor != nil {
		params["cursor"] = *cursor
	}
	result, err := session.Call(ctx, l.Method, params)
	if err != nil {
		return nil, nil, err
	}
	items, ok := result[l.Member].([]any)
	if !ok {
		return nil, nil, fmt.Errorf("%s: the result has no %s array", l.Method, l.Member)
	}
	switch next := result["nextCursor"].(type) {
	case nil:
		return items, nil, nil
	case string:
		return items, &next, nil
	}
	return nil, nil, fmt.Errorf("%s: nextCursor is not a string", l.Method)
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
