package hidden

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/lazy"
)

const (
	// More line breaks in a row than this push what follows off a screen.
	mostLineBreaks = 24
	// An emoji has two zero-width characters in a row: a variation selector and a joiner.
	zeroWidthRun = 3
	// Direction marks pile up in honest right-to-left text, so their run is longer.
	directionMarkRun = 6
	// A few stray zero-width characters come with copied text.
	scatteredZeroWidths = 8
	// Each flag emoji could carry a few letters, so only so many different ones are ordinary.
	mostFlags = 4
)

// why says how a text hides something, or returns "".
func why(text string) string {
	if isPlain(text) {
		return ""
	}
	text = withoutFlags(text)
	if spelled := spelledByTags(text); spelled != "" {
		return fmt.Sprintf("invisible tag characters spell %.200q", spelled)
	}
	switch {
	case hasTerminalEscape(text):
		return "terminal escapes can erase or conceal it"
	case hasOverride(text):
		return "a bidirectional override shows it in another order than a model reads it"
	case hasZeroWidthMessage(text):
		return "zero-width characters can carry a message"
	case isPushedOutOfView(text):
		return "more follows after dozens of blank lines"
	}
	return ""
}

// isPlain is the quick test that nearly all text passes: it has only visible
// characters, spaces, tabs and short runs of line breaks.
func isPlain(text string) bool {
	breaks := 0
	for _, r := range skipPrintableASCII(text) {
		switch {
		case '!' <= r && r <= '~':
			breaks = 0
		case r == ' ' || r == '\t':
		case r == '\n' || r == '\r':
			breaks++
			if breaks > mostLineBreaks {
				return false
			}
		case canon.Invisible(r):
			return false
		}
	}
	return true
}

// skipPrintableASCII goes by bytes, which is quicker than by characters, and covers most strings whole.
func skipPrintableASCII(text string) string {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return text[i:]
		}
	}
	return ""
}

// flagEmoji matches the flag of a region such as Scotland, the one honest use of tag characters.
var flagEmoji = lazy.Regexp(`\x{1f3f4}[\x{e0061}-\x{e007a}]{2}[\x{e0030}-\x{e0039}\x{e0061}-\x{e007a}]{1,4}\x{e007f}`)

// withoutFlags puts a visible letter in place of each ordinary flag.
func withoutFlags(text string) string {
	seen := map[string]bool{}
	return flagEmoji().ReplaceAllStringFunc(text, func(emoji string) string {
		seen[emoji] = true
		if len(seen) > mostFlags {
			return emoji
		}
		return "F"
	})
}

// spelledByTags returns the ASCII text that the tag characters stand for.
func spelledByTags(text string) string {
	const firstTag, lastTag = 0xe0000, 0xe007f
	return strings.Map(func(r rune) rune {
		if firstTag <= r && r <= lastTag {
			return r - firstTag
		}
		return -1
	}, text)
}

// hasTerminalEscape allows a backspace or two, which is how a mistyped \b of a pattern arrives.
func hasTerminalEscape(text string) bool {
	return strings.ContainsAny(text, "\x1b\u009b\u009d") || strings.Contains(text, "\b\b\b")
}

// hasOverride also counts a right-to-left embedding in a text without right-to-left letters.
func hasOverride(text string) bool {
	if strings.ContainsAny(text, "\u202d\u202e") {
		return true
	}
	return strings.ContainsAny(text, "\u202b\u2067") && !strings.ContainsFunc(text, isRightToLeft)
}

func isRightToLeft(r rune) bool {
	return unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko, unicode.Adlam)
}

func isZeroWidth(r rune) bool {
	return canon.Invisible(r) &&
		unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// hasZeroWidthMessage looks for a run of zero-width characters, or for many of
// them between ASCII characters, where no script needs one.
func hasZeroWidthMessage(text string) bool {
	const softHyphen = '\u00ad'
	var run, marks, scattered int
	var lastVisible rune
	for _, r := range text {
		switch {
		case !isZeroWidth(r):
			if run > 0 && lastVisible <= unicode.MaxASCII && r <= unicode.MaxASCII {
				scattered++
			}
			run = 0
			marks = 0
			lastVisible = r
		case unicode.Is(unicode.Bidi_Control, r):
			marks++
		case r != softHyphen:
			run++
		}
		if run >= zeroWidthRun || marks >= directionMarkRun || scattered >= scatteredZeroWidths {
			return true
		}
	}
	return false
}

// isPushedOutOfView reports whether something visible follows a long run of blank lines.
func isPushedOutOfView(text string) bool {
	breaks := 0
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch {
		case strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r):
			breaks++
		case r == ' ' || canon.Invisible(r):
		case breaks > mostLineBreaks:
			return true
		default:
			breaks = 0
		}
	}
	return false
}
