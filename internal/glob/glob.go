// Package glob matches names as OpenSSH does. Unlike in path.Match, a star
// crosses slashes and no pattern is malformed.
package glob

// Match reports whether name matches pattern, in which * stands for any
// characters and ? for one.
func Match(pattern, name string) bool {
	want := []rune(pattern)
	have := []rune(name)
	i, j := 0, 0 // These are the places in the pattern and in the name.

	// After a mismatch, the last star takes one more character and matching resumes behind it.
	lastStar := -1
	starEnd := 0
	for j < len(have) {
		switch {
		case i < len(want) && want[i] == '*':
			lastStar = i
			starEnd = j
			i++
		case i < len(want) && (want[i] == '?' || want[i] == have[j]):
			i++
			j++
		case lastStar >= 0:
			starEnd++
			i = lastStar + 1
			j = starEnd
		default:
			return false
		}
	}
	for i < len(want) && want[i] == '*' {
		i++
	}
	return i == len(want)
}
