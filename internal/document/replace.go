package document

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// Replace returns the present content of the document's file, with this member's
// value replaced and all else as it was. It writes nothing.
func (d Doc) Replace(v any) ([]byte, error) {
	data, err := Content(d.File)
	if err != nil {
		return nil, err
	}
	docs, err := Read(d.File, data)
	if err != nil || d.index >= len(docs) {
		return nil, errors.New("the file has changed since it was read")
	}
	text, _ := canon.Text(data) // Read has decoded it.
	root := docs[d.index]
	var edited []byte
	if root.json != nil {
		edited = root.json.replace(text, d.at, v)
	} else {
		edited = root.yaml.replace(text, d.at, v)
	}
	if bytes.Contains(text, []byte("\r\n")) {
		edited = withCRLF(edited)
	}

	// Anchors and flow style can defeat an edit by lines, so the result is read
	// back and compared with the same edit made to the values.
	root.setMember(d.at, v)
	readBack, err := Read(d.File, edited)
	if err != nil || !slices.EqualFunc(docs, readBack, haveEqualValues) {
		return nil, errors.New("it cannot be edited without changing something else, perhaps because of an anchor")
	}
	return edited, nil
}

// withCRLF gives the new lines the same ends as the rest of a Windows file.
func withCRLF(text []byte) []byte {
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
}

// setMember does nothing unless the pointer leads into an object.
func (d Doc) setMember(at string, v any) {
	lastStep := strings.LastIndexByte(at, '/')
	if parent := d.Get(at[:lastStep]).Members(); parent != nil {
		name := pointer.Keys(at[lastStep:])[0]
		parent[name] = v
	}
}

func haveEqualValues(a, b Doc) bool {
	return canon.Equal(a.Value, b.Value)
}

// replace writes the new value over the old one, indented like the line that it starts on.
func (j *jsonSource) replace(text []byte, at string, v any) []byte {
	old := j.find(at)
	lineStart := bytes.LastIndexByte(text[:old.start], '\n') + 1
	line := string(text[lineStart:old.start])
	indent := strings.TrimSuffix(line, strings.TrimLeft(line, " \t"))

	value, _ := canon.Indent(canon.Normalize(v)) // The caller checks the result.
	value = bytes.ReplaceAll(bytes.TrimSpace(value), []byte("\n"), []byte("\n"+indent))
	return slices.Concat(text[:old.start], value, text[old.end:])
}

// replace writes the member anew in place of its lines. The text is that of the whole file.
func (s *yamlSource) replace(text []byte, at string, v any) []byte {
	key, value := findNode(s.root(), at)
	lines := slices.Collect(strings.Lines(string(text)))
	first := key.Line - 1
	if first >= len(lines) {
		return nil // The parser knows more kinds of line end. The caller's check fails.
	}
	// The lead is the indent before the key, with the dash if the member opens an item.
	column := max(strings.Index(lines[first], key.Value), 0)
	lead := strings.TrimRight(lines[first][:column], `"'`)
	last := lastLineOfMember(lines, first, len(lead))

	// The comments above and below the key stand outside the lines that are replaced.
	key.HeadComment = ""
	key.FootComment = ""
	member := strings.TrimRight(encodeMember(key, nodeOf(v, value)), "\n")
	member = strings.ReplaceAll(member, "\n", "\n"+strings.Repeat(" ", len(lead)))

	before := strings.Join(lines[:first], "")
	after := strings.Join(lines[last+1:], "")
	return []byte(before + lead + member + "\n" + after)
}

// lastLineOfMember returns the last of the lines that are indented below a key.
// Blank lines and comments further left do not end the member.
func lastLineOfMember(lines []string, first, keyIndent int) int {
	last := first
	for i := first + 1; i < len(lines); i++ {
		content := strings.TrimLeft(lines[i], " ")
		indent := len(lines[i]) - len(content)
		if strings.TrimSpace(content) == "" {
			continue
		}
		if indent > keyIndent {
			last = i
		} else if !strings.HasPrefix(content, "#") {
			break
		}
	}
	return last
}
