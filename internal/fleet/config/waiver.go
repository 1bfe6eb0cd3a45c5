package config

import (
	"time"

	"github.com/ssx-mcp/ssx/internal/document"
)

// A Waiver is one entry of a server's ignore list.
type Waiver struct {
	Match  string
	Reason string
	// Until is the first moment at which it waives nothing. It is zero for never.
	Until time.Time
	Place string
}

var longWaiverShape = document.Object(document.Fields{
	"match":   textShape,
	"reason?": textShape,
	"until?":  document.Is("a date, such as 2027-03-31, or a time, such as 2027-03-31T12:00:00Z", isEnd),
})

// waiverShape is a match alone, or an object that gives it a reason and an end.
func waiverShape(v any, at string, report func(at, problem string)) {
	if _, isObject := v.(map[string]any); isObject {
		longWaiverShape(v, at, report)
	} else {
		textShape(v, at, report)
	}
}

func isEnd(v any) bool {
	_, err := ParseEndOf(document.Doc{Value: v}.Text(""))
	return err == nil
}

// ParseEndOf reads a time, or a date. A date stands for the moment at which that day is over in UTC.
func ParseEndOf(text string) (time.Time, error) {
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day.AddDate(0, 0, 1), nil
	}
	return time.Parse(time.RFC3339, text)
}

func readWaivers(doc document.Doc) []Waiver {
	items := doc.Items()
	if _, isList := doc.Value.([]any); !isList && doc.Value != nil {
		items = []document.Doc{doc}
	}
	var waivers []Waiver
	for _, item := range items {
		waiver := Waiver{Match: item.Text(""), Place: item.Place()}
		if item.Members() != nil {
			waiver.Match = item.Text("/match")
			waiver.Reason = item.Text("/reason")
			waiver.Until, _ = ParseEndOf(item.Text("/until")) // The shape has checked it, and none gives zero.
		}
		waivers = append(waivers, waiver)
	}
	return waivers
}
