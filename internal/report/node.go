package report

import (
	"strings"
)

// A node is one entry of an outline, with the entries below it.
type node struct {
	label string
	// facts are escaped already. The label and the description are not.
	facts       string
	description string
	children    []node
}

func (n *node) addFact(fact string) {
	if fact != "" {
		n.facts = phrase("", n.facts, ", ") + fact
	}
}

// fitOnOneLine reports whether nodes are short, and have nothing but their facts.
func fitOnOneLine(nodes []node) bool {
	size := 0
	for _, n := range nodes {
		if n.description != "" || len(n.children) > 0 {
			return false
		}
		size += len(n.label) + len(n.facts)
	}
	return size <= shortValue
}

// lines shows a node with its description on the same line, unless that has several paragraphs.
func (n node) lines(indent string) []line {
	head := line{gutter: normal.of(indent), hang: "  "}
	head.spans = []span{notable.escape(n.label), normal.of(":" + phrase(" ", n.facts, ""))}
	quoted := quote(indent+"  ", n.description)
	if len(quoted) == 1 {
		head.spans = append(append(head.spans, faint.of(" | ")), quoted[0].spans...)
		head.hang = "  | "
		quoted = nil
	}
	lines := append([]line{head}, quoted...)
	for _, child := range n.children {
		lines = append(lines, child.lines(indent+"  ")...)
	}
	return lines
}

// body shows all of a node but its label and its facts.
func (n node) body() []line {
	lines := quote("", n.description)
	for _, child := range n.children {
		lines = append(lines, child.lines("")...)
	}
	return lines
}

// factsAndBody shows a node that has no label.
func (n node) factsAndBody() []line {
	if n.facts == "" {
		return n.body()
	}
	return append([]line{{spans: []span{normal.of(n.facts)}, hang: "  "}}, n.body()...)
}

// quote shows a server's text behind a bar, with a line for each paragraph and without indentation.
func quote(indent, text string) []line {
	var lines []line
	inParagraph := false
	for part := range strings.Lines(text) {
		words := normal.escape(strings.Trim(part, " \t\n"))
		switch {
		case words.text == "":
		case inParagraph:
			last := &lines[len(lines)-1]
			last.spans = append(last.spans, faint.of(" ↵ "), words)
		default:
			lines = append(lines, line{gutter: faint.of(indent + "| "), spans: []span{words}})
		}
		inParagraph = words.text != ""
	}
	return lines
}
