package document

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

// readMarkdown returns the documents in the yaml blocks of a text. The text
// counts as Markdown if it has such a block, or if the file is named so.
func (r reader) readMarkdown(text []byte) (docs []Doc, isMarkdown bool, err error) {
	blocks, err := yamlBlocks(text)
	if err != nil {
		return nil, true, err
	}
	if blocks == nil {
		return nil, r.hasExtension(".md"), nil
	}
	yaml := r.newYAMLReader() // The blocks share its limits.
	for _, b := range blocks {
		inBlock, err := yaml.read(b.text, b.line)
		if err != nil {
			return nil, true, err
		}
		for _, doc := range inBlock {
			doc.Quoted = true
			doc.index = len(docs)
			docs = append(docs, doc)
		}
	}
	return docs, true, nil
}

// A block is fenced code in Markdown.
type block struct {
	// line is that of the opening fence.
	line   int
	indent []byte
	fence  []byte
	isYAML bool
	text   []byte
}

// yamlBlocks returns the blocks that are marked as YAML. It follows the others too,
// because a yaml fence inside one of them is only an example.
func yamlBlocks(markdown []byte) ([]*block, error) {
	if !bytes.Contains(markdown, []byte("```")) && !bytes.Contains(markdown, []byte("~~~")) {
		return nil, nil
	}
	if !bytes.Contains(markdown, []byte("\n")) {
		// Old Mac editors end lines with a carriage return alone.
		markdown = bytes.ReplaceAll(markdown, []byte("\r"), []byte("\n"))
	}
	var blocks []*block
	var open *block
	number := 0
	for line := range bytes.Lines(markdown) {
		number++
		switch {
		case open == nil:
			open = blockOpenedBy(line, number)
		case open.isClosedBy(line):
			if open.isYAML {
				blocks = append(blocks, open)
			}
			open = nil
		case open.isYAML:
			open.text = append(open.text, bytes.TrimPrefix(line, open.indent)...)
		}
	}
	if open != nil && open.isYAML {
		return nil, fmt.Errorf("line %d: the yaml block is never closed, so the file may be cut short", open.line)
	}
	return blocks, nil
}

// The groups are the indent, the fence and the language.
var openingFence = lazy.Regexp("^([ \t]*)(`{3,}|~{3,})[ \t]*([^ \t\r\n`{]*)[^`]*$")

// blockOpenedBy returns nil unless the line is an opening fence.
func blockOpenedBy(line []byte, number int) *block {
	match := openingFence().FindSubmatch(line)
	if match == nil {
		return nil
	}
	language := strings.ToLower(string(match[3]))
	return &block{
		line:   number,
		indent: match[1],
		fence:  match[2],
		isYAML: language == "yaml" || language == "yml",
	}
}

// isClosedBy follows CommonMark: a closing fence is at least as long as the opening
// one, has nothing else on its line, and is indented by less than four more spaces.
func (b *block) isClosedBy(line []byte) bool {
	trimmed := bytes.TrimSpace(line)
	if !bytes.HasPrefix(trimmed, b.fence) {
		return false
	}
	rest := bytes.TrimLeft(trimmed, string(b.fence[:1]))
	return len(rest) == 0 && bytes.Index(line, b.fence) < len(b.indent)+4
}
