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
