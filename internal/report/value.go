package report

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// shortValue is how many bytes of a value read well on one line.
const shortValue = 100

// decode parses a value of a finding. It returns nil where there is none.
func decode(raw json.RawMessage) any {
	if raw == nil {
		return nil
	}
	// Findings hold JSON that ssx wrote, so it parses.
	value, _ := canon.Parse(raw)
	return value
}

// asText returns a value that is a string. It parses no other value, since one can be large.
func asText(raw json.RawMessage) (string, bool) {
	if !bytes.HasPrefix(raw, []byte(`"`)) {
		return "", false
	}
	text, ok := decode(raw).(string)
	return text, ok
}

// bothTexts returns the values of a finding if both are strings.
func bothTexts(f *finding.Finding) (before, after string, ok bool) {
	before, beforeIsText := asText(f.Before)
	after, afterIsText := asText(f.After)
	return before, after, beforeIsText && afterIsText
}

// asProse is [bothTexts], and also takes one long text that came or went. Hidden text is no
// prose, because its spaces and line feeds must show as they are.
func asProse(f *finding.Finding) (before, after string, ok bool) {
	before, after, ok = bothTexts(f)
	alone := f.Before == nil || f.After == nil
	return before, after, ok || alone && len(before+after) > shortValue && f.Rule != finding.TextHidden
}

// messageHasValues reports whether a finding's message quotes its values, so that showing them adds nothing.
func messageHasValues(f *finding.Finding) bool {
	if isRename(f) {
		return true
	}
	if text, ok := asText(f.After); ok && f.Rule == finding.TextSuspect {
		return strings.Contains(f.Message, strings.TrimSpace(text))
	}
	quotes := func(value json.RawMessage) bool {
		return value == nil || len(value) <= shortValue && strings.Contains(f.Message, " "+string(value))
	}
	return (f.Before != nil || f.After != nil) && quotes(f.Before) && quotes(f.After)
}

// asSchema returns the outline of a finding's value if that value is a schema. No value has an empty outline.
func asSchema(f *finding.Finding, raw json.RawMessage) ([]line, bool) {
	place := placeOf(f.Path)
	if f.Kind != finding.Tool || !place.isSchema || raw != nil && raw[0] != '{' {
		return nil, false
	}
	if raw == nil {
		return nil, true
	}
	label := "schema"
	if place.isProperty || place.isDefinition {
		label = lastKey(f.Path)
	}
	n := schemaNode(label, decode(raw))
	if n.facts == "" && len(n.children) == 0 {
		n.facts = "anything"
	}
	return n.lines(""), true
}

// asOutlines returns the values of a finding as outlines, if they are schemas and their outlines differ.
func asOutlines(f *finding.Finding) (before, after string, ok bool) {
	oldLines, oldIsSchema := asSchema(f, f.Before)
	newLines, newIsSchema := asSchema(f, f.After)
	before = plainText(oldLines)
	after = plainText(newLines)
	return before, after, oldIsSchema && newIsSchema && before != after
}

// asCode returns the values of a finding as escaped lines: as outlines where that suits them, or as JSON.
func asCode(f *finding.Finding, style Style) (before, after string) {
	if before, after, ok := asOutlines(f); ok && !style.Full {
		return before, after
	}
	return layout(f.Before), layout(f.After)
}

// asDefinition returns a value of a finding if that value is a whole definition.
func asDefinition(f *finding.Finding, raw json.RawMessage) (map[string]any, bool) {
	if !isWholeDefinition(f) {
		return nil, false
	}
	definition, ok := decode(raw).(map[string]any)
	return definition, ok
}

// layout writes a value with as much on a line as fits, and ends every line.
func layout(raw json.RawMessage) string {
	if raw == nil {
		return ""
	}
	var out strings.Builder
	writeValue(&out, decode(raw), "")
	out.WriteByte('\n')
	return out.String()
}

// writeValue breaks an object or an array over lines only if it does not fit on one.
func writeValue(out *strings.Builder, value any, indent string) {
	members, _ := value.(map[string]any)
	items, _ := value.([]any)
	switch {
	case len(members) > 0 && !fits(value, indent):
		writeObject(out, members, indent)
	case len(items) > 0 && !fits(value, indent):
		writeArray(out, items, indent)
	default:
		out.WriteString(safetext.Compact(value))
	}
}

func writeObject(out *strings.Builder, members map[string]any, indent string) {
	inner := indent + "  "
	out.WriteByte('{')
	for i, key := range slices.Sorted(maps.Keys(members)) {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString("\n" + inner + safetext.Compact(key) + ": ")
		writeValue(out, members[key], inner)
	}
	out.WriteString("\n" + indent + "}")
}

func writeArray(out *strings.Builder, items []any, indent string) {
	inner := indent + "  "
	out.WriteByte('[')
	for i, item := range items {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString("\n" + inner)
		writeValue(out, item, inner)
	}
	out.WriteString("\n" + indent + "]")
}

// fits reports whether a value is short enough for one line after an indent.
func fits(value any, indent string) bool {
	return roomAfter(value, shortValue-len(indent)) >= 0
}

// roomAfter returns about how much room a value leaves. It stops reading once there is none.
func roomAfter(value any, room int) int {
	switch value := value.(type) {
	case map[string]any:
		room -= len("{}") + len(value)*len(`"":,`)
		for key, member := range value {
			if room < 0 {
				break
			}
			room = roomAfter(member, room-len(key))
		}
		return room
	case []any:
		room -= len("[]") + len(value)*len(",")
		for _, item := range value {
			if room < 0 {
				break
			}
			room = roomAfter(item, room)
		}
		return room
	case string:
		if len(value) > room {
			return -1
		}
	}
	return room - len(safetext.Compact(value))
}
