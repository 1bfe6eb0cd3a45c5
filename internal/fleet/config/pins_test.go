package config

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// loadWith writes files into the current folder, and loads the project there.
func loadWith(t *testing.T, files map[string]string) *Project {
	t.Helper()
	writeFiles(t, files)
	p, err := Load(DefaultFile)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func ownServer(t *testing.T, entry string) *Server {
	t.Helper()
	return loadWith(t, map[string]string{DefaultFile: "servers: {s: " + entry + "}"}).Servers[0]
}

func importedServer(t *testing.T, file, entry string) *Server {
	t.Helper()
	return loadWith(t, map[string]string{
		DefaultFile: "import: '" + file + "'",
		file:        `{"mcpServers": {"s": ` + entry + `}}`,
	}).Servers[0]
}

func fitsPinOf(t *testing.T, s, pinned *Server) bool {
	t.Helper()
	pin, _ := pinned.Digest()
	own, _ := s.Digest()
	digests, err := s.Digests()
	if err != nil || digests[0] != own {
		t.Fatal(digests, err)
	}
	return slices.Contains(digests, pin)
}

// These digests were made by the first release, and users' manifests hold their like.
func TestDigestsNeverChange(t *testing.T) {
	inFolder(t, nil)
	for want, s := range map[string]*Server{
		"sha256:837c8132a03442a24ba99dfe4184a113741ce9cb18c463f98f84477c5e21f979": ownServer(t, `{command: [x, 1.10], cwd: a, env: {T: '${A}<', PATH: '/b&'}}`),
		"sha256:9c30ad2bfa5dbca5d77348402dec8e5181a6c3aa919434527aead1d894116c81": ownServer(t, `{url: 'https://a', headers: {H: v}, oauth: {issuer: i, client_id: c, client_secret: s}}`),
		"sha256:b3d11c9f017d9d8f4dfa442903bf30f7c2c869579da8b92e244c4ac10772ecc1": importedServer(t, "sub/.mcp.json", `{"command": "x y", "args": ["z"]}`),
		"sha256:ae45ebee028fd19f7a9dbbc10f7301677539d7a893de5fb8c40853a4a5b7eaa8": importedServer(t, ".mcp.json", `{"command": "ssx guard --env A=b m.json -- x y"}`),
	} {
		if got, _ := s.Digest(); got != want {
			t.Errorf("%+v has the digest %s", s.Launch, got)
		}
	}
}

func TestAMovedEntryKeepsItsPin(t *testing.T) {
	const cursor = ".cursor/mcp.json"
	for _, c := range []struct {
		file, entry, own string
		same             bool
	}{
		{cursor, `{"command": "x", "args": ["y"]}`, `{command: [x, y]}`, true},
		{cursor, `{"command": "x", "args": ["y", "a b"]}`, `{command: 'x y "a b"'}`, true},
		{cursor, `{"command": "uv run", "args": ["y"]}`, `{command: [uv, run, y]}`, true},
		{cursor, `{"command": "./my prog", "args": ["y"]}`, `{command: [./my prog, y]}`, true},
		{cursor, `{"command": "x", "cwd": "${workspaceFolder}"}`, `{command: [x]}`, true},
		{cursor, `{"command": "x", "args": ["${workspaceFolder}"]}`, `{command: [x, '${workspaceFolder}']}`, true},
		{cursor, `{"command": "x", "env": {"K": "${env:V}"}}`, `{command: x, env: {K: '${V}'}}`, true},
		{cursor, `{"url": "https://a", "headers": {"K": "v"}}`, `{url: 'https://a', headers: {K: v}}`, true},
		{cursor, `{"command": "ssx guard --ca a --cert b --cert-key c m https://a"}`, `{url: 'https://a', tls: {ca: a, cert: b, key: c}}`, true},
		{cursor, `{"command": "ssx guard --ca a m https://a", "cwd": "sub"}`, `{url: 'https://a', tls: {ca: sub/a}}`, true},
		{"~/" + cursor, `{"command": "x", "args": ["y"]}`, `{command: [x, y]}`, true},
		{"sub/" + cursor, `{"command": "x", "args": ["y"]}`, `{command: [x, y], cwd: sub}`, true},
		{"sub/" + cursor, `{"command": "x", "cwd": "a"}`, `{command: [x], cwd: sub/a}`, true},
		{"~/work/" + cursor, `{"command": "x"}`, `{command: [x], cwd: ~/work}`, true},

		{cursor, `{"command": "ssx guard --ca a m https://a"}`, `{url: 'https://a'}`, false},
		{cursor, `{"command": "x y", "args": ["z"]}`, `{command: [x y, z]}`, false},
		{cursor, `{"command": "x", "args": ["y z"]}`, `{command: x y z}`, false},
		{cursor, `{"command": "./my prog", "args": ["y"]}`, `{command: [./my, prog, y]}`, false},
		{cursor, `{"command": "x", "cwd": "sub"}`, `{command: [x]}`, false},
		{"sub/" + cursor, `{"command": "x"}`, `{command: [x]}`, false},
		{"sub/" + cursor, `{"command": "x", "cwd": "a"}`, `{command: [x], cwd: a}`, false},
		{"sub/" + cursor, `{"command": "${workspaceFolder}/x"}`, `{command: '${workspaceFolder}/x', cwd: sub}`, false},
	} {
		inFolder(t, map[string]string{"my prog": ""})
		imported := importedServer(t, c.file, c.entry)
		own := ownServer(t, c.own)
		if fitsPinOf(t, own, imported) != c.same || fitsPinOf(t, imported, own) != c.same {
			t.Errorf("%s in %s and %s: want the same launch to be %v", c.entry, c.file, c.own, c.same)
		}
	}
}

func TestDifferenceFrom(t *testing.T) {
	inFolder(t, nil)
	for _, c := range []struct{ pinned, now, want string }{
		{`{command: x y}`, `{command: [x, y], env: {K: v}}`, "the variable K is new"},
		{`{command: x}`, `{command: x, env: {K: v, L: v}}`, "every variable is new"},
		{`{command: x, env: {K: v}}`, `{command: x, env: {K: '${V}'}}`, "the variable K did not come from your V"},
		{`{url: 'http://a'}`, `{url: 'http://a', headers: {K: v}}`, "the header K is new"},
		{`{command: x z}`, `{command: x y z}`, "the argument y is new"},
		{`{command: x}`, `{command: x --token hunter2}`, "the arguments --token … are new"},
		{`{command: x}`, `{command: x, cwd: a}`, "it was pinned to run in the project's folder"},
		{`{command: x y}`, `{command: x z}`, ""},
		{`{command: x y}`, `{command: [x, y]}`, ""},
	} {
		pin, _ := ownServer(t, c.pinned).Digest()
		if got := ownServer(t, c.now).DifferenceFrom(pin); got != c.want {
			t.Errorf("%s after %s: got %q", c.now, c.pinned, got)
		}
	}
}

func TestClientEntries(t *testing.T) {
	const project = "import: [FILE]\ntrust: key.pub\nservers:\n" +
		"  s: {command: [x, '${PACKAGE}', '${TOKEN}'], policy: rules}\n" +
		"  u: {url: 'https://a/mcp', oauth: {issuer: i, client_id: c, client_secret: s}}\n" +
		"  t: {url: 'https://a/mcp', tls: {ca: ca.pem, cert: c.pem, key: k.pem}}\n"
	const source = " -- x ${PACKAGE} ${TOKEN}"
	for _, c := range []struct {
		name, line, more string
		inUserFile       bool
		want             Relation
	}{
		{name: "s", line: "x ${PACKAGE} ${TOKEN}", want: SameLaunch},
		{name: "u", more: `"url": "https://a/mcp"`, want: SameLaunch},
		{name: "u", more: `"url": "https://a/other"`},
		{name: "u", more: `"url": "https://a/mcp", "headersHelper": "x"`},
		{name: "s", line: "x other"},
		{name: "s", line: "x ${PACKAGE} ${TOKEN}", more: `"cwd": "sub"`},
		{name: "s", line: "x ${PACKAGE} ${TOKEN}", more: `"env": {"NODE_OPTIONS": "y"}`},
		{name: "s", line: "x ${PACKAGE} ${TOKEN}", more: `"envFile": "gone"`},
		{name: "s", more: `"settings": {}`},

		{name: "s", line: "ssx guard s", want: Guarded},
		{name: "s", line: "/bin/ssx guard s --audit log --timeout=1m --context chat", want: Guarded},
		{name: "s", line: "ssx guard --config ../ssx.yaml s", more: `"cwd": "sub"`, want: Guarded},
		{name: "s", line: "ssx guard --trust key.pub --policy ./rules/ s", want: Guarded},
		{name: "s", line: "ssx guard s", more: `"env": {"TOKEN": "t", "PATH": "${PATH}"}`, want: Guarded},
		{name: "s", line: "ssx guard --config HERE/ssx.yaml s", inUserFile: true, want: Guarded},
		{name: "s", line: "ssx guard --threshold 2 --state /var/ssx s", want: Guarded},
		{name: "s", line: "ssx guard --observe=false s", want: Guarded},
		{name: "s", line: "ssx guard --observe s", want: Observed},
		{name: "s", line: "ssx guard -observe s", want: Observed},
		{name: "s", line: "ssx guard --observe u"},
		{name: "s", line: "ssx guard s", inUserFile: true},
		{name: "s", line: "ssx guard s", more: `"cwd": "sub"`},
		{name: "s", line: "ssx guard --config sub/ssx.yaml s"},
		{name: "s", line: "ssx guard --config ssx.yaml -config=other.yaml s"},
		{name: "s", line: "ssx guard --trust other.pub s"},
		{name: "s", line: "ssx guard --policy lax s"},
		{name: "s", line: "ssx guard --env A=b s"},
		{name: "s", line: "ssx guard --unknown=1 s"},
		{name: "s", line: "ssx guard s", more: `"env": {"SSX_TRUST": "other.pub"}`},
		{name: "s", line: "ssx guard s", more: `"env": {"SSX_HOME": "other"}`},
		{name: "s", line: "ssx guard s", more: `"env": {"PATH": "other"}`},
		{name: "s", line: "ssx guard s", more: `"env": {"PACKAGE": "other"}`},
		{name: "s", line: "node other.js ssx guard s"},
		{name: "s", line: "ssx guard"},

		{name: "s", line: "ssx guard manifests/s.json" + source, want: Guarded},
		{name: "s", line: "ssx guard manifests/s.json" + source, more: `"env": {"SSX_TRUST": "key.pub"}`, want: Guarded},
		{name: "u", line: "ssx guard --oauth-issuer i manifests/u.json https://a/mcp", want: Guarded},
		{name: "u", line: "ssx guard --oauth-issuer other manifests/u.json https://a/mcp"},
		{name: "u", line: "ssx guard manifests/u.json https://other/mcp"},
		{name: "s", line: "ssx guard manifests/u.json" + source},
		{name: "s", line: "ssx guard manifests/s.json -- other"},
		{name: "s", line: "ssx guard -env PATH=other manifests/s.json" + source},
		{name: "s", line: "ssx guard" + source},
		{name: "s", line: "ssx guard -- x", more: `"url": "https://a"`},

		{name: "t", more: `"url": "https://a/mcp"`, want: SameLaunch},
		{name: "t", line: "ssx guard t", want: Guarded},
		{name: "t", line: "ssx guard --ca other.pem t"},
		{name: "t", line: "ssx guard --ca ./ca.pem --cert HERE/c.pem --cert-key k.pem manifests/t.json https://a/mcp", want: Guarded},
		{name: "t", line: "ssx guard --ca other.pem --cert c.pem --cert-key k.pem manifests/t.json https://a/mcp"},
		{name: "t", line: "ssx guard --ca ca.pem manifests/t.json https://a/mcp"},
		{name: "u", line: "ssx guard --ca ca.pem manifests/u.json https://a/mcp"},
	} {
		inFolder(t, map[string]string{"sub/ssx.yaml": ""})
		here, _ := os.Getwd()
		file := ".mcp.json"
		if c.inUserFile {
			file = "~/.claude.json"
		}
		entry := `"command": "` + strings.ReplaceAll(c.line, "HERE", here) + `", ` + c.more
		p := loadWith(t, map[string]string{
			DefaultFile: strings.Replace(project, "FILE", file, 1),
			file:        `{"mcpServers": {"` + c.name + `": {` + entry + `}}}`,
		})
		servers, _ := p.Select([]string{c.name})
		got := servers[0].ClientEntries
		if len(got) != 1 || got[0].Relation != c.want || (got[0].Reason != "") != (c.want == Differs) {
			t.Errorf("%s: got %+v, want relation %d", entry, got, c.want)
		}
	}
}

func TestEveryEnabledEntryOfAnEnabledServerIsCompared(t *testing.T) {
	inFolder(t, nil)
	p := loadWith(t, map[string]string{
		DefaultFile: "import: [.mcp.json, .cursor/mcp.json, opencode.json]\n" +
			"servers: {a: {command: x}, b: {disabled: true}}",
		".mcp.json":        `{"mcpServers": {"a": {"command": "y"}, "b": {"command": "y"}, "c": {"command": "y"}}}`,
		".cursor/mcp.json": `{"mcpServers": {"a": {"command": "z"}}}`,
		"opencode.json":    `{"mcp": {"a": {"command": ["y"], "enabled": false}}}`,
	})
	a := p.Servers[0].ClientEntries
	if len(a) != 2 || a[0].Place != ".mcp.json:1" || a[1].Client != "cursor" || a[0].Digest == a[1].Digest {
		t.Errorf("a has %+v", a)
	}
	for _, s := range p.Servers[1:] {
		if s.ClientEntries != nil {
			t.Errorf("%s has %+v", s.Name, s.ClientEntries)
		}
	}
}
