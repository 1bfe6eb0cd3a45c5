package workflowtest

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v3"
)

type step struct {
	ID, If, Run, Uses string
	With, Env         map[string]string
}

// A job runs steps in a fresh folder.
type job struct {
	ts         *testscript.TestScript
	repository string
	workspace  string
	artifacts  string
	// values holds what expressions can name, other than secrets and variables.
	values map[string]string
	failed bool
}

// workflow FILE REPOSITORY runs a workflow on the repository's last commit, and prints its log.
// The jobs run in the file's order, until one fails. The job's summary goes to summary.md.
func runWorkflow(ts *testscript.TestScript, mustFail bool, args []string) {
	var workflow struct{ Jobs yaml.Node }
	readYAML(ts, filepath.Join("examples", "github", args[0]), &workflow)
	ts.Check(os.WriteFile(scratch(ts, "summary.md"), nil, 0o600))
	artifacts := newFolder(ts)

	failed := false
	// The node holds each job's name and then the job.
	for i := 1; i < len(workflow.Jobs.Content) && !failed; i += 2 {
		var definition struct{ Steps []step }
		ts.Check(workflow.Jobs.Content[i].Decode(&definition))
		j := &job{ts: ts, repository: ts.MkAbs(args[1]), workspace: newFolder(ts), artifacts: artifacts}
		j.values = map[string]string{"github.run_id": filepath.Base(artifacts), "github.run_attempt": "1"}
		for _, s := range definition.Steps {
			j.run(s)
		}
		failed = j.failed
	}
	if failed != mustFail {
		ts.Fatalf("the workflow failed: %v", failed)
	}
}

func readYAML(ts *testscript.TestScript, path string, into any) {
	text := ts.ReadFile(filepath.Join(ts.Getenv("REPO"), path))
	ts.Check(yaml.Unmarshal([]byte(text), into))
}

func newFolder(ts *testscript.TestScript) string {
	folder, err := os.MkdirTemp(scratch(ts, "."), "run-")
	ts.Check(err)
	return folder
}

func (j *job) run(s step) {
	if !j.holds(s.If) {
		return
	}
	s.With = j.expand(s.With)
	s.Env = j.expand(s.Env)
	action, _, _ := strings.Cut(s.Uses, "@")
	switch action {
	case "":
		j.shell(s)
	case "ssx-mcp/ssx":
		j.runAction(s)
	default:
		j.standIn(action, s.With)
	}
}

// holds knows the conditions that the examples use.
func (j *job) holds(condition string) bool {
	switch condition {
	case "":
		return !j.failed
	case "${{ always() }}":
		return true
	case "${{ !cancelled() && hashFiles('ssx.sarif') != '' }}":
		_, err := os.Stat(filepath.Join(j.workspace, "ssx.sarif"))
		return err == nil
	}
	j.ts.Fatalf("the runner does not know the condition %s", condition)
	return false
}

var expression = regexp.MustCompile(`\$\{\{ (\S+) \}\}`)

// expand fills in expressions. The secrets and variables come from the command setting.
func (j *job) expand(texts map[string]string) map[string]string {
	expanded := map[string]string{}
	for key, text := range texts {
		expanded[key] = expression.ReplaceAllStringFunc(text, func(match string) string {
			name := expression.FindStringSubmatch(match)[1]
			return cmp.Or(j.values[name], j.ts.Getenv(name))
		})
	}
	return expanded
}

// runAction runs the steps of action.yml.
func (j *job) runAction(caller step) {
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct{ Steps []step }
	}
	readYAML(j.ts, "action.yml", &action)
	for name, input := range action.Inputs {
		j.values["inputs."+name] = cmp.Or(caller.With[name], input.Default)
	}
	for _, s := range action.Runs.Steps {
		if s.Uses != "" {
			j.ts.Fatalf("the Action uses %s, which may change the caller's later steps", s.Uses)
		}
		s.Env = j.expand(s.Env)
		maps.Copy(s.Env, caller.Env)
		j.shell(s)
	}
}

// inherited names the script's variables that a step gets. Secrets are not among them.
var inherited = []string{"PATH", "HOME", "GOCACHE", "GOMODCACHE", "GOPROXY", "NPM_CONFIG_REGISTRY", "GITHUB_REF_NAME"}

func (j *job) shell(s step) {
	outputs := filepath.Join(newFolder(j.ts), "outputs")
	j.ts.Check(os.WriteFile(outputs, nil, 0o600))

	command := exec.Command("bash", "-e", "-c", s.Run)
	command.Dir = j.workspace
	command.Stdout = j.ts.Stdout()
	command.Stderr = j.ts.Stdout()
	command.Env = []string{
		"CI=true",
		"GITHUB_ACTION_PATH=" + j.ts.Getenv("REPO"),
		"GITHUB_OUTPUT=" + outputs,
		"GITHUB_STEP_SUMMARY=" + scratch(j.ts, "summary.md"),
		// All jobs share this folder, so that ssx is built once.
		"RUNNER_TEMP=" + scratch(j.ts, "."),
	}
	for _, name := range inherited {
		command.Env = append(command.Env, name+"="+j.ts.Getenv(name))
	}
	for name, value := range s.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	if err := command.Run(); err != nil {
		fmt.Fprintln(j.ts.Stdout(), "The step failed:", err)
		j.failed = true
	}

	for line := range strings.Lines(j.ts.ReadFile(outputs)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		j.values["steps."+s.ID+".outputs."+name] = value
	}
}

// scratch returns a path in the script's own folder, wherever the script has gone since.
func scratch(ts *testscript.TestScript, name string) string {
	return filepath.Join(ts.Getenv("WORK"), name)
}
