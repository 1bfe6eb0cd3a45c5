package diff

import (
	"fmt"

	"github.com/ssx-mcp/ssx/finding"
)

// A hint is one of the claims that a tool's annotations make about its behaviour.
type hint struct {
	byDefault      bool
	mootIfReadOnly bool   // whether the specification ignores the hint on a read-only tool
	becameTrue     string // the start of the message
	becameFalse    string // the start of the message
}

// knownHints holds the hints of the MCP specification.
var knownHints = map[string]hint{
	"readOnlyHint": {
		becameTrue:  "now claims to be read-only",
		becameFalse: "no longer read-only",
	},
	"destructiveHint": {
		byDefault:      true,
		mootIfReadOnly: true,
		becameTrue:     "now destructive",
		becameFalse:    "now claims not to be destructive",
	},
	"idempotentHint": {
		mootIfReadOnly: true,
		becameTrue:     "now claims to be safe to repeat",
		becameFalse:    "no longer safe to repeat",
	},
	"openWorldHint": {
		byDefault:   true,
		becameTrue:  "now reaches the outside world",
		becameFalse: "now claims not to reach the outside world",
	},
}

// effective returns what a client takes the hint to be: the default, unless the value is a boolean.
func (h hint) effective(value any) bool {
	if stated, ok := value.(bool); ok {
		return stated
	}
	return h.byDefault
}

// judgeHint is the settingJudge for a tool's annotations.
func judgeHint(key string, old, now map[string]any) (rule finding.Rule, message string) {
	h, known := knownHints[key]
	if !known {
		return "", ""
	}
	before := get(old, key)
	after := get(now, key)
	description := describe(key, before, after)

	// A value that is not a boolean may hold text for a model, so it is never cosmetic.
	wellFormed := (isBool(before) || isUnset(before)) && (isBool(after) || isUnset(after))
	if h.effective(before) == h.effective(after) {
		if !wellFormed {
			return "", ""
		}
		return finding.SameMeaning, description + ", which is the default"
	}
	if wellFormed && h.mootIfReadOnly && now["readOnlyHint"] == true {
		return finding.SameMeaning, description + ", which is moot on a read-only tool"
	}

	meaning := h.becameFalse
	if h.effective(after) {
		meaning = h.becameTrue
	}
	message = fmt.Sprintf("%s (%s)", meaning, description)
	if isBool(before) {
		return finding.HintChanged, message
	}
	return finding.HintStated, message
}

func isBool(v any) bool {
	_, ok := v.(bool)
	return ok
}
