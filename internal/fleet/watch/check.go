package watch

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/manifest"
)

// check compares one server with its pin. It runs the server only if that pin is trusted.
func check(ctx context.Context, server *fleet.Server) *review.Result {
	pin, pinErr := server.ReadPin()
	server = server.AsPinned(pin)
	launches, launchErr := server.Launches()
	result := server.Reviewer.Watch(review.Watched{
		Name:           server.Name,
		Pin:            pin,
		Launches:       launches,
		Problem:        cmp.Or(pinErr, launchErr),
		ClientFindings: differingClients(server),
		Capture: func(withResources bool) (*manifest.Surface, error) {
			return server.Scan(ctx, withResources, fleet.ListLimit(pin))
		},
		Published: func() (review.File, error) { return server.Published(ctx) },
	})
	// A fleet's manifests are large, and a report needs them only for the lines of findings.
	if result.IsEmpty() {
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
		message := fmt.Sprintf("the entry of %s at %s is not what was pinned, because %s", entry.Client, entry.Place, entry.Reason)
		if !entry.HasStep {
			message += fmt.Sprintf("; it should be the same launch, or ssx guard %s with the project's own settings", server.Name)
		}
		// With the digest, each further change to the entry is a new alert, and moving it within its file is not.
		digest := json.RawMessage(strconv.Quote(entry.Digest))
		findings = append(findings, finding.Finding{Rule: finding.ClientDiffers, Message: message, After: digest})
	}
	return findings
}

// clientWarnings returns one for each client whose guard enforces nothing, or cannot start.
func clientWarnings(server *fleet.Server) []string {
	var warnings []string
	for _, entry := range server.ClientEntries {
		if entry.Relation == config.Stranded {
			warnings = append(warnings, fmt.Sprintf("%s: the entry at %s cannot run, because %s", server.Name, entry.Place, entry.Reason))
		}
		if entry.Relation == config.Observed {
			warnings = append(warnings, fmt.Sprintf("%s: the guard at %s only observes, so %s is not held to the pin",
				server.Name, entry.Place, entry.Client))
		}
	}
	return warnings
}
