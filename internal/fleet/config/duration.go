package config

import (
	"strconv"
	"time"

	"github.com/ssx-mcp/ssx/internal/lazy"
)

var leadingDays = lazy.Regexp(`^(\d+(?:\.\d+)?)d(.*)$`)

// ParseDuration is time.ParseDuration, with d for days.
func ParseDuration(text string) (time.Duration, error) {
	if match := leadingDays().FindStringSubmatch(text); match != nil {
		days, _ := strconv.ParseFloat(match[1], 64) // Too large a number fails below.
		hours := strconv.FormatFloat(24*days, 'f', -1, 64)
		text = hours + "h" + match[2]
	}
	return time.ParseDuration(text)
}
