// Package version reads the semantic versions that servers give themselves, with or without a leading v.
package version

import (
	"strings"

	"golang.org/x/mod/semver"
)

// IsReadable reports whether text is a semantic version. "1.4" stands for 1.4.0.
func IsReadable(text string) bool {
	return semver.IsValid(withV(text))
}

// Compare returns -1, 0 or +1 as a is lower than, equal to or higher than b.
// The order means nothing unless both are readable.
func Compare(a, b string) (order int, readable bool) {
	return semver.Compare(withV(a), withV(b)), IsReadable(a) && IsReadable(b)
}

// A Step is how much change a new version declares.
type Step int

// The steps, smallest first.
const (
	None Step = iota
	Patch
	Minor
	Major
)

func (s Step) String() string {
	return [...]string{None: "no", Patch: "a patch", Minor: "a minor", Major: "a major"}[s] + " step"
}

// StepBetween returns what going from one version to another declares. A version
// that is not higher, or not readable, declares nothing. Below 1.0.0 a minor step counts as major.
func StepBetween(before, after string) Step {
	if order, readable := Compare(before, after); !readable || order >= 0 {
		return None
	}
	before = semver.Canonical(withV(before))
	after = semver.Canonical(withV(after))
	step := stepOfNumbers(before, after)
	if step == Minor && semver.Major(after) == "v0" {
		return Major
	}
	return step
}

func stepOfNumbers(before, after string) Step {
	switch {
	case semver.Major(before) != semver.Major(after):
		return Major
	case semver.MajorMinor(before) != semver.MajorMinor(after):
		return Minor
	case numbers(before) != numbers(after):
		return Patch
	}
	// A prerelease promises nothing yet, so what follows it may change as much as its release may.
	switch {
	case strings.HasSuffix(numbers(after), ".0.0"):
		return Major
	case strings.HasSuffix(numbers(after), ".0"):
		return Minor
	}
	return Patch
}

// numbers returns a canonical version without its prerelease.
func numbers(v string) string {
	return strings.TrimSuffix(v, semver.Prerelease(v))
}

func withV(text string) string {
	return "v" + strings.TrimPrefix(text, "v")
}
