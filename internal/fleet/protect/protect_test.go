package protect

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
)

// forms are entries as clients write them. Each has the server s, and no value but "secret" is worth keeping.
var forms = []struct{ name, file, before, after string }{
	{
		"a command", ".mcp.json",
		`{"mcpServers": {"s": {"command": "npx", "args": ["-y", "${V:-secret}"], "env": {"T": "secret"}}}}`,
		`{"mcpServers": {"s": {"command": "/bin/ssx", "args": [GUARD, "--", "npx", "-y", "${V:-secret}"], "env": {"T": "secret"}}}}`,
	},
	{
		"a whole line", ".cursor/mcp.json",
		"{\n\t\"mcpServers\": {\n\t\t\"s\": {\n\t\t\t\"command\": \"npx  -y secret\" // why\n\t\t}\n\t}\n}",
		"{\n\t\"mcpServers\": {\n\t\t\"s\": {\n\t\t\t\"command\": \"/bin/ssx\",\n\t\t\t\"args\": [GUARD, \"--\", \"npx  -y secret\"] // why\n\t\t}\n\t}\n}",
	},
	{
		"null for args", ".mcp.json",
		`{"mcpServers": {"s": {"args": null, "command": "srv"}}}`,
		`{"mcpServers": {"s": {"command": "/bin/ssx", "args": [GUARD, "--", "srv"]}}}`,
	},
	{
		"a prompt in a header", ".vscode/mcp.json",
		"{\"servers\": {\"s\": {\n  \"type\": \"sse\",\n  \"url\": \"https://h/secret\",\n  \"headers\": {\n    \"X-A_b\": \"${input:key}\", // secret\n  },\n}}}",
		"{\"servers\": {\"s\": {\n  \"type\": \"stdio\",\n  \"command\": \"/bin/ssx\",\n  \"args\": [GUARD],\n  \"env\": {\n" +
			"    \"SSX_URL\": \"https://h/secret\",\n    \"SSX_HEADER_X_A__b\": \"${input:key}\", // secret\n  },\n}}}",
	},
	{
		"headers beside variables", ".gemini/settings.json",
		`{"mcpServers": {"s": {"httpUrl": "https://h/secret", "url": "https://h/secret", "args": [], "env": {}, "headers": {"A": "secret"}, "trust": true}}}`,
		`{"mcpServers": {"s": {"command": "/bin/ssx", "args": [GUARD], "env": {"SSX_URL": "https://h/secret", "SSX_HEADER_A": "secret"}, "trust": true}}}`,
	},
	{
		"a nested command", ".zed/settings.json",
		`{"context_servers": {"s": {"command": {"path": "srv", "args": []}}}}`,
		`{"context_servers": {"s": {"command": {"path": "/bin/ssx", "args": [GUARD, "--", "srv"]}}}}`,
	},
	{
		"a nested transport", "cline.json",
		`{"mcpServers": {"s": {"transport": {"type": "streamableHttp", "url": "https://h/secret"}}}}`,
		`{"mcpServers": {"s": {"transport": {"type": "stdio", "command": "/bin/ssx", "args": [GUARD], "env": {"SSX_URL": "https://h/secret"}}}}}`,
	},
	{
		"one list", "opencode.json",
		`{"mcp": {"s": {"type": "local", "command": ["srv", "{env:V}"]}}}`,
		`{"mcp": {"s": {"type": "local", "command": ["/bin/ssx", GUARD, "--", "srv", "{env:V}"]}}}`,
	},
	{
		"one list for a URL", "opencode.json",
		`{"mcp": {"s": {"type": "remote", "url": "https://h/secret", "oauth": false, "headers": {"A": "{file:secret}"}}}}`,
		`{"mcp": {"s": {"type": "local", "command": ["/bin/ssx", GUARD], "environment": {"SSX_URL": "https://h/secret", "SSX_HEADER_A": "{file:secret}"}}}}`,
	},
	{
		"a table", ".codex/config.toml",
		"[mcp_servers.s]\ncommand = 'srv' # why\n\n[mcp_servers.s.env]\nT = 'secret'\n",
		"[mcp_servers.s]\ncommand = \"/bin/ssx\" # why\nargs = [GUARD, \"--\", 'srv']\n\n[mcp_servers.s.env]\nT = 'secret'\n",
	},
	{
		"keys with dots", ".codex/config.toml",
		"[mcp_servers]\ns.command = 'srv'\n",
		"[mcp_servers]\ns.command = \"/bin/ssx\"\ns.args = [GUARD, \"--\", 'srv']\n",
	},
	{
		"named variables", ".codex/config.toml",
		"[mcp_servers.s]\nurl = 'https://h/secret'\nbearer_token_env_var = 'T'\n\n[mcp_servers.s.http_headers]\nA = 'secret'\n\n" +
			"[mcp_servers.s.env_http_headers]\nB = 'V'\n",
		"[mcp_servers.s]\ncommand = \"/bin/ssx\"\nargs = [GUARD]\nenv_vars = ['V', 'T']\n\n[mcp_servers.s.env]\n" +
			"SSX_URL = 'https://h/secret'\nSSX_VARIABLE_OF_B = 'V'\nSSX_BEARER_VARIABLE = 'T'\nSSX_HEADER_A = 'secret'\n",
	},
	{
		"an inline table", ".codex/config.toml",
		"mcp_servers = {s = {url = 'https://h/secret', bearer_token_env_var = 'T'}}",
		"mcp_servers = {s = {command = \"/bin/ssx\", args = [GUARD], env_vars = ['T'], env = {SSX_URL = 'https://h/secret', SSX_BEARER_VARIABLE = 'T'}}}",
	},
	{
		"a list of lines", ".continue/mcpServers/a.yaml",
		"mcpServers:\n  - command: srv # why\n    name: s\n    args:\n      - ${{ secrets.V }}\n",
		"mcpServers:\n  - command: \"/bin/ssx\" # why\n    name: s\n    args:\n      - \"guard\"\n      - \"--config\"\n      - \"FILE\"\n" +
			"      - \"s\"\n      - \"--\"\n      - srv\n      - ${{ secrets.V }}\n",
	},
	{
		"request options", ".continue/mcpServers/a.yaml",
		"mcpServers:\n- name: s\n  url: https://h/secret?a=b\n  requestOptions:\n    headers:\n      A: Bearer ${{ secrets.V }}\n      B: secret\n  type: sse\n",
		"mcpServers:\n- name: s\n  command: \"/bin/ssx\"\n  args: [GUARD]\n  env:\n    SSX_URL: https://h/secret?a=b\n" +
			"    SSX_HEADER_A: Bearer ${{ secrets.V }}\n    SSX_HEADER_B: secret\n  type: \"stdio\"\n",
	},
	{
		"more request options", ".continue/mcpServers/a.yaml",
		"name: s\nurl: https://h/\nrequestOptions:\n  headers: {A: secret}\n  timeout: 5\n",
		"name: s\ncommand: \"/bin/ssx\"\nargs: [GUARD]\nenv:\n  SSX_URL: https://h/\n  SSX_HEADER_A: secret\nrequestOptions:\n  timeout: 5\n",
	},
}

// A site is a project that imports one file.
type site struct {
	testing.TB
	project, file string
}

func newSite(t testing.TB, name, text string) site {
	dir := t.TempDir()
	s := site{TB: t, project: filepath.Join(dir, "ssx.yaml"), file: filepath.Join(dir, name)}
	s.check(os.MkdirAll(filepath.Dir(s.file), 0o700))
	s.check(os.WriteFile(s.project, []byte("import: "+name), 0o600))
	s.write(text)
	return s
}

func (s site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) write(text string) { s.check(os.WriteFile(s.file, []byte(text), 0o600)) }

func (s site) read(path string) string {
	data, err := os.ReadFile(path)
	s.check(err)
	return string(data)
}

func (s site) load() *config.Project {
	project, err := config.Load(s.project)
	s.check(err)
	return project
}

// plan takes every usable entry for pinned. The scripts test real pins.
func (s site) plan() *Plan {
	project := s.load()
	plan := &Plan{project: project, memory: memoryIn(filepath.Join(project.Dir, ".ssx"))}
	var jobs []*job
	for _, server := range project.Servers {
		for _, entry := range project.EntriesOf(server.Name) {
			if entry.Problem == "" && entry.Guard == nil && !entry.Disabled {
				jobs = append(jobs, guardLine{"/bin/ssx", s.project}.jobFor(&fleet.Server{Server: server}, entry))
			}
		}
	}
	plan.edit(jobs)
	return plan
}

func (s site) protect() *Plan {
	s.Helper()
	plan := s.plan()
	if plan.Left != nil {
		s.Fatal(plan.Left)
	}
	s.check(plan.Apply())
	return plan
}

func (s site) undo() {
	s.Helper()
	plan, err := PrepareUndo(fleet.Options{ConfigFile: s.project, Warn: func(message string) { s.Error(message) }})
	s.check(err)
	if plan.Left != nil {
		s.Fatal(plan.Left)
	}
	s.check(plan.Apply())
}

func (s site) digest() string {
	digest, err := s.load().Servers[0].Digest()
	s.check(err)
	return digest
}

func (s site) expect(want string) {
	s.Helper()
	if got := s.read(s.file); got != want {
		s.Errorf("the file holds\n%s\nand not\n%s", got, want)
	}
}

func utf16(text string) string {
	encoded := []byte{0xff, 0xfe}
	for _, b := range []byte(text) {
		encoded = append(encoded, b, 0)
	}
	return string(encoded)
}

var savings = map[string]func(string) string{
	"as it is": func(text string) string { return text },
	"CRLF":     func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"BOM":      func(text string) string { return "\ufeff" + text },
	"UTF-16":   utf16,
}

func TestEachFormIsRewrittenAndRestored(t *testing.T) {
	for _, form := range forms {
		for saving, save := range savings {
			t.Run(form.name+", "+saving, func(t *testing.T) {
				s := newSite(t, form.file, save(form.before))
				digest := s.digest()
				plan := s.protect()
				after := strings.ReplaceAll(form.after, "GUARD", `"guard", "--config", "FILE", "s"`)
				s.expect(save(strings.ReplaceAll(after, "FILE", s.project)))
				if s.digest() != digest {
					t.Error("the digest has changed")
				}
				told := s.read(plan.memory.path) + plan.Edits[0].Before + plan.Edits[0].After
				if strings.Contains(told, "secret") {
					t.Errorf("a value is remembered or shown: %s", told)
				}
				s.undo()
				s.expect(save(form.before))
			})
		}
	}
}

func TestEachFormIsRestoredWithoutTheMemory(t *testing.T) {
	for _, form := range forms {
		t.Run(form.name, func(t *testing.T) {
			s := newSite(t, form.file, form.before)
			digest := s.digest()
			s.check(os.Remove(s.protect().memory.path))
			s.undo()
			if text := s.read(s.file); s.digest() != digest || strings.Contains(text, "ssx") || strings.Contains(text, "SSX") {
				t.Errorf("it is not restored: %s", text)
			}
		})
	}
}

func TestUndoKeepsLaterEdits(t *testing.T) {
	const remote = `{"mcpServers": {"s": {"type": "http", "url": "https://h/", "headers": {"A": "old"}}}}`
	const sse = `{"mcpServers": {"s": {"type": "sse", "url": "https://h/"}}}`
	const local = `{"mcpServers": {"s": {"command": "srv"}}}`
	for _, c := range []struct{ before, old, edited, want string }{
		{remote, `"old"`, `"new"`, strings.Replace(remote, "old", "new", 1)},
		{remote, `"old"`, `"old", "SSX_HEADER_B": "b"`, strings.Replace(remote, `"old"`, `"old", "B": "b"`, 1)},
		{remote, `{"s"`, `{"a": {"command": "a"}, "s"`, strings.Replace(remote, `{"s"`, `{"a": {"command": "a"}, "s"`, 1)},
		{sse, `"https://h/"`, `"https://h/", "T": "t"`, strings.Replace(sse, `/"`, `/", "env": {"T": "t"}`, 1)},
		{remote, `"old"`, `"old", "T": "t"`, strings.Replace(remote, `"old"}`, `"old"}, "env": {"T": "t"}`, 1)},
		{sse, `"https://h/"`, `"https://h/", "SSX_HEADER_B": "b"`, strings.Replace(sse, `/"`, `/", "headers": {"B": "b"}`, 1)},
		{local, `"srv"]`, `"srv", "more"]`, `{"mcpServers": {"s": {"command": "srv", "args": ["more"]}}}`},
		{local, `"guard", `, `"guard", "--observe", `, local},
		{local, `, "args"`, `, /* why */ "args"`, `{"mcpServers": {"s": {"command": "srv" /* why */ }}}`},
	} {
		s := newSite(t, ".mcp.json", c.before)
		s.protect()
		s.write(strings.Replace(s.read(s.file), c.old, c.edited, 1))
		s.undo()
		s.expect(c.want)
	}
}

// Gemini tells SSE from streamable HTTP by the key of the URL.
func TestUndoKeepsTheKeyOfTheURL(t *testing.T) {
	s := newSite(t, ".gemini/settings.json", `{"mcpServers": {"s": {"url": "https://h/"}}}`)
	s.protect()
	s.write(strings.Replace(s.read(s.file), `"SSX_URL"`, `"SSX_HEADER_B": "b", "SSX_URL"`, 1))
	s.undo()
	s.expect(`{"mcpServers": {"s": {"url": "https://h/", "headers": {"B": "b"}}}}`)
}

func TestUndoRefusesToLoseALaterEdit(t *testing.T) {
	const remote = `{"mcpServers": {"s": {"url": "https://h/", "headers": {"A": "old"}}}}`
	const table = "[mcp_servers.s]\nurl = 'https://h/'\nbearer_token_env_var = 'T'\n"
	for _, c := range []struct{ file, before, old, edited, reason string }{
		{".mcp.json", remote, `"env"`, `"headers": {"A": "new"}, "env"`, "it has headers"},
		{".mcp.json", remote, `"command"`, `"headers": {}, "command"`, `already has "headers"`},
		{".mcp.json", remote, `"env"`, `"url": "https://h/", "env"`, "it has a URL"},
		{".mcp.json", remote, `"command"`, `"url": "", "command"`, `already has "url"`},
		{".codex/config.toml", table, "['T']", "['T', 'MORE']", "variable MORE"},
		{".codex/config.toml", table, "SSX_URL", "MORE = 'm', SSX_URL", "variable MORE"},
	} {
		s := newSite(t, c.file, c.before)
		s.protect()
		s.write(strings.Replace(s.read(s.file), c.old, c.edited, 1))
		plan, err := PrepareUndo(fleet.Options{ConfigFile: s.project})
		s.check(err)
		if !plan.IsEmpty() || len(plan.Left) != 1 || !strings.Contains(plan.Left[0].Reason, c.reason) {
			t.Errorf("%s: got %v, want %s", c.edited, plan.Left, c.reason)
		}
	}
}

func TestWhatCannotBeRewrittenIsLeftWithAReason(t *testing.T) {
	for _, c := range []struct{ file, text, reason string }{
		{".mcp.json", `{"mcpServers": {"s": {"url": "https://h/", "headers": {"a.b": "c"}}}}`, `header "a.b"`},
		{".mcp.json", `{"mcpServers": {"s": {"url": "https://h/", "env": {}, "headers": {/* c */}}}}`, "comment"},
		{".mcp.json", `{"mcpServers": {"s": {"url": "https://h/", "args": ["a"]}}}`, `already has "args"`},
		{".mcp.json", `{"mcpServers": {"s": {"command": "srv", "env": {"SSX_HOME": "h"}}}}`, "it sets SSX_HOME"},
		{".amazonq/mcp.json", `{"mcpServers": {"s": {"command": "$BIN/srv"}}}`, "another launch"},
		{".continue/mcpServers/a.yaml", "mcpServers:\n- name: s\n  command: srv\n  args: &shared [a]\n", "anchor"},
		{".continue/mcpServers/a.yaml", "mcpServers:\n- name: s\n  command: >-\n    srv\n", "several lines"},
	} {
		plan := newSite(t, c.file, c.text).plan()
		if !plan.IsEmpty() || len(plan.Left) != 1 || !strings.Contains(plan.Left[0].Reason, c.reason) {
			t.Errorf("%s: got %v, want %s", c.text, plan.Left, c.reason)
		}
	}
}

func TestAFileThatChangedAfterItWasReadIsLeft(t *testing.T) {
	s := newSite(t, forms[0].file, forms[0].before)
	plan := s.plan()
	s.write(forms[0].before + "\n")
	if err := plan.Apply(); err == nil || !strings.Contains(err.Error(), "has changed since it was read") {
		t.Error(err)
	}
	s.expect(forms[0].before + "\n")
}

func TestAProgramThatWillNotLast(t *testing.T) {
	for _, c := range []struct {
		program, project string
		lasts            bool
	}{
		{"/usr/local/bin/ssx", "/srv/p", true},
		{"/tmp/ssx", "/tmp/p", true},
		{"/tmp/ssx", "/srv/p", false},
		{"/tmp/go-build123/b001/exe/ssx", "/tmp/p", false},
		{"/home/me/.cache/go-build/ab/cd-d/ssx", "/srv/p", false},
		{"/home/me/.npm/_npx/1a/node_modules/ssx/ssx", "/srv/p", false},
	} {
		if err := checkLasts(c.program, c.project); (err == nil) != c.lasts {
			t.Errorf("%v: %v", c, err)
		}
	}
}

// Whatever a config holds, protect leaves it or keeps its launches, and undo gives its bytes back.
func FuzzProtectAndUndo(f *testing.F) {
	for i, form := range forms {
		f.Add(uint(i), []byte(form.before))
	}
	f.Fuzz(func(t *testing.T, form uint, before []byte) {
		if bytes.Contains(before, []byte("guard")) {
			t.Skip("undo would restore that entry too")
		}
		s := newSite(t, forms[form%uint(len(forms))].file, string(before))
		plan := s.plan()
		if plan.IsEmpty() {
			return
		}
		digest := s.digest()
		s.check(plan.Apply())
		if s.digest() != digest {
			t.Error("the digest has changed")
		}
		s.undo()
		s.expect(string(before))
	})
}
