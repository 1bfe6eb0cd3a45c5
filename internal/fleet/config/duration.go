package config

import (
	"strconv"
	"time"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

func positive(duration string) bool {
	length, err := ParseDuration(duration)
	return err == nil && length > 0
}

var days = lazy.Regexp(`^(\d+(?:\.\d+)?)d(.*)$`)

// ParseDuration is time.ParseDuration, with d for days.
func ParseDuration(text string) (time.Duration, error) {
	if m := days().FindStringSubmatch(text); m != nil {
		n, _ := strconv.ParseFloat(m[1], 64)
		text = strconv.FormatFloat(24*n, 'f', -1, 64) + "h" + m[2]
	}
	return time.ParseDuration(text)
}
