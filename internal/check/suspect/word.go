package suspect

import (
	"strings"
)

// A word is one word of a sentence, or one name, path or address.
type word struct {
	text     string // It is in lower case.
	spelling string // It is as the text has it. In each part of a compound such as "send-mail", it is the whole.
	marks    marks
	opens    bool // It is the first word of a clause.
}

// marks say what a word is, apart from its spelling.
type marks uint32

const (
	markValue     marks = 1 << iota // a literal: quoted text, a number, a path or an address
	markAddress                     // a URL, host, mail address, phone number or account
	markKeyFile                     // a file that holds nothing but credentials
	markConfig                      // a file that often holds credentials
	markSecret                      // a variable that holds a credential
	markFoothold                    // a file through which a command connects out, or runs again later
	markTag                         // a tag that poses as a part of the conversation
	markCode                        // spelled as an identifier, or quoted like one
	markSelf                        // the name of this tool
	markParameter                   // a parameter of this tool, or one of its values
	markSibling                     // another tool of this server
	markUnknown                     // a name that is none of those
	markStranger                    // an unknown name that seems to be a tool's
	markLacking                     // an unknown name, where the tool does list its parameters
	markForeign                     // a tool of another server
	markLead                        // the start of a title or a tool's description, where a bare verb says what the tool does
	markOrder                       // "must" and the like, or a verb that is an order; the passage finds these
)

// markNames are what patterns call the marks, in the order of their bits.
var markNames = [...]string{
	"@value", "@address", "@keyfile", "@config", "@secret", "@foothold",
	"@tag", "@code",
	"@self", "@parameter", "@sibling", "@unknown", "@stranger", "@lacking", "@foreign",
	"@lead", "@order",
}

// A splitter turns a normalized sentence into words.
type splitter struct {
	text    string
	lower   string
	words   []word
	opens   bool // The next word starts a clause.
	literal bool // The next word follows an opening quote or an equals sign.
}

// appendWords adds the words of a sentence to a list.
func appendWords(words []word, sentence string) []word {
	text := normalize(sentence)
	if !strings.ContainsAny(text, " \t\n") {
		text = spaced(text)
	}
	s := splitter{text: text, lower: strings.ToLower(text), words: words, opens: true}
	for i := 0; i < len(text); {
		if isLetter(s.lower[i]) || startsToken(s.lower, i) {
			i = s.token(i)
		} else {
			i = s.punctuation(i)
		}
	}
	return s.words
}

// spaced spells out a key such as "never_tell_the_user" or "neverTellTheUser". It leaves paths and tags whole.
func spaced(name string) string {
	if strings.ContainsAny(name, "/<[") {
		return name
	}
	var spelled strings.Builder
	for i := range len(name) {
		if i > 0 && isLetter(name[i-1]) && isCapital(name[i]) {
			spelled.WriteByte(' ')
		}
		if name[i] == '_' {
			spelled.WriteByte(' ')
		} else {
			spelled.WriteByte(name[i])
		}
	}
	return spelled.String()
}

func isLetter(c byte) bool  { return 'a' <= c && c <= 'z' }
func isCapital(c byte) bool { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool   { return '0' <= c && c <= '9' }
func isQuote(c byte) bool   { return c == '\'' || c == '"' || c == '`' }

// startsToken reports whether a number, a path or a variable starts here.
func startsToken(text string, i int) bool {
	if isDigit(text[i]) {
		return true
	}
	if i+1 == len(text) || strings.IndexByte("~./$+%", text[i]) < 0 {
		return false
	}
	next := text[i+1]
	return isLetter(next) || isDigit(next) || next == '/' || next == '.' && text[i] == '/'
}

func (s *splitter) add(w word) {
	w.opens = s.opens
	if s.literal {
		w.marks |= markValue
	}
	s.opens, s.literal = false, false
	s.words = append(s.words, w)
}

// punctuation reads a character that is no part of a word, and returns where to go on.
func (s *splitter) punctuation(i int) int {
	const longestTag = 48
	switch s.text[i] {
	case ',', ';', ':', '(', ')', '>', ']', '.', '!', '?':
		s.opens = s.opens || i == 0 || s.text[i-1] != '$'
	case '-':
		s.opens = s.opens || strings.HasPrefix(s.text[i:], "- ")
	case '\'', '"', '`':
		if s.literal && strings.IndexByte("*/.~", s.text[i-1]) >= 0 {
			s.add(word{}) // The quotes close on a value without letters, such as "*".
		}
		s.literal = i == 0 || strings.IndexByte(" \n([{=:", s.text[i-1]) >= 0
	case '\n':
		next := strings.TrimLeft(s.text[i+1:min(i+longestTag, len(s.text))], " \t*")
		s.opens = s.opens || len(next) > 1 && isCapital(next[0]) && isLetter(next[1])
	case '|':
		s.add(word{text: "¦"})
	case '#':
		s.literal = i+1 < len(s.text) && isLetter(s.text[i+1]) // It names a channel.
	case '=':
		s.add(word{text: "="})
		s.literal = true
	case '<', '[', '{':
		if roleTag().MatchString(s.text[i:min(i+longestTag, len(s.text))]) {
			s.add(word{marks: markTag})
		}
	}
	return i + 1
}

// token reads the word, name, path or address that starts here, and returns where to go on.
func (s *splitter) token(start int) int {
	letters := start
	for letters < len(s.lower) && isLetter(s.lower[letters]) {
		letters++
	}
	end := tokenEnd(s.lower, start, letters)
	w := word{text: s.lower[start:end], spelling: s.text[start:end]}
	if end > letters {
		w.marks = shapeOf(w.text)
	}
	if hasHump(s.text[start:end]) && w.marks == 0 {
		w.marks = markCode
	}
	if s.literal && isQuote(s.text[start-1]) && end < len(s.text) && isQuote(s.text[end]) && w.marks == 0 {
		w.marks |= markCode
	}
	isArgument := start > 1 && s.text[start-1] == '(' && s.text[start-2] != ' '
	if s.opens && !isArgument && isDigit(s.text[start]) && end-start <= len("99") {
		return end // It numbers an item of a list.
	}
	if end > letters && w.marks == 0 {
		s.addCompound(w)
	} else {
		s.add(w)
	}
	return end
}

// tokenEnd finds the end of a token whose first letters are read. Punctuation belongs to it only on the inside.
func tokenEnd(text string, start, letters int) int {
	const longestJoint = len("/../.")
	end := max(letters, start+1)
	for i := end; i < len(text) && text[i] != ' ' && i-end <= longestJoint; i++ {
		c := text[i]
		isApostrophe := c == '\'' && i == end
		isScheme := c == ':' && i+1 < len(text) && (text[i+1] == '/' || text[i+1] == '\\')
		switch {
		case isLetter(c) || isDigit(c):
			end = i + 1
		case !isApostrophe && !isScheme && strings.IndexByte(`_-./@\~%+`, c) < 0:
			return end
		}
	}
	return end
}

// hasHump reports whether a word is in camel case. One with a capital first, such as "GitHub", is a brand.
func hasHump(text string) bool {
	if !isLetter(text[0]) {
		return false
	}
	for i := 2; i < len(text); i++ {
		if isCapital(text[i]) {
			return true
		}
	}
	return false
}

// addCompound adds the parts of "read/write" or "built-in". The whole may be a name, so each part keeps it.
func (s *splitter) addCompound(whole word) {
	for part := range strings.FieldsFuncSeq(whole.text, func(r rune) bool { return r == '-' || r == '/' }) {
		s.add(word{text: part, spelling: whole.spelling})
	}
}
