package config

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/jsonc"

	"github.com/ssx-mcp/ssx/canon"
	d "github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/syntaxhint"
)

// readClient returns every entry of a client's config, usable or not.
func (p *Project) readClient(path string) (servers []*Server, _ error) {
	data, err := d.Content(path)
	if err != nil {
		return nil, err
	}
	text, err := canon.Text(data)
	var doc d.Doc
	if err == nil {
		doc, err = parseConfig(path, text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	c, workspace := clientOf(path)
	add := func(section d.Doc, workspace string) error {
		entries := section.Items()
		names := make([]string, len(entries))
		for i, entry := range entries {
			names[i] = cmp.Or(entry.Text("/name"), entry.Text("/uses"), fmt.Sprint("server-", i+1))
		}
		for _, name := range slices.Sorted(maps.Keys(section.Members())) {
			names, entries = append(names, name), append(entries, section.Get(pointer.Join("", name)))
		}
		if _, notAList := scalarText(section.Value); notAList {
			return fmt.Errorf("%s: expected an object with a member for each server", section.Place())
		}
		for i, entry := range entries {
			s := &Server{Name: names[i], Place: entry.Place(), project: p, client: c.name, workspace: workspace}
			if entry.Line() == 0 {
				s.Place = placeInTOML(path, text, s.Name)
			}
			s.read(entry, c.dialect)
			servers = append(servers, s)
		}
		return nil
	}
	for key := range strings.FieldsSeq(c.keys) {
		err = cmp.Or(err, add(doc.Get(key), cmp.Or(workspace, p.Dir)))
	}
	for _, folder := range slices.Sorted(maps.Keys(doc.Get("/projects").Members())) { // Claude Code
		err = cmp.Or(err, add(doc.Get(pointer.Join("/projects", folder)+"/mcpServers"), folder))
	}
	return servers, err
}

// placeInTOML finds a server's table, since the TOML reader keeps no lines.
func placeInTOML(path string, text []byte, name string) string {
	at := regexp.MustCompile(`(?m)^\s*\[mcp_servers\.["']?` + regexp.QuoteMeta(name) + `["']?\]`).FindIndex(text)
	if at == nil {
		return path
	}
	return fmt.Sprint(path, ":", 1+bytes.Count(text[:at[1]], []byte("\n")))
}

func parseConfig(path string, text []byte) (d.Doc, error) {
	switch filepath.Ext(path) {
	case ".yaml", ".yml":
		docs, err := d.Read(path, text)
		return append(docs, d.Doc{})[0], err
	case ".toml":
		var table map[string]any
		if err := toml.Unmarshal(text, &table); err != nil {
			if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
				line, _ := syntax.Position()
				err = fmt.Errorf("line %d: %w%s", line, err, syntaxhint.Near(bytes.ReplaceAll(text, []byte("\t"), nil), line)) // TOML takes tabs
			}
			return d.Doc{}, err
		}
		asJSON, err := json.Marshal(map[string]any{"mcp_servers": table["mcp_servers"]})
		v, _ := canon.Parse(asJSON)
		return d.Doc{File: path, Value: v}, err
	}
	if text = jsonc.ToJSON(text); len(bytes.TrimSpace(text)) == 0 { // this keeps every offset
		return d.Doc{}, nil
	}
	v, err := canon.Parse(text)
	return d.InJSON(path, text, v), err
}

// read takes an entry in any client's words, since people paste them from one to another.
func (s *Server) read(entry d.Doc, dl dialect) {
	s.Disabled = entry.Members()["disabled"] == true || entry.Members()["enabled"] == false
	if nested := entry.Get("/transport"); nested.Members() != nil {
		entry = nested
	}
	command, args, env := entry.Get("/command"), entry.Get("/args"), entry.Get("/env")
	if command.Members() != nil {
		command, args, env = command.Get("/path"), command.Get("/args"), command.Get("/env")
	}
	translated := func(docs ...d.Doc) map[string]string {
		values := map[string]string{}
		for _, doc := range docs {
			for name, value := range pairs(doc) {
				values[name] = dl.translate(value)
			}
		}
		return values
	}
	_, s.oneLine = command.Value.(string)
	for _, word := range slices.Concat(words(command), words(args)) {
		s.Command = append(s.Command, dl.translate(word))
	}
	s.URL = dl.translate(cmp.Or(entry.Text("/httpUrl"), entry.Text("/serverUrl"), entry.Text("/url")))
	s.Dir, s.EnvFile = dl.translate(entry.Text("/cwd")), dl.translate(entry.Text("/envFile"))
	s.Env = translated(env, entry.Get("/environment"))
	s.Headers = translated(entry.Get("/headers"), entry.Get("/http_headers"), entry.Get("/requestOptions/headers"))
	for _, name := range entry.Texts("/env_vars") {
		s.Env[name] = "${" + name + ":-}"
	}
	for name, variable := range pairs(entry.Get("/env_http_headers")) {
		s.Headers[name] = "${" + variable + "}"
	}
	if variable := entry.Text("/bearer_token_env_var"); variable != "" {
		s.Headers["Authorization"] = "Bearer ${" + variable + "}"
	}
	if strings.TrimSpace(strings.Join(words(command), "")) == "" {
		s.Command = nil
	}
	s.Problem = s.problem(entry, args)
	if arguments := guardArguments(s.Argv()); arguments != nil {
		s.lookThroughGuard(arguments)
	}
	if s.URL != "" {
		s.Env, s.EnvFile = nil, ""
	} else {
		s.Headers = nil
	}
}

func (s *Server) problem(entry, args d.Doc) string {
	switch {
	case s.Name == "":
		return "it has no name"
	case s.Command == nil && s.URL == "":
		return "it has no command or URL; an extension or a hub may provide it"
	case s.Command != nil && s.URL != "":
		return "it has both a command and a URL"
	case s.URL != "" && !strings.HasPrefix(strings.ToLower(s.URL), "http") && !strings.HasPrefix(s.URL, "${"):
		return "its URL is not http or https"
	case args.Check(d.OrNull(d.List(0, d.NoMost, scalar))) != nil:
		return "its args are not a list of words"
	case entry.Members()["headersHelper"] != nil:
		return "its headers come from a headersHelper, which ssx never runs; give it headers under servers in ssx.yaml"
	}
	return ""
}

// guardArguments returns what follows "ssx guard" in a command, or nil.
func guardArguments(command []string) []string {
	for i := 1; i < len(command); i++ {
		program := command[i-1][strings.LastIndexAny(command[i-1], `/\`)+1:]
		if command[i] == "guard" && (program == "ssx" || strings.EqualFold(program, "ssx.exe")) {
			return command[i+1:]
		}
	}
	return nil
}

// lookThroughGuard puts the guarded server in the place of the guard, which
// would show a scan only what is signed.
func (s *Server) lookThroughGuard(arguments []string) {
	var operands []string
	s.Command, s.oneLine = nil, false
	for ; len(arguments) > 0 && s.Command == nil; arguments = arguments[1:] {
		flag, value, joined := strings.Cut(arguments[0], "=")
		switch {
		case arguments[0] == "--":
			s.Command = arguments[1:]
			continue
		case !strings.HasPrefix(flag, "-"):
			operands = append(operands, arguments[0])
			continue
		case !joined && flag != "--observe" && len(arguments) > 1:
			value, arguments = arguments[1], arguments[1:]
		}
		if name, rest, _ := strings.Cut(value, "="); flag == "--env" {
			s.Env[name] = rest
		} else if name, rest, _ := strings.Cut(value, ":"); flag == "--header" {
			s.Headers[name] = strings.TrimSpace(rest)
		}
	}
	switch {
	case len(s.Command) > 0 && guardArguments(s.Command) == nil:
	case len(operands) == 2 && s.Command == nil:
		s.URL = operands[1]
	case len(operands) == 1 && s.Command == nil:
		s.guards = operands[0]
	default:
		s.Problem = "it runs ssx guard in a way that names no server"
	}
}
