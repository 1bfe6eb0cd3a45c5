package report

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

// at returns what a JSON value holds at a pointer, or nil.
func at(value any, path string) any {
	found, _ := pointer.Get(value, path)
	return found
}

func TestSARIFRulesHaveTheTextsThatGitHubRequires(t *testing.T) {
	log := fixture.JSON(t, render("sarif", compared(t, "[]", "[]"), Style{}))
	for i, rule := range finding.Rules() {
		for _, member := range []string{"shortDescription", "fullDescription", "help"} {
			text, _ := at(log, fmt.Sprintf("/runs/0/tool/driver/rules/%d/%s/text", i, member)).(string)
			if text == "" || len(text) > 1024 {
				t.Errorf("%s has the %s %q", rule, member, text)
			}
		}
	}
}

func TestSARIFPointsAtWholeLinesOfLocalFiles(t *testing.T) {
	const before = "[\n{\"name\": \"gone\"},\n{\"name\": \"b\"}]"
	const after = "{\"tools\": [\r\n{\"name\": \"b\", \"title\": \"é\"}\r\n]}"
	for _, test := range []struct {
		fetched string
		want    []string
	}{
		{"neither", []string{"new.json 2:1-2:28", "old.json 1:1-1:2", "old.json 2:1-2:18"}},
		{"baseline", []string{"new.json 1:1-1:12", "new.json 1:1-1:12", "new.json 2:1-2:28"}},
		{"source", []string{"old.json 1:1-1:2", "old.json 2:1-2:18", "old.json 3:1-3:15"}},
	} {
		r := compared(t, before, after)
		r.Findings = append(r.Findings, finding.Finding{Rule: finding.VersionTooLow, File: "old.json"})
		r.Subjects[0].Fetched = test.fetched == "baseline"
		r.Source.Fetched = test.fetched == "source"

		var got []string
		for _, result := range at(fixture.JSON(t, render("sarif", r, Style{})), "/runs/0/results").([]any) {
			place := at(result, "/locations/0/physicalLocation")
			got = append(got, fmt.Sprintf("%v %v:%v-%v:%v", at(place, "/artifactLocation/uri"),
				at(place, "/region/startLine"), at(place, "/region/startColumn"),
				at(place, "/region/endLine"), at(place, "/region/endColumn")))
			if at(result, "/partialFingerprints/primaryLocationLineHash") != at(result, "/partialFingerprints/ssx~1v1") {
				t.Errorf("GitHub would not use the fingerprint of %v", result)
			}
		}
		slices.Sort(got)
		if !slices.Equal(got, test.want) {
			t.Errorf("%s fetched: got %q, want %q", test.fetched, got, test.want)
		}
	}
}
