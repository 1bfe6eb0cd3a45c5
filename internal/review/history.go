package review

import (
	"fmt"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

// A History is what is known of a server's other pins. None of it is trusted:
// it can only count against a pin, and a link counts only by its digest.
type History struct {
	// Newest is the copy that was kept of the last pin to be made. It has no data if there is none.
	Newest File
	// Seen is the newest pin that watch has seen. It is zero if there is none.
	Seen Mark
	// Replaced returns the pin that is kept under a digest. It has no data if there is none.
	Replaced func(digest string) File
}

// A Mark is enough of a pin to tell whether another one came before it.
type Mark struct {
	Digest   string    `json:"digest"`
	Previous string    `json:"previous,omitempty"`
	Time     time.Time `json:"time"`
}

func markOf(m *manifest.Manifest) (Mark, error) {
	digest, err := m.Digest()
	if err != nil {
		return Mark{}, &verify.Error{Rule: finding.ManifestInvalid, Message: err.Error()}
	}
	return Mark{Digest: digest, Previous: m.Release().Previous, Time: m.Release().ScannedAt.UTC()}, nil
}

// markOfFile does not look at signatures.
func markOfFile(file File) (Mark, error) {
	m, err := manifest.Parse(file.Data)
	if err != nil {
		return Mark{}, err
	}
	return markOf(m)
}

// checkIsNewest returns an error if the pin has been put in the place of a later one.
func (h *History) checkIsNewest(file File, pin Mark, server string) error {
	later := []Mark{h.Seen}
	// Nearly always the copy is the pin itself, and need not be parsed.
	if h.Newest.Data != nil && string(h.Newest.Data) != string(file.Data) {
		newest, err := markOfFile(h.Newest)
		if err != nil {
			return &verify.Error{Rule: finding.HistoryBroken, Message: fmt.Sprintf(
				"%s is damaged, so this may not be the newest pin; restore that file, or see ssx pin %s",
				h.Newest.Name, server)}
		}
		later = append(later, newest)
	}
	for _, other := range later {
		if h.cameBefore(pin, other) {
			return &verify.Error{Rule: finding.PinOutdated, Message: fmt.Sprintf(
				"the pin of %s stands in the place of a later one, of %s; restore %s as it was then, or see ssx pin %s",
				pin.Time.Format(time.RFC3339), other.Time.Format(time.RFC3339), file.Name, server)}
		}
	}
	return nil
}

// cameBefore reports whether a pin is older than another.
func (h *History) cameBefore(pin, other Mark) bool {
	if other.Digest == "" || pin.Digest == other.Digest || pin.Previous == other.Digest {
		return false
	}
	// Clocks differ and tick in seconds, so the chain has the last word.
	looksOlder := pin.Digest == other.Previous || pin.Time.Before(other.Time) || h.Replaced(pin.Digest).Data != nil
	return looksOlder && !h.leadsTo(pin, other.Digest)
}

// leadsTo follows the chain back from a pin, and reports whether that reaches the digest.
// It cannot loop, because no pin can hold the digest of a later one.
func (h *History) leadsTo(pin Mark, digest string) bool {
	for pin.Previous != "" {
		if pin.Previous == digest {
			return true
		}
		earlier, err := markOfFile(h.Replaced(pin.Previous))
		if err != nil || earlier.Digest != pin.Previous {
			return false
		}
		pin = earlier
	}
	return false
}
