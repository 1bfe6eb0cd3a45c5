package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/review"
)

// A small list from a server can make a huge report: each of many findings
// repeats a long name, or each item of a deeply nested array gets its own
// indented line. These limits are on bytes of output, as printedSize estimates them.
const (
	maxFleetSize   = 48 << 20
	maxFindingSize = 9 << 20
	// maxBriefText is in characters, for each text of a finding that is too large to show whole.
	maxBriefText = 500
)

// limited shows as much of a result as fits in size bytes. Each server gets an
// equal share, and leaves what it does not need to the larger ones. So no
// server can crowd out the findings of another.
func limited(r *review.Result, size int) result {
	all := everything(r)
	servers := byServer(slices.Concat(worstFirst(all.findings), all.waived))
	chosen := selection{shown: map[*finding.Finding]*finding.Finding{}}
	for i, findings := range servers {
		share := size / (len(servers) - i)
		size -= chosen.add(failingFirst(findings), share)
	}
	return result{
		Result:    r,
		findings:  chosen.filter(all.findings),
		waived:    chosen.filter(all.waived),
		shortened: chosen.shortened,
	}
}

// byServer returns the findings of each server, starting with the server that needs the least room.
func byServer(findings []*finding.Finding) [][]*finding.Finding {
	lists := map[string][]*finding.Finding{}
	sizes := map[string]int{}
	for _, f := range findings {
		lists[f.Server] = append(lists[f.Server], f)
		sizes[f.Server] += rawSize(f)
	}
	names := slices.SortedFunc(maps.Keys(lists), func(a, b string) int {
		return cmp.Or(cmp.Compare(sizes[a], sizes[b]), cmp.Compare(a, b))
	})
	var servers [][]*finding.Finding
	for _, name := range names {
		servers = append(servers, lists[name])
	}
	return servers
}

// failingFirst keeps a report that is cut short from showing only findings that pass.
func failingFirst(findings []*finding.Finding) []*finding.Finding {
	var failing, passing []*finding.Finding
	for _, f := range findings {
		if f.Fails {
			failing = append(failing, f)
		} else {
			passing = append(passing, f)
		}
	}
	return append(failing, passing...)
}

// A selection is the findings that a report has room for.
type selection struct {
	// shown maps a finding to itself or to its brief form.
	shown     map[*finding.Finding]*finding.Finding
	shortened int
}

// add takes findings until they fill the room, and returns how much they used.
// It takes the first in any case.
func (s *selection) add(findings []*finding.Finding, room int) (used int) {
	for _, f := range findings {
		limit := min(room-used, maxFindingSize)
		// Measuring reads the whole finding, so it is only done for one that may fit.
		if rawSize(f) <= limit {
			size := printedSize(f)
			if size <= limit {
				s.shown[f] = f
				used += size
				continue
			}
			// Counting what was read in vain bounds the time that measuring takes.
			used += rawSize(f)
		}
		short := brief(f)
		s.shown[f] = short
		s.shortened++
		used += printedSize(short)
		if used >= room {
			break
		}
	}
	return used
}

// filter returns what is shown of findings, in their order.
func (s *selection) filter(findings []*finding.Finding) []*finding.Finding {
	kept := []*finding.Finding{}
	for _, f := range findings {
		if shown, ok := s.shown[f]; ok {
			kept = append(kept, shown)
		}
	}
	return kept
}

// brief returns a finding without its values, and with only the start of its texts.
func brief(f *finding.Finding) *finding.Finding {
	short := *f
	short.Name = clip(f.Name, maxBriefText)
	short.Path = clip(f.Path, maxBriefText)
	short.Message = clip(f.Message, maxBriefText)
	short.Before = nil
	short.After = nil
	short.Witness = nil
	return &short
}

// findingFrame stands for what a report writes around the texts and values of
// a finding, and for the memory that sorting and grouping it take.
const findingFrame = 320

// rawSize is a lower bound on printedSize that takes no time to find.
func rawSize(f *finding.Finding) int {
	texts := len(f.Server) + len(f.File) + len(f.Name) + len(f.Path) + len(f.Message)
	values := len(f.Before) + len(f.After) + len(f.Witness)
	return findingFrame + texts + values
}

// printedSize is about how many bytes a finding adds to a report.
func printedSize(f *finding.Finding) int {
	size := rawSize(f)
	for _, text := range []string{f.Name, f.Path, f.Message} {
		size += escapesSize(text)
	}
	for _, value := range []json.RawMessage{f.Before, f.After, f.Witness} {
		size += escapesSize(string(value)) + indentSize(value)
	}
	return size
}

// escapesSize is about how many bytes a text gains by being escaped. A
// backslash counts too, because it may stand for a line feed, which costs a whole line.
func escapesSize(text string) int {
	const perEscape = len(`\u0000`)
	size := 0
	for _, r := range text {
		if r == '<' || r == '>' || r == '&' || r == '\\' || canon.Invisible(r) {
			size += perEscape
		}
	}
	return size
}

// indentSize is about how many bytes a value gains by being indented.
func indentSize(value json.RawMessage) int {
	const margin = 6
	if len(value) == 0 {
		return 0
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value))
	size := 0
	for {
		// Findings hold JSON that ssx wrote, so the only error is its end.
		if _, err := decoder.ReadToken(); err != nil {
			return size
		}
		size += margin + 2*decoder.StackDepth()
	}
}
