package mock

import "strings"

// A script holds the sections of each heading, in order.
type script map[string][]section

// A section is the actions for one request.
type section []string

var (
	methodNotFound    = section{"error -32601"}
	defaultInitialize = section{`result {"protocolVersion":"2025-11-25",` +
		`"capabilities":{"tools":{},"prompts":{},"resources":{}},"serverInfo":{"name":"mock","version":"1.0.0"}}`}
)

// parseScript reads the format that the package's comment describes.
func parseScript(text string) script {
	parsed := script{}
	heading := ""
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		if content == "" {
			continue
		}
		indented := line[0] == ' ' || line[0] == '\t'
		if !indented {
			heading = content
			parsed[heading] = append(parsed[heading], section{})
			continue
		}
		sections := parsed[heading]
		last := len(sections) - 1
		sections[last] = append(sections[last], content)
	}
	if parsed["initialize"] == nil {
		parsed["initialize"] = []section{defaultInitialize}
	}
	return parsed
}
