//go:build linux

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A client does the least that MCP allows, over stdio.
type client struct {
	server  *exec.Cmd
	stdin   io.WriteCloser
	replies *bufio.Reader
	lastID  int
}

func (b *bench) connect(argv ...string) *client {
	server := b.command(argv...)
	c := &client{server: server, stdin: must(server.StdinPipe()), replies: bufio.NewReader(must(server.StdoutPipe()))}
	check(server.Start())
	c.ask("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"speed","version":"1"}}`, "serverInfo")
	must(fmt.Fprintln(c.stdin, `{"jsonrpc":"2.0","method":"notifications/initialized"}`))
	return c
}

// ask returns the seconds until an answer came, which must hold the wanted text.
func (c *client) ask(method, params, want string) float64 {
	c.lastID++
	start := time.Now()
	must(fmt.Fprintf(c.stdin, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.lastID, method, params))
	if answer := must(c.replies.ReadString('\n')); !strings.Contains(answer, want) {
		panic(answer)
	}
	return time.Since(start).Seconds()
}

func (c *client) close() { _, _ = c.stdin.Close(), c.server.Wait() }

// live leaves the server's exit out of its own time, and in that of ssx.
func live(b *bench) {
	const version = "2026.8.31"
	prefix := filepath.Join(must(os.UserCacheDir()), "ssx-speed", "server-filesystem-"+version)
	server := filepath.Join(prefix, "node_modules", ".bin", "mcp-server-filesystem")
	if _, err := os.Stat(server); err != nil {
		install := exec.Command("npm", "install", "--silent", "--ignore-scripts", "--prefix", prefix, "@modelcontextprotocol/server-filesystem@"+version)
		install.Stderr = os.Stderr
		check(install.Run())
	}
	c := byTurns(41, b.ssx(0, "scan", "--", server, b.dir), func() cost {
		start := time.Now()
		c := b.connect(server, b.dir)
		defer c.close()
		c.ask("tools/list", "{}", "move_file")
		return cost{seconds: time.Since(start).Seconds()}
	})
	b.row("live `scan` of server-filesystem", c[0].seconds/c[1].seconds, 1.2, "%v; its own start and list %v", c[0], c[1])
}

func guard(b *bench) {
	b.ssx(0, "scan", "--sign", "-o", "notes.json", "--", "./notes")()
	clients := []*client{b.connect("./notes"), b.connect("./ssx", "guard", "notes.json", "--", "./notes")}
	defer clients[0].close()
	defer clients[1].close()
	var seconds [2][]float64
	memoryAfter := func(calls int) float64 {
		for len(seconds[0]) < calls {
			for i, c := range clients {
				seconds[i] = append(seconds[i], c.ask("tools/call", `{"name":"search_notes","arguments":{"query":"a","limit":5}}`, "structuredContent"))
			}
		}
		return residentMegabytes(clients[1].server.Process.Pid)
	}
	early, late := memoryAfter(10_000), memoryAfter(100_000)
	added := func(percent int) float64 {
		return 1000 * (percentile(seconds[1], percent) - percentile(seconds[0], percent))
	}
	b.row("`guard`, added to a call", added(50), 1, "median %.2f ms of 1 ms; 99th percentile %.2f ms", added(50), added(99))
	b.row("`guard`, 10,000 to 100,000 calls: memory", late/early, flat, "%.0f to %.0f MB", early, late)
}

// flat is the growth that counts as none, since the collector's timing moves memory by some megabytes.
const flat = 1.25
