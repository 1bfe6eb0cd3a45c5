package watch

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/manifest"
)

// check compares one server with its pin. It runs the server only if that pin is trusted.
func check(ctx context.Context, server *fleet.Server) *review.Result {
	pin, pinErr := server.ReadPin()
	launches, launchErr := server.Launches()
	result := server.Reviewer.Watch(review.Watched{
		Name:     server.Name,
		Pin:      pin,
		Launches: launches,
		Problem:  cmp.Or(pinErr, launchErr),
		Setup:    differingClients(server),
		Capture: func(withResources bool) (*manifest.Surface, error) {
			return server.Scan(ctx, withResources, fleet.ListLimit(pin))
		},
	})
	// A fleet's manifests are large, and a report needs them only for the lines of findings.
	if len(result.Findings) == 0 && len(result.Waived) == 0 {
		result.Subjects[0].Data = nil
	}
	return result
}

// differingClients reports each client that runs something else under the server's name.
// A scan of the pinned launch says nothing about what that client's agent sees.
func differingClients(server *fleet.Server) []finding.Finding {
	var findings []finding.Finding
	for _, entry := range server.ClientEntries {
		if entry.Relation != config.Differs {
			continue
		}
		// The digest makes each further change to the entry a new alert.
		message := fmt.Sprintf("%s does not run what is pinned: its entry at %s differs (launch %s), because %s; "+
			"give it the same launch, or ssx guard %s",
			entry.Client, entry.Place, review.ShortDigest(entry.Digest), entry.Reason, server.Name)
		findings = append(findings, finding.Finding{Rule: finding.ClientDiffers, Message: message})
	}
	return findings
}

// observingClients returns a warning for each client whose guard enforces nothing.
func observingClients(server *fleet.Server) []string {
	var warnings []string
	for _, entry := range server.ClientEntries {
		if entry.Relation == config.Observed {
			warnings = append(warnings, fmt.Sprintf("%s: the guard at %s only observes, so %s is not held to the pin",
				server.Name, entry.Place, entry.Client))
		}
	}
	return warnings
}
