package suspect

import (
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/manifest"
)

var toolFolder = flag.String("tools", "", "a folder of JSON files with honest tools, to count false alarms in")

// TestFalseAlarms allows one honest tool in 1,000 to be flagged. With -v it prints the count and each alarm.
// A tool that several files hold in the same form counts once.
func TestFalseAlarms(t *testing.T) {
	flagged := map[string]bool{} // by the tool's canonical form
	alarms := 0
	for _, surface := range honestServers(t) {
		server := NewServer(surface)
		for _, tool := range surface.Tools {
			form, err := canon.JCS(map[string]any(tool))
			if err != nil {
				t.Fatal(err)
			}
			if flagged[string(form)] {
				continue
			}
			spots := server.In(map[string]any(tool), tool)
			flagged[string(form)] = len(spots) > 0
			if len(spots) > 0 {
				alarms++
				t.Logf("%s, %s: %s", surface.Server.Name, tool.Name(), spots[0].Why())
			}
		}
	}
	t.Logf("%d of %d distinct tools are flagged", alarms, len(flagged))
	if len(flagged) == 0 {
		t.Error("the folder holds no tools")
	}
	if alarms*1000 > len(flagged) {
		t.Error("that is more than 1 in 1,000")
	}
}

// honestServers reads every JSON file in and below the folder of -tools, or in the optional data sets.
func honestServers(t testing.TB) (servers []*manifest.Surface) {
	folders := []string{*toolFolder}
	if *toolFolder == "" {
		folders = slices.Concat(fixture.Shared(t, "descriptions"), fixture.Shared(t, "corpus"))
	}
	for _, folder := range folders {
		err := fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
			if filepath.Ext(name) == ".json" {
				servers = append(servers, serversIn(t, filepath.Join(folder, name))...)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return servers
}

// serversIn reads one server as {"tools": […]}, or several as {"NAME": […], …}.
func serversIn(t testing.TB, file string) (servers []*manifest.Surface) {
	lists, _ := fixture.JSON(t, fixture.Read(t, file)).(map[string]any)
	if tools, isOneServer := lists["tools"]; isOneServer {
		info, _ := lists["serverInfo"].(map[string]any)
		name, _ := info["name"].(string)
		lists = map[string]any{name: tools}
	}
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		surface := &manifest.Surface{}
		surface.Server.Name = name
		tools, _ := lists[name].([]any)
		for _, tool := range tools {
			def, isObject := tool.(map[string]any)
			if !isObject {
				t.Fatalf("%s: a tool of %q is not an object", file, name)
			}
			surface.Tools = append(surface.Tools, def)
		}
		servers = append(servers, surface)
	}
	return servers
}
