package schema

import (
	"fmt"
	"regexp"
	"strings"
)

const maxWitnessString = 70_000

var formatSamples = map[string]string{
	"date-time": "2026-01-01T00:00:00Z", "date": "2026-01-01", "time": "00:00:00Z", "duration": "P1D",
	"email": "user@example.com", "idn-email": "user@example.com", "hostname": "example.com", "idn-hostname": "example.com",
	"ipv4": "192.0.2.1", "ipv6": "2001:db8::1", "uuid": "123e4567-e89b-42d3-a456-426614174000",
	"uri": "https://example.com/", "uri-reference": "https://example.com/", "uri-template": "https://example.com/",
	"iri": "https://example.com/", "iri-reference": "https://example.com/", "url": "https://example.com/",
	"json-pointer": "/a", "relative-json-pointer": "0", "regex": "a",
}

func (t *tableau) buildString() outcome {
	sizes := t.sizes()
	if sizes.least > sizes.most {
		return outcome{status: none}
	}
	if sizes.least > maxWitnessString {
		return tooLarge
	}
	var formats, samples []string
	for _, l := range t.atoms {
		if l.op == opFormat && !l.negated && formatSamples[l.name] != "" {
			formats, samples = append(formats, l.name), append(samples, formatSamples[l.name])
		}
	}
	// A witness keeps to a format, so that it holds whether or not that is enforced.
	good := func(text string) bool { return t.spend(len(text)/16) && t.fits(text) && conforms(text, formats) }
	for _, text := range append(samples, "", "a", "0", "A", "-", " ") {
		if text += strings.Repeat("a", max(0, sizes.least-len(text))); good(text) {
			return outcome{status: found, value: text}
		}
	}
	result := t.spell(t.machines(), sizes, good)
	if result.status == unsure && result.reason == "" {
		result.reason = "a pattern uses lookarounds or backreferences that ssx cannot reason about"
		if len(formats) > 0 {
			result.reason = fmt.Sprintf("it depends on whether the format %q is enforced", formats[0])
		}
	}
	return result
}

// machines accept at least every string that the atoms allow.
func (t *tableau) machines() (machines []machine) {
	var excluded []string
	for _, l := range t.atoms {
		if l.op == opPattern && l.regex.prog != nil && (l.regex.exact || !l.negated) {
			machines = append(machines, machine{l.regex.prog, !l.negated})
		}
		for _, value := range l.values {
			if text, ok := value.(string); ok {
				excluded = append(excluded, regexp.QuoteMeta(text))
			}
		}
	}
	if len(excluded) > 0 && t.spend(len(excluded)) {
		if prog := program("^(?:" + strings.Join(excluded, "|") + ")$"); prog != nil {
			machines = append(machines, machine{prog, false})
		}
	}
	return machines
}
