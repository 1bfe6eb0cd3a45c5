package clients

import (
	"cmp"
	"maps"
	"strings"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/fleet/launch"
)

// An Origin says where an entry is written.
type Origin struct {
	Client string
	// File holds the entry. For a plugin or a linked extension, it is not the imported file.
	File string
	// Pointer is the JSON Pointer to the entry in that file, whatever its syntax.
	Pointer string
}

// An Entry is one server in a client's config.
type Entry struct {
	Origin
	Name     string
	Place    string
	Disabled bool
	// WhyDisabled is empty if the entry itself says that it is disabled.
	WhyDisabled string
	// KeepsName is set if the cause of that lies outside the entry. Such a cause may
	// hold on one machine only, so it must not change what other servers are called.
	KeepsName bool
	// Unreadable is set if the entry stands for a whole file that cannot be read.
	Unreadable bool
	// Problem says why the entry cannot be used, or is empty.
	Problem string
	// Everywhere is set if the client uses the entry in any folder, not just in one project.
	Everywhere bool
	// Keeper says who writes the entry's file, such as "a plugin". It is empty if the user does.
	Keeper string
	// Members are the entry as it is written.
	Members document.Doc

	// Launch is what the client starts.
	Launch launch.Launch
	// Guard is set if that is ssx guard.
	Guard *Guard
	// Upstream is the server itself: the SOURCE behind a guard, or else Launch.
	// It has no command or URL behind a guard that has nothing but a NAME.
	Upstream launch.Launch
	// Earlier is Upstream as the first release read it, which an old pin may hold.
	Earlier launch.Launch
}

// read takes an entry in any client's words, since people paste them from one to another.
func (e *Entry) read(doc document.Doc, t translator) {
	e.Disabled = doc.IsTrue("/disabled") || doc.IsFalse("/enabled")
	if transport := doc.Get("/transport"); transport.Members() != nil {
		doc = transport
	}
	command := commandOf(doc)
	l := e.Launch
	l.Command = command.words(t)
	l.MayBeLine = command.program.IsText()
	l.Dir = t.translate(doc.Text("/cwd"))
	l.Env = variablesOf(doc, command, t)
	l.EnvFile = t.translate(doc.Text("/envFile"))
	l.URL = t.translate(urlOf(doc))
	l.Headers = headersOf(doc, t)
	l.WantsSandbox = doc.IsTrue("/sandboxEnabled")

	e.Problem = e.problemWith(l, doc, command)
	e.Launch = withoutUnusedFields(l)
	e.Upstream = e.Launch
	e.Guard = ParseGuard(l.Argv())
	if e.Guard == nil {
		return
	}
	e.Guard.HasLaunch = e.Guard.HasLaunch || e.Guard.carriesURL(l)
	e.Guard.MissesHeaders = e.Guard.carriesURL(l) && len(l.Headers) > 0
	e.Upstream = withoutUnusedFields(e.Guard.upstream(l))
	if !e.Guard.namesServer() {
		e.Problem = "it runs ssx guard in a way that names no server"
	}
}

// looksLikeServer reports whether a value has a command or a URL, in any client's words.
func looksLikeServer(doc document.Doc) bool {
	if transport := doc.Get("/transport"); transport.Members() != nil {
		doc = transport
	}
	return commandOf(doc).program.Scalars() != nil || urlOf(doc) != ""
}

func urlOf(entry document.Doc) string {
	return cmp.Or(entry.Text("/httpUrl"), entry.Text("/serverUrl"), entry.Text("/url"))
}

// commandFields are the members of an entry that say what to run.
type commandFields struct {
	program document.Doc
	args    document.Doc
	env     document.Doc
}

// commandOf finds the fields of a command, which may be missing.
func commandOf(entry document.Doc) commandFields {
	command := entry.Get("/command")
	if command.Members() != nil {
		// Older versions of Zed nest all three under the command.
		return commandFields{program: command.Get("/path"), args: command.Get("/args"), env: command.Get("/env")}
	}
	return commandFields{program: command, args: entry.Get("/args"), env: entry.Get("/env")}
}

// words returns the program and its arguments, or nil if there is no program.
func (c commandFields) words(t translator) []string {
	program := c.program.Scalars()
	if strings.TrimSpace(strings.Join(program, "")) == "" {
		return nil
	}
	var words []string
	for _, word := range program {
		words = append(words, t.with(t.extras.inProgram).translate(word))
	}
	for _, word := range c.args.Scalars() {
		words = append(words, t.translate(word))
	}
	return words
}

// variablesOf returns the entry's variables in the syntax of ssx.yaml.
func variablesOf(entry document.Doc, command commandFields, t translator) map[string]string {
	variables := t.translateMembers(command.env, entry.Get("/environment"))
	maps.Copy(variables, t.section.exported)
	// Codex lists the variables that it passes on, whether they are set or not.
	for _, name := range entry.Texts("/env_vars") {
		variables[name] = "${" + name + ":-}"
	}
	return variables
}

// headersOf returns the entry's headers in the syntax of ssx.yaml.
func headersOf(entry document.Doc, t translator) map[string]string {
	headers := t.translateMembers(
		entry.Get("/headers"),
		entry.Get("/http_headers"),
		entry.Get("/requestOptions/headers"),
	)
	// Codex expands nothing, and names the variables of headers instead.
	for name, variable := range entry.Get("/env_http_headers").ScalarMembers() {
		headers[name] = "${" + variable + "}"
	}
	if variable := entry.Text("/bearer_token_env_var"); variable != "" {
		headers["Authorization"] = "Bearer ${" + variable + "}"
	}
	return headers
}

// withoutUnusedFields drops the variables of a URL and the headers of a command,
// which clients ignore.
func withoutUnusedFields(l launch.Launch) launch.Launch {
	if l.URL == "" {
		l.Headers = nil
		return l
	}
	l.Env = nil
	l.EnvFile = ""
	return l
}

var argsShape = document.OrNull(document.List(0, document.NoMost, document.Scalar))

// problemWith returns why the entry cannot be used, or "". Such an entry is
// not an error, since a config may hold servers that only its client can run.
func (e *Entry) problemWith(l launch.Launch, doc document.Doc, command commandFields) string {
	switch {
	case e.Name == "":
		return "it has no name"
	case l.Command == nil && l.URL == "":
		return "it has no command or URL; an extension or a hub may provide it"
	case l.Command != nil && l.URL != "":
		return "it has both a command and a URL"
	case l.URL != "" && !mayBeHTTP(l.URL):
		return "its URL is not http or https"
	case command.args.Check(argsShape) != nil:
		return "its args are not a list of words"
	case doc.Get("/headersHelper").Value != nil:
		return "its headers come from a headersHelper, which ssx never runs; give it headers under servers in ssx.yaml"
	}
	return ""
}

// mayBeHTTP also accepts a URL that opens with a variable, whose scheme is not known yet.
func mayBeHTTP(url string) bool {
	return strings.HasPrefix(strings.ToLower(url), "http") || strings.HasPrefix(url, "${")
}
