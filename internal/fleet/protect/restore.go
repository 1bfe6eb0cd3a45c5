package protect

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/fleet/clients"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/splice"
)

// restoringJob takes the remembered steps. Where there are none, or the entry has
// been edited so that they no longer fit, it writes the launch back in the usual form.
func restoringJob(entry config.Entry, steps []splice.Step) *job {
	j := &job{entry: entry}
	if steps != nil {
		j.attempts = append(j.attempts, attempt{edit: replaying(steps)})
	}
	j.attempts = append(j.attempts, usualForm(entry.Entry, steps))
	j.check = func(after clients.Entry) error {
		if after.Guard != nil || !isSameLaunch(entry.Upstream, after.Launch) {
			return errors.New("its client would read another launch from the restored entry")
		}
		kept := otherVariables(after)
		for _, name := range otherVariables(entry.Entry) {
			if !slices.Contains(kept, name) {
				return errLostVariable(name)
			}
		}
		return nil
	}
	return j
}

// otherVariables returns the names of those that are written in an entry, and carry no URL or header.
func otherVariables(entry clients.Entry) []string {
	members := shapeOf(entry).members
	variables := map[string]string{}
	maps.Copy(variables, members.Get("/env").ScalarMembers())
	maps.Copy(variables, members.Get("/environment").ScalarMembers())
	passedOn := members.Texts("/env_vars")
	var names []string
	for name, value := range variables {
		if launch.IsCarrier(name) {
			passedOn = slices.DeleteFunc(passedOn, func(passed string) bool { return passed == value })
		} else {
			names = append(names, name)
		}
	}
	return slices.Sorted(slices.Values(append(names, passedOn...)))
}

func errLostVariable(name string) error {
	return fmt.Errorf("its variable %s has no place in the restored entry; take it out first", name)
}

// usualForm still takes a remote entry's transport and the key of its URL from the steps, if they have them.
func usualForm(entry clients.Entry, steps []splice.Step) attempt {
	if entry.Upstream.URL == "" {
		return attempt{edit: func(e *splice.Editor) error {
			restoreLocal(e, entry)
			return nil
		}}
	}
	usual := attempt{edit: func(e *splice.Editor) error {
		// Codex refuses a config that has variables beside a URL.
		if others := otherVariables(entry); others != nil && entry.Client == "codex" {
			return errLostVariable(others[0])
		}
		restoreRemote(e, entry, steps)
		return nil
	}}
	if len(splice.KeySteps(steps, "/command")) == 0 {
		usual.note = "Its transport is not remembered, and is taken to be streamable HTTP."
	}
	return usual
}

func restoreLocal(e *splice.Editor, entry clients.Entry) {
	s := shapeOf(entry)
	words := s.args()
	if s.hasOneList() {
		words = s.program()
	}
	guardWords := slices.Index(s.members.Get(words).Scalars(), "--") + 1
	if !s.hasOneList() {
		e.Set(s.program(), e.Raw(pointer.Index(words, guardWords)), nil)
		guardWords++
	}
	if guardWords == len(s.members.Get(words).Items()) {
		e.Remove(words, nil)
		return
	}
	for range guardWords {
		e.Remove(pointer.Index(words, 0), nil)
	}
}

// A remoteForm is how a client writes a remote entry. An empty word stands for the commonest.
type remoteForm struct{ url, headers, transport string }

var remoteForms = map[string]remoteForm{
	"antigravity": {url: "serverUrl"},
	"cline":       {transport: "streamableHttp"},
	"codex":       {headers: "http_headers"},
	"continue":    {transport: "streamable-http"},
	"gemini":      {url: "httpUrl"},
	"kilo":        {transport: "streamable-http"},
	"roo":         {transport: "streamable-http"},
	"windsurf":    {url: "serverUrl"},
}

func restoreRemote(e *splice.Editor, entry clients.Entry, steps []splice.Step) {
	s := shapeOf(entry)
	form := remoteForms[entry.Client]
	env := "/env"
	if s.hasOneList() {
		env, form.transport = "/environment", "remote"
	}
	for _, at := range transportKeys {
		if s.members.Get(at).IsText() {
			e.Set(at, splice.Quote(cmp.Or(form.transport, "http")), nil)
			e.Replay(splice.ValueSteps(steps, at))
		}
	}
	e.Set("/command", e.Raw(pointer.Join(env, launch.URLCarrier)), nil)
	for _, at := range []string{"/args", "/env_vars"} {
		if s.has(at) {
			e.Remove(at, nil)
		}
	}
	headers := cmp.Or(form.headers, "headers")
	if entry.Client != "continue" && holdsOnlyHeaders(e.Keys(env)) {
		renameToHeaders(e, env, headers)
	} else {
		restoreHeaders(e, env, entry.Client, headers)
		removeCarriers(e, env)
	}
	if remembered := splice.KeySteps(steps, "/command"); len(remembered) > 0 {
		e.Replay(remembered)
	} else {
		e.Rename("/command", cmp.Or(form.url, "url"))
	}
}

// holdsOnlyHeaders reports whether some variables carry headers, and nothing else but the URL.
func holdsOnlyHeaders(variables []string) bool {
	isOther := func(name string) bool {
		return name != launch.URLCarrier && !strings.HasPrefix(name, launch.HeaderCarrier)
	}
	return len(variables) > 1 && !slices.ContainsFunc(variables, isOther)
}

// renameToHeaders keeps the comments among the variables.
func renameToHeaders(e *splice.Editor, env, key string) {
	e.Remove(pointer.Join(env, launch.URLCarrier), nil)
	for _, variable := range e.Keys(env) {
		header, _ := launch.CarriedHeader(launch.HeaderCarrier, variable)
		e.Rename(pointer.Join(env, variable), header)
	}
	e.Rename(env, key)
}

func restoreHeaders(e *splice.Editor, env, client, key string) {
	var plain, named []splice.Member
	for _, variable := range e.Keys(env) {
		at := pointer.Join(env, variable)
		if header, ok := launch.CarriedHeader(launch.HeaderCarrier, variable); ok {
			plain = append(plain, splice.Member{Key: header, Value: e.Raw(at)})
		}
		if header, ok := launch.CarriedHeader(launch.NamedHeaderCarrier, variable); ok {
			named = append(named, splice.Member{Key: header, Value: e.Raw(at)})
		}
		if variable == launch.NamedBearerCarrier {
			e.Insert("", "command", splice.Member{Key: "bearer_token_env_var", Value: e.Raw(at)})
		}
	}
	if named != nil {
		e.InsertObject("", "command", "env_http_headers", named...)
	}
	switch {
	case plain == nil:
	case client != "continue":
		e.InsertObject("", "command", key, plain...)
	case e.Keys("/requestOptions") != nil:
		e.InsertObject("/requestOptions", "", key, plain...)
	default:
		// An object in YAML's lines cannot be empty, so it starts with a member that goes again.
		e.InsertObject("", "command", "requestOptions", splice.Member{Key: "ssx", Value: "0"})
		e.InsertObject("/requestOptions", "", key, plain...)
		e.Remove("/requestOptions/ssx", nil)
	}
}

func removeCarriers(e *splice.Editor, env string) {
	variables := e.Keys(env)
	carriers := slices.DeleteFunc(slices.Clone(variables), func(name string) bool { return !launch.IsCarrier(name) })
	if len(carriers) == len(variables) {
		e.Remove(env, nil)
		return
	}
	for _, name := range carriers {
		e.Remove(pointer.Join(env, name), nil)
	}
}
