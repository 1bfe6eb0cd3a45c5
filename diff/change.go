package diff

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
)

// missing stands for a member that is not there, as nil stands for null.
type missing struct{}

var absent any = missing{}

func get(members map[string]any, key string) any {
	if value, ok := members[key]; ok {
		return value
	}
	return absent
}

func same(a, b any) bool { return a == absent && b == absent || canon.Equal(a, b) }

// A change is a finding that has yet to be given its subject.
type change struct {
	rule          finding.Rule
	path, message string
	before, after any
	witness       json.RawMessage
}

func (c change) finding(kind finding.Kind, name string) finding.Finding {
	return finding.Finding{
		Rule: c.rule, Kind: kind, Name: name, Path: c.path, Message: c.message,
		Before: raw(c.before), After: raw(c.after), Witness: c.witness,
	}
}

func raw(v any) json.RawMessage {
	if v == absent {
		return nil
	}
	text, _ := json.Marshal(canon.Normalize(v)) // a surface holds only values that encode
	return text
}

func encoded(v any) []byte {
	text, _ := canon.Scroll(v) // a surface holds only values that encode
	return text
}

// fingerprint is equal for values that are.
func fingerprint(v any) string { return string(encoded(canon.Normalize(v))) }

func allKeys(a, b map[string]any) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// values reports the places where two plain values differ.
func values(rule finding.Rule, path, label string, before, after any) (changes []change) {
	was, wasObject := before.(map[string]any)
	now, isObject := after.(map[string]any)
	if !wasObject || !isObject {
		if same(before, after) {
			return nil
		}
		return []change{{rule: rule, path: path, message: describe(label, before, after), before: before, after: after}}
	}
	for _, key := range allKeys(was, now) {
		changes = append(changes, values(rule, pointer.Join(path, key), label+"."+key, get(was, key), get(now, key))...)
	}
	return changes
}

// text reports a member that is read and not validated.
func text(key, path, label string, before, after any) []change {
	blank := func(v any) bool { return v == absent || v == nil || v == "" }
	rule := finding.MetadataChanged
	switch {
	case key == "default":
		rule = finding.DefaultChanged
	case key != "description" && key != "title":
	case blank(before) && blank(after):
		rule = finding.SameMeaning
	default:
		rule = finding.DescriptionChanged
	}
	return values(rule, path, label, before, after)
}

// describe quotes the values where they are short.
func describe(label string, before, after any) string {
	was, now := brief(before), brief(after)
	switch {
	case before == absent && now != "":
		return label + " is now " + now
	case before == absent:
		return label + " was added"
	case after == absent && was != "":
		return label + " is no longer " + was
	case after == absent:
		return label + " was removed"
	case was != "" && now != "":
		return fmt.Sprintf("%s changed from %s to %s", label, was, now)
	}
	return label + " changed"
}

func brief(v any) string {
	if _, object := v.(map[string]any); object || v == absent {
		return ""
	}
	var text strings.Builder
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	if enc.Encode(canon.Normalize(v)) != nil || text.Len() > 32 {
		return ""
	}
	return strings.TrimSpace(text.String())
}

// listed joins words for a sentence.
func listed(words []string) string {
	const most = 5
	switch n := len(words); {
	case n > most:
		return fmt.Sprintf("%s and %d more", strings.Join(words[:most-1], ", "), n-most+1)
	case n > 1:
		return strings.Join(words[:n-1], ", ") + " and " + words[n-1]
	}
	return strings.Join(words, "")
}

// without returns the items of a that b lacks.
func without(a, b []any) (rest []any) {
	in := make(map[string]bool, len(b))
	for _, item := range b {
		in[fingerprint(item)] = true
	}
	for _, item := range a {
		if !in[fingerprint(item)] {
			rest = append(rest, item)
		}
	}
	return rest
}

func sameSet(a, b []any) bool { return len(without(a, b))+len(without(b, a)) == 0 }
