package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check/suspect"
	"github.com/ssx-mcp/ssx/manifest"
)

// Across returns what is wrong only because servers stand together: tools that
// share a name, and orders about another server's tool. It repeats nothing that
// [Surface] reports. Both maps are keyed by the project's names for its servers,
// and a server without findings has no entry.
func Across(surfaces map[string]*manifest.Surface) map[string][]finding.Finding {
	project := suspect.NewProject(surfaces)
	foreignOrders := func(s subject) []finding.Finding {
		return s.suspectFindings(project.In(s.server, s.value(), s.tool()))
	}
	findings := shadowedTools(surfaces)
	for server, surface := range surfaces {
		found := run([]check{{appliesTo: everything, find: foreignOrders}}, subjectsOf(surface))
		if len(found) > 0 {
			findings[server] = append(findings[server], found...)
		}
	}
	return findings
}

// An offer is a tool on one server.
type offer struct {
	server string
	tool   manifest.Definition
	// hashOnly is true if a manifest holds the hash of the tool in place of its schemas.
	hashOnly bool
}

// shadowedTools reports, on each server that has it, a tool name whose definitions differ between servers.
func shadowedTools(surfaces map[string]*manifest.Surface) map[string][]finding.Finding {
	offers := offersByName(surfaces)
	findings := map[string][]finding.Finding{}
	for _, name := range slices.Sorted(maps.Keys(offers)) {
		all := offers[name]
		for i, rival := range rivals(all) {
			message := fmt.Sprintf("the server %.80s has a different tool of this name", rival)
			if len(all) > 2 {
				message += fmt.Sprintf("; %d servers have one", len(all))
			}
			f := finding.Finding{Rule: finding.ToolShadowed, Kind: finding.Tool, Name: name, Path: "/name", Message: message}
			findings[all[i].server] = append(findings[all[i].server], f)
		}
	}
	return findings
}

// offersByName lists the offers of each tool name, in the order of the servers' names.
// A name that one server uses twice is another check's concern, so only its first tool counts.
func offersByName(surfaces map[string]*manifest.Surface) map[string][]offer {
	offers := map[string][]offer{}
	for _, server := range slices.Sorted(maps.Keys(surfaces)) {
		surface := surfaces[server]
		for _, tool := range surface.Tools {
			earlier := offers[tool.Name()]
			if len(earlier) == 0 || earlier[len(earlier)-1].server != server {
				offers[tool.Name()] = append(earlier, offer{server: server, tool: tool, hashOnly: surface.HashOnly})
			}
		}
	}
	return offers
}

// rivals returns, for each offer, a server whose tool differs from it. It returns nil if all are the same.
func rivals(offers []offer) []string {
	first := offers[0]
	odd := slices.IndexFunc(offers[1:], first.differsFrom)
	if odd < 0 {
		return nil
	}
	servers := make([]string, len(offers))
	for i, o := range offers {
		servers[i] = offers[1+odd].server
		if first.differsFrom(o) {
			servers[i] = first.server
		}
	}
	return servers
}

// differsFrom compares only the descriptions of a whole tool and a hashed one, since those have no more in common.
func (o offer) differsFrom(other offer) bool {
	if o.hashOnly != other.hashOnly {
		return !canon.Equal(o.tool["description"], other.tool["description"])
	}
	return !canon.Equal(map[string]any(o.tool), map[string]any(other.tool))
}
