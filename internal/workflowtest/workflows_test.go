// Package workflowtest runs the workflows in examples/github, one after the other, in scratch git repositories.
// ssx, the Action, git and npm are real. GitHub's runner, its own actions and the npm registry are stand-ins.
package workflowtest

import (
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestWorkflows(t *testing.T) {
	repository, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	settings, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	goDirs := strings.Split(string(settings), "\n")

	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			server := httptest.NewServer(&registry{tarballs: map[string][]byte{}, versions: map[string]any{}})
			env.Defer(server.Close)
			env.Setenv("NPM_CONFIG_REGISTRY", server.URL)
			env.Setenv("REGISTRY_HOST", server.Listener.Addr().String())
			env.Setenv("REPO", repository)
			env.Setenv("HOME", filepath.Join(env.WorkDir, "user"))
			// The Action builds ssx, and finds all that it needs in these.
			env.Setenv("GOCACHE", goDirs[0])
			env.Setenv("GOMODCACHE", goDirs[1])
			env.Setenv("GOPROXY", "off")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"workflow": runWorkflow, "setting": setting},
	})
}

// setting NAME FILE gives a secret or a variable, such as vars.SSX_TRUST, the text of a file.
func setting(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile(args[1])))
}
