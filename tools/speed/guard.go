//go:build linux

package main

// A caller calls a tool of the sample server, and keeps the time of each call.
type caller struct {
	*client
	seconds []float64
}

func (c *caller) call() error {
	const params = `{"name":"search_notes","arguments":{"query":"a","limit":5}}`
	seconds, err := c.request("tools/call", params, "structuredContent")
	c.seconds = append(c.seconds, seconds)
	return err
}

// measureGuard compares calls through ssx guard with calls straight to the server.
func measureGuard(b *bench) error {
	if err := b.run("scan", "--sign", "-o", "notes.json", "--", "./notes"); err != nil {
		return err
	}
	directClient, err := b.connect("./notes")
	if err != nil {
		return err
	}
	defer directClient.close()
	guardedClient, err := b.connect("./ssx", "guard", "notes.json", "--", "./notes")
	if err != nil {
		return err
	}
	defer guardedClient.close()

	direct := &caller{client: directClient}
	guarded := &caller{client: guardedClient}
	early, err := memoryAfter(10_000, direct, guarded)
	if err != nil {
		return err
	}
	late, err := memoryAfter(100_000, direct, guarded)
	if err != nil {
		return err
	}
	addedMilliseconds := func(percent int) float64 {
		return 1000 * (percentile(guarded.seconds, percent) - percentile(direct.seconds, percent))
	}
	median := addedMilliseconds(50)
	b.row("`guard`, added to a call", median/0.3, 1,
		"median %.2f ms of 0.3 ms; 99th percentile %.2f ms", median, addedMilliseconds(99))
	b.row("`guard`, 10,000 to 100,000 calls: memory", late/early, noGrowth, "%.0f to %.0f MB", early, late)
	return nil
}

// memoryAfter calls both by turns until each has had so many calls, and returns the guard's megabytes.
func memoryAfter(calls int, direct, guarded *caller) (float64, error) {
	for len(guarded.seconds) < calls {
		if err := direct.call(); err != nil {
			return 0, err
		}
		if err := guarded.call(); err != nil {
			return 0, err
		}
	}
	return residentMegabytes(guarded.server.Process.Pid)
}
