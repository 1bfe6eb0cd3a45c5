package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const maxWitnessString = 70_000

// formatSamples has a string in each of the formats that are known to be for strings.
var formatSamples = map[string]string{
	"date-time":             "2026-01-01T00:00:00Z",
	"date":                  "2026-01-01",
	"time":                  "00:00:00Z",
	"duration":              "P1D",
	"email":                 "user@example.com",
	"idn-email":             "user@example.com",
	"hostname":              "example.com",
	"idn-hostname":          "example.com",
	"ipv4":                  "192.0.2.1",
	"ipv6":                  "2001:db8::1",
	"uuid":                  "123e4567-e89b-42d3-a456-426614174000",
	"uri":                   "https://example.com/",
	"uri-reference":         "https://example.com/",
	"uri-template":          "https://example.com/",
	"iri":                   "https://example.com/",
	"iri-reference":         "https://example.com/",
	"url":                   "https://example.com/",
	"json-pointer":          "/a",
	"relative-json-pointer": "0",
	"regex":                 "a",
}

var simpleStrings = []string{"", "a", "0", "A", "-", " "}

// buildString tries a few likely strings, and then searches through the patterns.
func (s *search) buildString() outcome {
	sizes := s.allowedSizes()
	if sizes.isEmpty() {
		return noValue
	}
	if sizes.least > maxWitnessString {
		return tooLarge
	}

	// A witness keeps to a format, so that it holds whether or not that is enforced.
	formats, samples := s.wantedFormats()
	usable := func(text string) bool {
		return s.spend(len(text)/16) && s.fits(text) && hasFormats(text, formats)
	}
	for _, text := range slices.Concat(samples, simpleStrings) {
		padding := max(0, sizes.least-len(text))
		text += strings.Repeat("a", padding)
		if usable(text) {
			return foundValue(text)
		}
	}

	whyUnusable := "a pattern uses lookarounds or backreferences that ssx cannot reason about"
	if len(formats) > 0 {
		whyUnusable = fmt.Sprintf("it depends on whether the format %q is enforced", formats[0])
	}
	return s.newAutomaton(s.machines()).shortestString(sizes, usable, whyUnusable)
}

// wantedFormats returns the known formats that the string must be in, with a sample of each.
func (s *search) wantedFormats() (formats, samples []string) {
	for _, atom := range s.atoms {
		if atom.op != opFormat || atom.negated {
			continue
		}
		if sample, known := formatSamples[atom.name]; known {
			formats = append(formats, atom.name)
			samples = append(samples, sample)
		}
	}
	return formats, samples
}

// machines accept at least every string that the atoms allow. So if the
// machines agree on no string, there is none.
func (s *search) machines() []machine {
	var machines []machine
	for _, atom := range s.atoms {
		if atom.op != opPattern || atom.regex.program == nil {
			continue
		}
		// A program that accepts too much would, negated, accept too little.
		if atom.regex.exact || !atom.negated {
			machines = append(machines, machine{program: atom.regex.program, mustMatch: !atom.negated})
		}
	}
	if excluded, ok := s.excludedStrings(); ok {
		machines = append(machines, excluded)
	}
	return machines
}

// excludedStrings makes one machine of the enums, which are all negated here.
func (s *search) excludedStrings() (machine, bool) {
	var alternatives []string
	for _, atom := range s.atoms {
		for _, value := range atom.values {
			if text, ok := value.(string); ok {
				alternatives = append(alternatives, regexp.QuoteMeta(text))
			}
		}
	}
	if len(alternatives) == 0 || !s.spend(len(alternatives)) {
		return machine{}, false
	}
	program := compileProgram("^(?:" + strings.Join(alternatives, "|") + ")$")
	return machine{program: program, mustMatch: false}, program != nil
}
