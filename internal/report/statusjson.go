package report

import (
	"github.com/ssx-mcp/ssx/finding"
)

type jsonServer struct {
	Name    string       `json:"name"`
	State   ServerState  `json:"state"`
	Why     string       `json:"why,omitempty"`
	Guarded bool         `json:"guarded"`
	Clients []jsonClient `json:"clients"`

	Version           string       `json:"version"`
	Tools             int          `json:"tools"`
	ApprovedBy        []jsonSigner `json:"approved_by"`
	ApprovedAt        string       `json:"approved_at,omitempty"`
	MissingSignatures int          `json:"missing_signatures"`
	Withheld          int          `json:"withheld"`

	CheckedAt      string                `json:"checked_at,omitempty"`
	CheckedVersion *string               `json:"checked_version,omitempty"`
	CheckedTools   *int                  `json:"checked_tools,omitempty"`
	Counts         map[finding.Class]int `json:"counts,omitempty"`
	Waived         int                   `json:"waived,omitempty"`
}

type jsonClient struct {
	Name  string   `json:"name"`
	Place string   `json:"place"`
	Guard Guarding `json:"guard"`
	Why   string   `json:"why,omitempty"`
}

type jsonWarning struct {
	Message string `json:"message"`
}

// JSON writes the status for programs. An empty list is an array and not null.
func (s Status) JSON() string {
	servers := []jsonServer{}
	for _, server := range s.Servers {
		servers = append(servers, newJSONServer(server))
	}
	warnings := []jsonWarning{}
	for _, message := range s.Warnings {
		warnings = append(warnings, jsonWarning{Message: message})
	}
	return JSON(struct {
		Servers  []jsonServer  `json:"servers"`
		Warnings []jsonWarning `json:"warnings"`
	}{servers, warnings})
}

func newJSONServer(s ServerStatus) jsonServer {
	server := jsonServer{
		Name:              s.Name,
		State:             s.State,
		Why:               s.Why,
		Guarded:           s.isGuarded(),
		Clients:           []jsonClient{},
		ApprovedBy:        []jsonSigner{},
		MissingSignatures: s.MissingSignatures,
		Withheld:          s.Withheld,
	}
	for _, c := range s.Clients {
		server.Clients = append(server.Clients, jsonClient{Name: c.Name, Place: c.Place, Guard: c.Guarding, Why: c.Why})
	}
	if pin := s.Pin; pin != nil {
		server.Version = pin.Version
		server.Tools = pin.Tools
		server.ApprovedAt = stamp(pin.Time)
		server.ApprovedBy = jsonSigners(pin.Approvers)
	}
	if check := s.Check; check != nil {
		server.CheckedAt = stamp(check.Time)
		server.Counts = check.Findings
		server.Waived = check.Waived
		if check.Scanned {
			server.CheckedVersion = &check.Version
			server.CheckedTools = &check.Tools
		}
	}
	return server
}
