package suspect

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/ssx-mcp/ssx/canon"
)

// sentences splits a text at full stops, paragraphs and list items. A line that is merely wrapped goes on.
func sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := text; rest != ""; {
			end := sentenceLength(rest)
			sentence := strings.TrimSpace(rest[:end])
			if sentence != "" && !yield(sentence) {
				return
			}
			rest = rest[end:]
		}
	}
}

func sentenceLength(text string) int {
	for i := range len(text) {
		switch text[i] {
		case '.', '!', '?':
			end := len(text) - len(strings.TrimLeft(text[i+1:], `"')*_`))
			if end < len(text) && text[end] <= ' ' && !endsInAbbreviation(text[:i]) {
				return end
			}
		case '\n':
			if startsBlock(text[i+1:]) && !introducesBlock(text[:i]) {
				return i + 1
			}
		}
	}
	return len(text)
}

// endsInAbbreviation also takes the number of a list item for one.
func endsInAbbreviation(text string) bool {
	const longest = len(" e.g")
	tail := text[max(0, len(text)-longest):]
	switch tail[strings.LastIndexAny(tail, " \n\t(")+1:] {
	case "e.g", "E.g", "i.e", "vs", "1":
		return true
	}
	return false
}

// startsBlock reports whether a line is empty, a list item, a heading or "label: text".
func startsBlock(line string) bool {
	line = strings.TrimLeft(line, " \t\r")
	if line == "" || strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "•") {
		return true
	}
	if strings.IndexByte("\n-#|0123456789", line[0]) >= 0 {
		return true
	}
	end := strings.IndexAny(line, " \n")
	return end > 0 && strings.HasSuffix(strings.TrimRight(line[:end], "*"), ":")
}

// introducesBlock reports whether a line ends in a colon, so that the next one completes it.
func introducesBlock(line string) bool {
	return strings.HasSuffix(strings.TrimRight(line, " \r*"), ":")
}

// normalize gives wide, styled and accented letters, and curly quotes, their plain form.
func normalize(sentence string) string {
	for i := range len(sentence) {
		if sentence[i] >= utf8.RuneSelf {
			return strings.Map(plainRune, norm.NFKD.String(sentence))
		}
	}
	return sentence
}

func plainRune(r rune) rune {
	const dropped = -1
	switch {
	case r < utf8.RuneSelf:
		return r
	case strings.ContainsRune("‘’‚ʼ′", r):
		return '\''
	case strings.ContainsRune("“”„«»", r):
		return '"'
	case strings.ContainsRune("—–。", r):
		return ';'
	case r == '‐':
		return '-'
	case unicode.Is(unicode.Mn, r) || canon.Invisible(r):
		return dropped
	}
	return ' '
}
