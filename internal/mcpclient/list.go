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
type List struct {
	Method     string // the request for one page
	Member     string // the member of the result that holds the items
	Capability string // the capability by which a server advertises the list
}

// Lists are all of them. Tools come last, since servers add some just after the handshake.
var Lists = []List{
	{Method: "prompts/list", Member: "prompts", Capability: "prompts"},
	{Method: "resources/templates/list", Member: "resourceTemplates", Capability: "resources"},
	{Method: "resources/list", Member: "resources", Capability: "resources"},
	{Method: "tools/list", Member: "tools", Capability: "tools"},
}

// Notice is the method by which a server says that the list has changed.
func (l List) Notice() string {
	return "notifications/" + l.Capability + "/list_changed"
}

// Fetch returns every page, and the count of [Session.Changes] that they reflect.
// It lists again where the server announces a change meanwhile, since the pages
// might then come from two different lists.
func (l List) Fetch(ctx context.Context, session *Session) (items []any, changes int, err error) {
	changes = session.Changes(l)
	// Some servers have tools without advertising them.
	if session.Capabilities[l.Capability] == nil && l.Member != "tools" {
		return []any{}, changes, nil
	}
	for range maxListings {
		previous := items
		changesBefore := changes
		reader := pageReader{list: l, session: session, limit: session.dialer.client.listLimit()}
		items, err = reader.readAll(ctx)
		changes = session.Changes(l)
		if err != nil || changes == changesBefore {
			return items, changes, err
		}
		// Some servers send a notice with every list.
		if previous != nil && sameItems(previous, items) {
			return items, changes, nil
		}
	}
	return nil, changes, fmt.Errorf("%s: the list changed during each of %d attempts to read it", l.Method, maxListings)
}

// A page is one reply to a request for a list.
type page struct {
	items []any
	next  *string // nil on the last page
}

// A pageReader reads a list once, from its first page to its last.
type pageReader struct {
	list    List
	session *Session
	limit   int // in bytes, for all pages together
	size    int // the bytes of the pages so far
}

// readAll follows every cursor. A server that does not have the method has an empty
// list, but only on the first page: later it would hide the rest.
func (r *pageReader) readAll(ctx context.Context) ([]any, error) {
	first, err := r.read(ctx, nil)
	if isMethodNotFound(err) {
		return []any{}, nil
	}
	if err != nil {
		return nil, err
	}
	items := first.items
	followed := map[string]bool{}
	for current := first; current.next != nil; {
		cursor := *current.next
		switch {
		case followed[cursor] && cursor == "":
			return items, nil
		case followed[cursor]:
			return nil, fmt.Errorf("%s: the server repeats a cursor, so the list never ends", r.list.Method)
		case len(followed)+1 == maxPages:
			return nil, fmt.Errorf("%s: more pages than the limit of %d", r.list.Method, maxPages)
		}
		followed[cursor] = true
		current, err = r.read(ctx, &cursor)
		// An empty cursor is valid, but many servers mean it as the end. They refuse it, or start again.
		if cursor == "" && isRefusal(err) {
			return items, nil
		}
		if err != nil {
			return nil, fmt.Errorf("page %d of %w", len(followed)+1, err)
		}
		if cursor == "" && current.repeats(first, followed) {
			return items, nil
		}
		items = append(items, current.items...)
	}
	return items, nil
}

// read asks for one page. It parses no reply that would pass the limit, because
// parsed values take many times the memory of their text.
func (r *pageReader) read(ctx context.Context, cursor *string) (page, error) {
	method := r.list.Method
	params := map[string]any{}
	if cursor != nil {
		params["cursor"] = *cursor
	}
	raw, err := r.session.Forward(ctx, method, r.session.withMeta(params), nil)
	if err != nil {
		return page{}, fmt.Errorf("%s: %w", method, err)
	}
	r.size += len(raw)
	if r.size > r.limit {
		return page{}, fmt.Errorf("%s: %w", method, listTooLarge{limit: r.limit})
	}
	result, err := r.session.parseResult(method, raw)
	if err != nil {
		return page{}, err
	}
	return r.list.pageIn(result)
}

// pageIn insists on an array, so that an empty or odd result is not taken for an empty list.
func (l List) pageIn(result map[string]any) (page, error) {
	items, ok := result[l.Member].([]any)
	if !ok {
		return page{}, fmt.Errorf("%s: the result has no %s array", l.Method, l.Member)
	}
	switch next := result["nextCursor"].(type) {
	case nil:
		return page{items: items}, nil
	case string:
		return page{items: items, next: &next}, nil
	}
	return page{}, fmt.Errorf("%s: nextCursor is not a string", l.Method)
}

// repeats reports whether p is the first page over again.
func (p page) repeats(first page, followed map[string]bool) bool {
	// Empty pages all look alike, so a new cursor counts as progress.
	if len(p.items) == 0 && p.next != nil && !followed[*p.next] {
		return false
	}
	return sameItems(p.items, first.items)
}

// sameItems disregards order, which some servers leave to chance.
func sameItems(a, b []any) bool {
	return len(a) == len(b) && slices.Equal(sortedEncodings(a), sortedEncodings(b))
}

func sortedEncodings(items []any) []string {
	var texts []string
	for _, item := range items {
		text, _ := canon.Scroll(item) // It was parsed, so it encodes.
		texts = append(texts, string(text))
	}
	slices.Sort(texts)
	return texts
}
