package workflowtest

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// standIn does what the examples need of one of GitHub's own actions.
func (j *job) standIn(action string, with map[string]string) {
	path := filepath.Join(j.workspace, with["path"])
	artifact := filepath.Join(j.artifacts, with["name"])
	cache := scratch(j.ts, "cache")
	switch action {
	case "actions/checkout":
		j.shell(step{Run: `git clone --quiet "$ORIGIN" .`, Env: map[string]string{"ORIGIN": j.repository}})
	case "actions/setup-node":
		// The script has pointed npm at its own registry.
	case "actions/upload-artifact":
		j.ts.Check(os.Mkdir(artifact, 0o700))
		j.ts.Check(os.Link(path, filepath.Join(artifact, with["path"])))
	case "actions/download-artifact":
		j.ts.Check(os.CopyFS(path, os.DirFS(artifact)))
	case "actions/cache/restore":
		if _, err := os.Stat(cache); err == nil {
			j.ts.Check(os.CopyFS(path, os.DirFS(cache)))
		}
	case "actions/cache/save":
		j.ts.Check(os.RemoveAll(cache))
		j.ts.Check(os.CopyFS(cache, os.DirFS(path)))
	case "github/codeql-action/upload-sarif":
		j.showAlerts(with["sarif_file"])
	default:
		j.ts.Fatalf("the runner has no stand-in for %s", action)
	}
}

// showAlerts prints each result with the committed line that it points at. There must be such a line.
func (j *job) showAlerts(file string) {
	var log struct {
		Runs []struct {
			Results []struct {
				RuleID, Level string
				Locations     []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine int }
					}
				}
			}
		}
	}
	j.ts.Check(json.Unmarshal([]byte(j.ts.ReadFile(filepath.Join(j.workspace, file))), &log))
	fmt.Fprintln(j.ts.Stdout(), "alerts:", len(log.Runs[0].Results))
	for _, result := range log.Runs[0].Results {
		place := result.Locations[0].PhysicalLocation
		uri := place.ArtifactLocation.URI
		committed, err := exec.Command("git", "-C", j.repository, "show", "HEAD:"+uri).Output()
		lines := strings.Split(string(committed), "\n")
		if err != nil || place.Region.StartLine > len(lines) {
			j.ts.Fatalf("%s points at %s:%d, which is not in the repository", result.RuleID, uri, place.Region.StartLine)
		}
		line := strings.TrimSpace(lines[place.Region.StartLine-1])
		fmt.Fprintf(j.ts.Stdout(), "%s %s in %s: %s\n", result.Level, result.RuleID, uri, line)
	}
}
