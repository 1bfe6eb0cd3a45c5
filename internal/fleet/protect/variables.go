package protect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/internal/fleet/launch"
	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/splice"
)

// A remoteRewrite moves a remote entry's URL and headers into its variables.
type remoteRewrite struct {
	*splice.Editor
	shape
	urlKey string
	// env is the key under which the client takes variables.
	env string
}

func (r remoteRewrite) variable(name string) string {
	return pointer.Join("/"+r.env, name)
}

// dropBlanks takes out the members that say nothing, and would be in the way.
func (r remoteRewrite) dropBlanks() {
	for _, key := range slices.Concat(urlKeys, []string{"command", "args", r.env, "env_vars", "headers"}) {
		if r.isBlank("/" + key) {
			r.Remove("/"+key, nil)
		}
	}
	for _, key := range signInMembers {
		if r.members.IsFalse("/" + key) {
			r.Remove("/"+key, nil)
		}
	}
}

// A group is a member whose values move into variables.
type group struct {
	at string
	// variables has the new name and the text of each value, and moves has their places.
	variables []splice.Member
	moves     splice.Moves
}

func (r remoteRewrite) add(g *group, from, variable string) {
	g.variables = append(g.variables, splice.Member{Key: variable, Value: r.Raw(from)})
	g.moves[from] = r.variable(variable)
}

// moveToVariables leaves the URL's own member in place, and takes the others out.
func (r remoteRewrite) moveToVariables() error {
	groups, err := r.groups()
	if err != nil {
		return err
	}
	variables := []splice.Member{{Key: launch.URLCarrier, Value: r.Raw("/" + r.urlKey)}}
	hasEnv := r.members.Get("/"+r.env).Members() != nil
	// An object of headers becomes the object of variables, and so keeps its comments.
	if !hasEnv && len(groups) > 0 && (groups[0].at == "/headers" || groups[0].at == "/http_headers") {
		r.renameToVariables(groups[0])
		groups = groups[1:]
		hasEnv = true
	}
	for _, g := range groups {
		variables = append(variables, g.variables...)
	}
	if hasEnv {
		for _, variable := range slices.Backward(variables) {
			r.Insert("/"+r.env, "", variable)
		}
	} else {
		r.InsertObject("", r.urlKey, r.env, variables...)
	}
	r.passOnNamedVariables(variables)
	for _, g := range groups {
		r.Remove(g.at, g.moves)
	}
	return nil
}

func (r remoteRewrite) renameToVariables(headers group) {
	for i, name := range r.Keys(headers.at) {
		r.Rename(pointer.Join(headers.at, name), headers.variables[i].Key)
	}
	r.Rename(headers.at, r.env)
}

// passOnNamedVariables has Codex give guard the variables that headers come from. It gives a command few others.
func (r remoteRewrite) passOnNamedVariables(variables []splice.Member) {
	var names []string
	for _, v := range variables {
		if v.Key == launch.NamedBearerCarrier || strings.HasPrefix(v.Key, launch.NamedHeaderCarrier) {
			names = append(names, v.Value)
		}
	}
	if names != nil {
		r.Insert("", r.urlKey, splice.Member{Key: "env_vars", Value: splice.List(names...)})
	}
}

// headerObjects are the places where clients keep headers, with how the variable of each is named.
var headerObjects = []struct{ at, prefix string }{
	{"/headers", launch.HeaderCarrier},
	{"/http_headers", launch.HeaderCarrier},
	{"/requestOptions/headers", launch.HeaderCarrier},
	{"/env_http_headers", launch.NamedHeaderCarrier},
}

// groups returns all that must move, apart from the URL's own member.
func (r remoteRewrite) groups() ([]group, error) {
	var groups []group
	for _, object := range headerObjects {
		if r.members.Get(object.at).Members() == nil {
			continue
		}
		g, err := r.headerGroup(object.at, object.prefix)
		if err != nil {
			return nil, err
		}
		groups = append(groups, g)
	}
	if at := "/bearer_token_env_var"; r.members.Text(at) != "" {
		g := group{at: at, moves: splice.Moves{}}
		r.add(&g, at, launch.NamedBearerCarrier)
		groups = append(groups, g)
	}
	// An entry that is meant for several clients may have its URL under several keys.
	for _, key := range urlKeys {
		if at := "/" + key; key != r.urlKey && r.members.Text(at) != "" {
			groups = append(groups, group{at: at, moves: splice.Moves{at: r.variable(launch.URLCarrier)}})
		}
	}
	return groups, nil
}

var variableName = lazy.Regexp(`^\w+$`)

func (r remoteRewrite) headerGroup(at, prefix string) (group, error) {
	g := group{at: at, moves: splice.Moves{}}
	for _, name := range r.Keys(at) {
		from, variable := pointer.Join(at, name), launch.CarrierOf(prefix, name)
		readBack, _ := launch.CarriedHeader(prefix, variable)
		if readBack != name || !variableName().MatchString(variable) || !r.members.Get(from).IsScalar() {
			return group{}, fmt.Errorf("its header %q cannot be put into a variable", name)
		}
		r.add(&g, from, variable)
	}
	if at == "/requestOptions/headers" && len(r.Keys("/requestOptions")) == 1 {
		g.at = "/requestOptions" // It would be left empty.
	}
	return g, nil
}
