package diff

import (
	"fmt"

	"github.com/ssx-mcp/ssx/finding"
)

var hintTable = map[string]struct {
	byDefault       bool
	mootIfReadOnly  bool
	ifTrue, ifFalse string
}{
	"readOnlyHint":    {false, false, "now claims to be read-only", "no longer read-only"},
	"destructiveHint": {true, true, "now destructive", "now claims not to be destructive"},
	"idempotentHint":  {false, true, "now claims to be safe to repeat", "no longer safe to repeat"},
	"openWorldHint":   {true, false, "now reaches the outside world", "now claims not to reach the outside world"},
}

func hints(key string, before, after map[string]any) *change {
	hint, known := hintTable[key]
	was, wasStated := before[key].(bool)
	now, isStated := after[key].(bool)
	if !wasStated {
		was = hint.byDefault
	}
	if !isStated {
		now = hint.byDefault
	}
	edit := describe(key, get(before, key), get(after, key))
	meaning := hint.ifFalse
	if now {
		meaning = hint.ifTrue
	}
	wellFormed := (wasStated || before[key] == nil) && (isStated || after[key] == nil)
	switch {
	case !known, !wellFormed && was == now:
		return nil
	case was == now:
		return &change{rule: finding.SameMeaning, message: edit + ", which is the default"}
	case wellFormed && hint.mootIfReadOnly && after["readOnlyHint"] == true:
		return &change{rule: finding.SameMeaning, message: edit + ", which is moot on a read-only tool"}
	case wasStated:
		return &change{rule: finding.HintChanged, message: fmt.Sprintf("%s (%s)", meaning, edit)}
	}
	return &change{rule: finding.HintStated, message: fmt.Sprintf("%s (%s)", meaning, edit)}
}

func execution(key string, before, after map[string]any) *change {
	const plainly, asTask = 1, 2
	ways := func(settings map[string]any) int {
		if settings[key] == nil {
			return plainly
		}
		support, _ := settings[key].(string)
		return map[string]int{"forbidden": plainly, "optional": plainly | asTask, "required": asTask}[support]
	}
	was, now := ways(before), ways(after)
	edit := describe(key, get(before, key), get(after, key))
	switch {
	case key != "taskSupport" || now == 0 || was == 0 && now != asTask:
		return nil
	case was == now:
		return &change{rule: finding.SameMeaning, message: edit + ", which is the default"}
	case now == asTask:
		return &change{rule: finding.ExecutionRestricted, message: "must now be called as a task (" + edit + ")"}
	case now == plainly:
		return &change{rule: finding.ExecutionRestricted, message: "can no longer be called as a task (" + edit + ")"}
	}
	return &change{rule: finding.ExecutionRelaxed, message: "can now be called plainly or as a task (" + edit + ")"}
}
