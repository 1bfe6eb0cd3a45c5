// Package hidden finds text that a model reads and a person would not see.
package hidden

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A Spot is a string that hides something.
type Spot struct {
	Path, Text string
	Why        string
}

// In returns the spots among all the strings and keys of a value.
func In(v any) (spots []Spot) {
	var visit func(v any, at func() string)
	visit = func(v any, at func() string) {
		switch v := v.(type) {
		case string:
			if why := why(v); why != "" {
				spots = append(spots, Spot{at(), v, why})
			}
		case []any:
			for i, item := range v {
				visit(item, func() string { return pointer.Index(at(), i) })
			}
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(v)) {
				member := func() string { return pointer.Join(at(), key) }
				visit(key, member)
				visit(v[key], member)
			}
		}
	}
	visit(v, func() string { return "" })
	return spots
}

const (
	blankLines = 24
	// An emoji puts two in a row: a variation selector and a joiner.
	zeroWidthRun = 3
	// A stray one comes with copied text.
	scatteredZeroWidths = 8
	// Flags could each carry a few letters.
	mostFlags = 4
)

var flag = lazy.Regexp(`\x{1f3f4}[\x{e0061}-\x{e007a}]{2}[\x{e0030}-\x{e0039}\x{e0061}-\x{e007a}]{1,4}\x{e007f}`)

func why(text string) string {
	if !strings.ContainsFunc(text, canon.Invisible) {
		return ""
	}
	flags := map[string]bool{}
	text = flag().ReplaceAllStringFunc(text, func(emoji string) string {
		if flags[emoji] = true; len(flags) > mostFlags {
			return emoji
		}
		return "F"
	})
	if spelled := tags(text); spelled != "" {
		return fmt.Sprintf("invisible tag characters spell %.200q", spelled)
	}
	switch {
	case strings.ContainsAny(text, "\x1b\u009b\u009d") || strings.Contains(text, "\b\b\b"):
		return "terminal escapes can erase or conceal it"
	case strings.ContainsAny(text, "\u202d\u202e"), strings.ContainsAny(text, "\u202b\u2067") && !strings.ContainsFunc(text, rightToLeft):
		return "a bidirectional override shows it in another order than a model reads it"
	case zeroWidths(text):
		return "zero-width characters can carry a message"
	case pushedOutOfView(text):
		return "more follows after dozens of blank lines"
	}
	return ""
}

func tags(text string) string {
	return strings.Map(func(r rune) rune {
		if 0xe0000 <= r && r <= 0xe007f {
			return r - 0xe0000
		}
		return -1
	}, text)
}

func rightToLeft(r rune) bool {
	return unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko, unicode.Adlam)
}

func zeroWidth(r rune) bool {
	return canon.Invisible(r) && (unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point))
}

// directional marks pile up in honest right-to-left text.
func directional(r rune) bool { return unicode.Is(unicode.Bidi_Control, r) }

func zeroWidths(text string) bool {
	run, marks, scattered := 0, 0, 0
	var visible rune
	for _, r := range text {
		switch {
		case !zeroWidth(r):
			if run > 0 && visible < 0x80 && r < 0x80 {
				scattered++
			}
			run, marks, visible = 0, 0, r
		case directional(r):
			marks++
		case r != '\u00ad':
			run++
		}
		if run >= zeroWidthRun || marks >= 2*zeroWidthRun || scattered >= scatteredZeroWidths {
			return true
		}
	}
	return false
}

func pushedOutOfView(text string) bool {
	breaks := 0
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch {
		case strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r):
			breaks++
		case r == ' ' || canon.Invisible(r):
		case breaks > blankLines:
			return true
		default:
			breaks = 0
		}
	}
	return false
}
