package status

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/internal/review"
)

func recordAt(state review.State, fromNow time.Duration) Record {
	return Record{State: state, Time: time.Now().Add(fromNow)}
}

func mustSave(t *testing.T, dir string, records Records) {
	t.Helper()
	if err := records.save(dir); err != nil {
		t.Error(err)
	}
}

func saved(t *testing.T, dir string) Records {
	t.Helper()
	records, err := readRecords(dir)
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func TestWhichRecordIsKept(t *testing.T) {
	for name, test := range map[string]struct {
		first, second Record
	}{
		"a later check":                  {recordAt(review.Clean, -time.Hour), recordAt(review.Drift, 0)},
		"a slow run that ends last":      {recordAt(review.Drift, 0), recordAt(review.Clean, -time.Hour)},
		"a clock that has been set back": {recordAt(review.Clean, time.Hour), recordAt(review.Drift, 0)},
	} {
		dir := t.TempDir()
		mustSave(t, dir, Records{"a": test.first})
		mustSave(t, dir, Records{"a": test.second})
		if state := saved(t, dir)["a"].State; state != review.Drift {
			t.Errorf("%s: the state is %s", name, state)
		}
	}
}

func TestRunsThatShareAFolderLoseNothing(t *testing.T) {
	dir := t.TempDir()
	var runs sync.WaitGroup
	for i := range 8 {
		runs.Go(func() { mustSave(t, dir, Records{fmt.Sprint(i): recordAt(review.Clean, 0)}) })
	}
	runs.Wait()
	if records := saved(t, dir); len(records) != 8 {
		t.Errorf("got %v", records)
	}
}

func TestALongRoundIsSavedBeforeItEnds(t *testing.T) {
	dir := t.TempDir()
	recorder := startRecording(dir, time.Millisecond)
	recorder.Add("a", recordAt(review.Drift, 0))
	for deadline := time.Now().Add(30 * time.Second); len(saved(t, dir)) == 0; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("nothing was saved")
		}
	}
	recorder.Add("b", recordAt(review.Clean, 0))
	if err := recorder.Stop(); err != nil || len(saved(t, dir)) != 2 {
		t.Errorf("got %v and %v", saved(t, dir), err)
	}
}

func TestAFailedSaveLeavesNoFalseClean(t *testing.T) {
	for found, want := range map[review.State]review.State{review.Clean: review.Clean, review.Drift: ""} {
		dir := t.TempDir()
		mustSave(t, dir, Records{"a": recordAt(review.Clean, -time.Hour)})
		// With a folder in the place of the lock, every save fails.
		if err := os.Mkdir(filepath.Join(dir, "."+recordsName+".lock"), 0o700); err != nil {
			t.Fatal(err)
		}
		recorder := StartRecording(dir)
		recorder.Add("a", recordAt(found, 0))
		if err := recorder.Stop(); err == nil || saved(t, dir)["a"].State != want {
			t.Errorf("after %s, got %v and %v", found, saved(t, dir), err)
		}
	}
}

func TestDamagedRecordsAreRefused(t *testing.T) {
	const whole = `{"format":1,"servers":{"a":{"time":"2025-01-01T00:00:00Z","state":"clean"}}}`
	for text, isGood := range map[string]bool{
		whole:                                true,
		whole[:len(whole)-2]:                 false,
		"":                                   false,
		`{"format":1}`:                       false,
		strings.Replace(whole, "1", "2", 1):  false,
		strings.Replace(whole, "cl", "", 1):  false,
		strings.Replace(whole, "tim", "", 1): false,
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, recordsName), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if records, err := readRecords(dir); (err == nil) != isGood || (len(records) == 1) != isGood {
			t.Errorf("%s gave %v and %v", text, records, err)
		}
	}
}

func BenchmarkRecording10000Servers(b *testing.B) {
	dir := b.TempDir()
	for b.Loop() {
		recorder := StartRecording(dir)
		for i := range 10_000 {
			record := Record{Time: time.Now(), State: review.Clean, Pin: "sha256:" + strings.Repeat("0", 64), Version: "1.0.0", Tools: 20}
			recorder.Add(fmt.Sprint("server-", i), record)
		}
		if err := recorder.Stop(); err != nil {
			b.Fatal(err)
		}
	}
}
