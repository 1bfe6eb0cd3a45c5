package status

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/review"
)

// recordsName is a file in the state folder. The files of servers all end in .json, so none has this name.
const recordsName = "last-checks"

const recordsFormat = 1

// A Record is what watch keeps of its last check of a server.
type Record struct {
	// Time is when the check began.
	Time  time.Time    `json:"time"`
	State review.State `json:"state"`
	// Pin is the digest of the pin that the server was held to, which covers the launch too.
	// It is empty if no pin was trusted.
	Pin string `json:"pin,omitempty"`
	// Problem says why the server was not compared with a pin. Version and Tools are set if it was.
	Problem string `json:"problem,omitempty"`
	Version string `json:"version,omitempty"`
	Tools   int    `json:"tools,omitempty"`

	Findings map[finding.Class]int `json:"findings,omitempty"`
	Waived   int                   `json:"waived,omitempty"`
}

// Records has a record for each server's name.
type Records map[string]Record

type recordsFile struct {
	Format  int     `json:"format"`
	Servers Records `json:"servers"`
}

// NewRecord sums up the result for one server.
func NewRecord(result *review.Result, began time.Time) Record {
	subject := result.Subjects[0]
	record := Record{Time: began.UTC(), State: result.State(), Pin: subject.Mark.Digest, Waived: len(result.Waived)}
	if result.WasCompared() {
		record.Version = brief(subject.ComparedVersion)
		record.Tools = subject.Tools
	}
	record.Findings = map[finding.Class]int{}
	for _, f := range result.Findings {
		class := f.Rule.Class()
		record.Findings[class]++
		if class == finding.Untrusted || class == finding.Unreachable {
			record.Problem = brief(f.Message)
		}
	}
	return record
}

// brief returns the start of a text's first line, so that no server can make the file large.
func brief(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return fmt.Sprintf("%.300s", line)
}

// readRecords returns what a state folder holds. With an error, it holds nothing.
func readRecords(stateDir string) (Records, error) {
	path := filepath.Join(stateDir, recordsName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Records{}, nil
	}
	if err != nil {
		return Records{}, err
	}
	var file recordsFile
	if err := json.Unmarshal(data, &file); err != nil || !file.isValid() {
		return Records{}, fmt.Errorf("%s is damaged or from a newer ssx", path)
	}
	return file.Servers, nil
}

func (f recordsFile) isValid() bool {
	states := []review.State{review.Clean, review.Drift, review.Untrusted, review.Unreachable}
	for _, record := range f.Servers {
		if record.Time.IsZero() || !slices.Contains(states, record.State) {
			return false
		}
	}
	return f.Format == recordsFormat && f.Servers != nil
}

// add takes each record that is later than the one it has.
func (r Records) add(others Records) {
	for server, other := range others {
		r[server] = later(r[server], other)
	}
}

func later(a, b Record) Record {
	if a.Time.After(b.Time) {
		return a
	}
	return b
}

// isFromFuture allows for the clocks of machines that share a state folder.
func (r Record) isFromFuture() bool {
	return time.Until(r.Time) > time.Minute
}

// save adds the records to those in a state folder, where other runs may keep those of other servers.
func (r Records) save(stateDir string) error {
	if err := os.MkdirAll(stateDir, 0o700); err != nil {
		return err
	}
	path := filepath.Join(stateDir, recordsName)
	unlock, err := atomicfile.Lock(path)
	if err != nil {
		return err
	}
	defer unlock()

	saved, _ := readRecords(stateDir) // A damaged file is begun anew, and status warns of it until then.
	// A wrong clock must not keep a record in place for good.
	maps.DeleteFunc(saved, func(server string, old Record) bool { return old.isFromFuture() && r[server].State != "" })
	saved.add(r)
	data, err := json.Marshal(recordsFile{Format: recordsFormat, Servers: saved})
	if err != nil {
		return err
	}
	return atomicfile.Write(path, append(data, '\n'), 0o600)
}
