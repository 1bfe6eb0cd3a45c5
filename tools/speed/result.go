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
	web := httptest.NewServer(mock.New("tools/list\n result {\"tools\":[" + tool + "]}\ntools/call\n result " + result).Streamable())
	defer web.Close()

	if err := b.run("scan", "--sign", "-o", "rows.json", web.URL); err != nil {
		return err
	}
	guarded, err := b.connect("./ssx", "guard", "rows.json", web.URL)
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
	size := float64(len(result)) / 1e6
	b.row("`guard`, a validated result of a million small objects: memory", peak/size, 12, "%.0f MB; the result %.0f MB", peak, size)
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
