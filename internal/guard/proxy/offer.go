package proxy

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/diff"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/jsonobject"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/manifest"
)

var pollInterval = 10 * time.Second

// An offer is the part of what the server lists that the client may see.
type offer struct {
	sections   [4]*section // as in mcpclient.Lists; nil for resources, unless they are signed
	woken      chan struct{}
	subscribed atomic.Bool // to a modern server's notices
}

type section struct {
	mcpclient.List
	kind   finding.Kind
	signed []manifest.Definition

	listing sync.Mutex
	current atomic.Pointer[listing]
}

// A listing is what one look at the server found.
type listing struct {
	changes  int // the server's notices up to then
	live     []any
	offered  []any
	withheld map[string]string // why, by name
	err      error
}

func (o *offer) start(g *guard) {
	o.woken = make(chan struct{}, 1)
	signed := map[string]*section{
		"tools": {kind: finding.Tool, signed: g.Signed.Tools}, "prompts": {kind: finding.Prompt, signed: g.Signed.Prompts},
		"resourceTemplates": {kind: finding.Template, signed: g.Signed.Templates}, "resources": {kind: finding.Resource, signed: g.Signed.Resources},
	}
	for i, l := range mcpclient.Lists {
		if l.Member != "resources" || g.Signed.Resources != nil {
			o.sections[i] = &section{List: l, kind: signed[l.Member].kind, signed: signed[l.Member].signed}
		}
	}
	if g.modern {
		o.wake()
	}
}

func (o *offer) of(kind finding.Kind) *section {
	return o.sections[slices.IndexFunc(o.sections[:], func(s *section) bool { return s != nil && s.kind == kind })]
}

func (o *offer) wake() {
	select {
	case o.woken <- struct{}{}:
	default:
	}
}

// keepFresh lists on each notice, and polls where notices cannot arrive.
func (g *guard) keepFresh(ctx context.Context) {
	if g.upstream.Modern() {
		go func() {
			g.subscribe(ctx, map[string]any{"toolsListChanged": true, "promptsListChanged": true, "resourcesListChanged": true})
			g.offer.subscribed.Store(false)
		}()
	}
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	for {
		polling := false
		select {
		case <-ctx.Done():
			return
		case <-g.offer.woken:
		case <-poll.C:
			polling = true
		}
		hears := g.offer.subscribed.Load() || !g.upstream.Modern() && g.upstream.HearsAll()
		for _, s := range g.offer.sections {
			if s != nil {
				g.look(ctx, s, polling && (!hears || object(g.upstream.Capabilities[s.Capability])["listChanged"] != true), true)
			}
		}
		time.Sleep(50 * time.Millisecond) // a server may send a notice with every list
	}
}

// look returns a listing that no notice has outdated, or with force a new one.
func (g *guard) look(ctx context.Context, s *section, force, tell bool) *listing {
	fresh := func(l *listing) bool {
		return !force && l != nil && l.err == nil && l.changes == g.upstream.Changes(s.List)
	}
	if l := s.current.Load(); fresh(l) {
		return l
	}
	s.listing.Lock()
	defer s.listing.Unlock()
	last := s.current.Load()
	if fresh(last) {
		return last
	}
	limited, cancel := context.WithTimeout(ctx, g.Timeout)
	defer cancel()
	l := &listing{offered: []any{}}
	if l.live, l.changes, l.err = s.Fetch(limited, g.upstream); ctx.Err() != nil {
		return &listing{err: ctx.Err()}
	}
	if last != nil && last.err == nil && l.err == nil && canon.Equal(last.live, l.live) {
		l.withheld = maps.Clone(last.withheld)
	} else if l.err == nil {
		l.withheld, l.err = g.compare(s, l.live)
	}
	if l.err == nil {
		g.sift(s, l)
	} else if last == nil || last.err == nil {
		g.withhold(string(s.kind)+"s", "", "they could not be listed: "+l.err.Error())
	}
	s.current.Store(l)
	for _, name := range slices.Sorted(maps.Keys(l.withheld)) {
		if last == nil || last.withheld[name] != l.withheld[name] {
			g.withhold(string(s.kind), name, l.withheld[name])
		}
	}
	if tell && last != nil && !canon.Equal(last.offered, l.offered) {
		g.announce(s.Notice(), nil)
	}
	return l
}

// compare says, by name, why each definition does not match the manifest. The
// reasons are shown to the model, so they hold none of the server's words.
func (g *guard) compare(s *section, live []any) (map[string]string, error) {
	signed := make([]any, len(s.signed))
	for i, d := range s.signed {
		signed[i] = map[string]any(d)
	}
	before, _ := manifest.NewSurface(jsonobject.Merged(map[string]any{"tools": []any{}}, map[string]any{s.Member: signed})) // it has been read before
	after, err := manifest.NewSurface(jsonobject.Merged(map[string]any{"tools": []any{}}, map[string]any{s.Member: live}))
	if err != nil {
		return nil, err
	}
	withheld, uses := map[string]string{}, map[string]int{}
	for _, d := range s.signed {
		withheld[jsonobject.Name(d)] = "the server no longer offers it"
	}
	for _, item := range live {
		name := jsonobject.Name(object(item))
		if _, known := withheld[name]; known && uses[name] == 0 {
			delete(withheld, name)
		} else if uses[name] == 0 {
			withheld[name] = "it is not in the signed manifest"
		} else if s.kind == finding.Tool || s.kind == finding.Prompt {
			withheld[name] = "several have its name"
		}
		uses[name]++
	}
	for _, f := range diff.Surfaces(before, after) {
		if f.Rule.Class() != finding.Cosmetic && !g.Waives(f) && withheld[f.Name] == "" {
			withheld[f.Name] = fmt.Sprintf("it has changed since it was signed (%s)", f.Rule)
		}
	}
	return withheld, nil
}

// sift offers the signed form of what matches, so not even a cosmetic edit gets through.
func (g *guard) sift(s *section, l *listing) {
	for _, d := range s.signed {
		listed := map[string]any(d)
		if s.kind == finding.Tool {
			decision := g.tools.get(d.Name()).decision()
			if listed = decision.Listed(); decision.Reason != "" {
				continue
			}
		}
		if l.withheld[jsonobject.Name(d)] == "" {
			l.offered = append(l.offered, listed)
		}
	}
	if g.Observe {
		l.offered = l.live
	}
}

func (x *exchange) list(s *section) (any, *jsonrpc.Error) {
	if x.upstream.Capabilities[s.Capability] == nil && s.kind != finding.Tool {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "Method not found"}
	}
	l := x.look(x.ctx, s, true, false)
	if l.err != nil {
		return nil, unavailable("the server's " + s.Member + " could not be listed, so none is offered")
	}
	return x.complete(x.method, map[string]any{s.Member: l.offered}), nil
}

// obstacle says why a name is not on offer, or returns "".
func (x *exchange) obstacle(kind finding.Kind, name string, force bool) string {
	s := x.offer.of(kind)
	l := x.look(x.ctx, s, force, true)
	switch {
	case l.err != nil:
		return "the server's " + s.Member + " could not be listed"
	case l.withheld[name] != "":
		return l.withheld[name]
	case kind == finding.Tool && x.tools.get(name) != nil, slices.ContainsFunc(s.signed, func(d manifest.Definition) bool { return jsonobject.Name(d) == name }):
		return ""
	}
	return "it is not in the signed manifest"
}

// admit refuses the use of a prompt or a template that is not on offer.
func (x *exchange) admit() *jsonrpc.Error {
	kind, name := finding.Prompt, text(x.params["name"])
	if ref := object(x.params["ref"]); x.method == "completion/complete" {
		if name = text(ref["name"]); ref["type"] != "ref/prompt" {
			kind, name = finding.Template, text(ref["uri"])
			if i := slices.IndexFunc(x.Signed.Templates, func(d manifest.Definition) bool { return d["uriTemplate"] == name }); i >= 0 {
				name = jsonobject.Name(x.Signed.Templates[i])
			}
		}
	}
	if why := x.obstacle(kind, name, false); why != "" && x.refuses(string(kind), name, why) {
		return invalid(fmt.Sprintf("this %s is withheld, because %s", kind, why))
	}
	return nil
}
