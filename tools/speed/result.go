//go:build linux

package main

import (
	"fmt"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/ssx-mcp/ssx/internal/testkit/mock"
)

// measureLargeResult has guard validate a result of a million small objects.
func measureLargeResult(b *bench) error {
	const tool = `{"name":"rows","inputSchema":{"type":"object"},"outputSchema":{"type":"object","properties":{"rows":` +
		`{"type":"array","items":{"type":"object","required":["id"],"properties":{"id":{"type":"integer"},"ok":{"type":"boolean"}}}}}}}`
	rows := make([]string, 1_000_000)
	for i := range rows {
		rows[i] = fmt.Sprintf(`{"id":%d,"ok":true}`, i)
	}
	result := `{"content":[],"structuredContent":{"rows":[` + strings.Join(rows, ",") + `]}}`
	script := "tools/list\n result {\"tools\":[" + tool + "]}\ntools/call\n result " + result
	web := httptest.NewServer(mock.New(script).Streamable())
	defer web.Close()
	command, err := b.mockCommand(script)
	if err != nil {
		return err
	}

	if err := b.resultRow("HTTP", len(result), web.URL); err != nil {
		return err
	}
	return b.resultRow("stdio", len(result), append([]string{"--"}, command...)...)
}

// mockArgument makes this program serve a script on stdio.
const mockArgument = "-mock"

// mockCommand returns a command that serves the script.
func (b *bench) mockCommand(script string) ([]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return []string{self, mockArgument, "script.txt"}, b.write("script.txt", []byte(script))
}

// resultRow calls the server's tool through guard, and compares guard's memory with the size of the result.
func (b *bench) resultRow(transport string, size int, server ...string) error {
	manifest := "rows-" + transport + ".json"
	if err := b.run(append([]string{"scan", "--sign", "-o", manifest}, server...)...); err != nil {
		return err
	}
	guarded, err := b.connect(append([]string{"./ssx", "guard", manifest}, server...)...)
	if err != nil {
		return err
	}
	defer guarded.close()
	if _, err := guarded.request("tools/call", `{"name":"rows"}`, `{"id":999999,`); err != nil {
		return err
	}
	peak, err := peakMegabytes(guarded.server.Process.Pid)
	if err != nil {
		return err
	}
	megabytes := float64(size) / 1e6
	b.row("`guard`, a validated result of a million small objects over "+transport+": memory",
		peak/megabytes, 12, "%.0f MB; the result %.0f MB", peak, megabytes)
	return nil
}

// peakMegabytes returns the most memory that a running process has held.
func peakMegabytes(pid int) (float64, error) {
	status, err := os.ReadFile(fmt.Sprint("/proc/", pid, "/status"))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	_, err = fmt.Sscan(rest, &kibibytes)
	return kibibytes * 1024 / 1e6, err
}
