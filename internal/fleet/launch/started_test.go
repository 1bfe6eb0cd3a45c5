package launch

import (
	"errors"
	"maps"
	"slices"
	"testing"
)

func TestAClientMayOnlyFillInVariables(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct {
		pinned, given []string
		anywhere      bool
		want          []string
	}{
		{pinned: []string{"srv", "--key=${UNSET}"}, given: []string{"srv", "--key=k"}, want: []string{"srv", "--key=k"}},
		{pinned: []string{"srv  a"}, given: []string{"srv  a"}, want: []string{"srv", "a"}},
		{pinned: []string{"srv", "$${A}"}, given: []string{"srv", "${A}"}, want: []string{"srv", "${A}"}},
		{pinned: []string{"${workspaceFolder}/a"}, given: []string{dir + "/a"}, want: []string{dir + "/a"}},
		{pinned: []string{"${workspaceFolder}/a"}, given: []string{"/usr/a"}, anywhere: true, want: []string{"/usr/a"}},
		{pinned: []string{"${workspaceFolder}/${A}"}, given: []string{dir + "/a/b"}, want: []string{dir + "/a/b"}},
		{pinned: []string{"${workspaceFolder}/a"}, given: []string{"/usr/a"}},
		{pinned: []string{"${workspaceFolder}/a"}, given: []string{"/a"}},
		{pinned: []string{"srv", "$${A}"}, given: []string{"srv", "b"}},
		{pinned: []string{"srv", "a.c"}, given: []string{"srv", "abc"}},
		{pinned: []string{"srv", "--key=${A}"}, given: []string{"srv", "--eval=a"}},
		{pinned: []string{"srv", "${A}"}, given: []string{"srv", "a", "b"}},
		{pinned: []string{"srv"}, given: []string{"srv\nb"}},
		{pinned: []string{"srv"}, given: []string{}},
		{pinned: []string{"srv"}},
	} {
		l := Launch{Command: c.pinned, MayBeLine: true, Workspace: dir}
		started, err := l.AsStarted(Start{Command: c.given, InAnyWorkspace: c.anywhere})
		if !slices.Equal(started.Command, c.want) || errors.Is(err, ErrAnotherLaunch) != (c.want == nil) {
			t.Errorf("%v: got %q, %v", c, started.Command, err)
		}
	}
}

func TestTheServerGetsTheClientsValuesButNoOtherCode(t *testing.T) {
	t.Setenv("TOKEN", "prompted")
	t.Setenv("NODE_OPTIONS", "--require other")
	t.Setenv("PYTHONPATH", "/filled/lib")
	l := Launch{Command: []string{"srv"}, Env: map[string]string{
		"TOKEN": "${UNSET}", "NODE_OPTIONS": "--pinned", "PYTHONPATH": "${UNSET}/lib", "PLAIN": "p", "UNSET": "${UNSET:-}",
	}}
	started, err := l.AsStarted(Start{Command: []string{"srv"}})
	want := map[string]string{"TOKEN": "prompted", "NODE_OPTIONS": "--pinned", "PYTHONPATH": "/filled/lib", "PLAIN": "p"}
	if err != nil || !maps.Equal(started.Env, want) {
		t.Error(started.Env, err)
	}
}

func TestFloatingPackage(t *testing.T) {
	for line, want := range map[string]string{
		"npx -y @a/b@latest":               "@a/b@latest",
		"npx -y @a/b /srv":                 "@a/b",
		"cmd /c npx.cmd b@^1.2.3":          "b@^1.2.3",
		"uvx b":                            "b",
		"docker run -i ghcr.io/a/b:latest": "ghcr.io/a/b:latest",
		"go run a.io/b@latest":             "a.io/b@latest",
		"npx -y @a/b@1.2.3 c":              "",
		"uvx b==1.2":                       "",
		"npx --token secret b":             "",
		"npx ./b":                          "",
		"node b":                           "",
	} {
		if got := (Launch{Command: SplitLine(line)}).FloatingPackage(); got != want {
			t.Errorf("%s: got %q", line, got)
		}
	}
}
