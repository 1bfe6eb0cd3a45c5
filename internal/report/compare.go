package report

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// A piece is text that was kept, removed or inserted.
type piece struct {
	kept, removed, inserted string
}

func (p piece) changed() bool { return p.removed != "" || p.inserted != "" }

func compare(before, after []string) (pieces []piece) {
	done := 0
	for _, d := range lcs.DiffLines(before, after) {
		pieces = append(pieces, piece{
			kept: strings.Join(before[done:d.Start], ""), removed: strings.Join(before[d.Start:d.End], ""),
			inserted: strings.Join(after[d.ReplStart:d.ReplEnd], ""),
		})
		done = d.End
	}
	return append(pieces, piece{kept: strings.Join(before[done:], "")})
}

// Scripts without spaces are compared by character.
var word = lazy.Regexp(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[\pL\pN\pM_]+|\s+|(?s:.)`)

// compareWords joins changes that only a scrap of kept text separates, since
// people read a rewritten phrase as one.
func compareWords(before, after string) (pieces []piece) {
	const scrap = 5
	for _, p := range compare(word().FindAllString(before, -1), word().FindAllString(after, -1)) {
		if last := len(pieces) - 1; last >= 0 && p.changed() && len(p.kept) <= scrap {
			pieces[last].removed += p.kept + p.removed
			pieces[last].inserted += p.kept + p.inserted
		} else {
			pieces = append(pieces, p)
		}
	}
	return pieces
}

func compareLines(before, after string) []piece {
	return compare(slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after)))
}

func decode(raw json.RawMessage) any {
	v, _ := canon.Parse(raw) // findings hold what ssx encoded
	return v
}

// texts returns both values where both are strings.
func texts(f finding.Finding) (before, after string, ok bool) {
	if !bytes.HasPrefix(f.Before, []byte(`"`)) || !bytes.HasPrefix(f.After, []byte(`"`)) {
		return "", "", false
	}
	before, _ = decode(f.Before).(string)
	after, _ = decode(f.After).(string)
	return before, after, true
}

// editKey is the same for findings that make the same edit, even to
// different texts or to different lists of required names.
func editKey(f finding.Finding) string {
	before, after, ok := texts(f)
	if !ok && strings.HasSuffix(f.Path, "/required") && f.Rule.Class() != finding.Text {
		was, _ := decode(f.Before).([]any)
		is, _ := decode(f.After).([]any)
		if was != nil || is != nil {
			return difference(was, is) + "\xff" + difference(is, was)
		}
	}
	if !ok {
		return string(f.Before) + "\xff" + string(f.After)
	}
	var key strings.Builder
	for _, p := range compareWords(before, after) {
		if p.changed() {
			key.WriteString(p.removed + "\xff" + p.inserted + "\xff")
		}
	}
	return key.String()
}

func difference(a, b []any) string {
	only := map[string]bool{}
	for _, item := range a {
		only[compact(item)] = true
	}
	for _, item := range b {
		delete(only, compact(item))
	}
	return strings.Join(slices.Sorted(maps.Keys(only)), ",")
}

// compact writes a value on one line.
func compact(v any) string {
	var line strings.Builder
	enc := json.NewEncoder(&line)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(v) // it was parsed, so it encodes
	return safetext.JSON(strings.TrimSuffix(line.String(), "\n"))
}

const shortValue = 100

// layout writes a value with as much on a line as fits, and ends every line.
func layout(raw json.RawMessage) string {
	if raw == nil {
		return ""
	}
	var out strings.Builder
	writeValue(&out, decode(raw), "")
	return out.String() + "\n"
}

func writeValue(out *strings.Builder, v any, indent string) {
	members, _ := v.(map[string]any)
	items, _ := v.([]any)
	if len(members)+len(items) == 0 || room(v, shortValue-len(indent)) >= 0 {
		out.WriteString(compact(v))
		return
	}
	brackets, keys := "[]", slices.Sorted(maps.Keys(members))
	for _, key := range keys {
		brackets, items = "{}", append(items, members[key])
	}
	for i, item := range items {
		out.WriteString([]string{brackets[:1], ","}[min(i, 1)] + "\n  " + indent)
		if keys != nil {
			out.WriteString(compact(keys[i]) + ": ")
		}
		writeValue(out, item, indent+"  ")
	}
	out.WriteString("\n" + indent + brackets[1:])
}

// room returns about what is left of a line once v is on it, without reading
// much more of v than would fit.
func room(v any, left int) int {
	switch v := v.(type) {
	case map[string]any:
		left -= 2 + 4*len(v)
		for key, member := range v {
			if left < 0 {
				break
			}
			left = room(member, left-len(key))
		}
		return left
	case []any:
		left -= 2 + len(v)
		for i := 0; i < len(v) && left >= 0; i++ {
			left = room(v[i], left)
		}
		return left
	}
	return left - len(compact(v))
}
