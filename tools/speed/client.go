//go:build linux

package main

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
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

// connect starts a server and shakes hands with it.
func (b *bench) connect(argv ...string) (*client, error) {
	server := b.command(argv...)
	stdin, err := server.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := server.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := server.Start(); err != nil {
		return nil, err
	}
	c := &client{server: server, stdin: stdin, replies: bufio.NewReader(stdout)}
	if err := c.initialize(); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *client) initialize() error {
	const params = `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"speed","version":"1"}}`
	if _, err := c.request("initialize", params, "serverInfo"); err != nil {
		return err
	}
	_, err := fmt.Fprintln(c.stdin, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return err
}

// request returns the seconds until a reply came, which must hold the wanted text.
func (c *client) request(method, params, want string) (float64, error) {
	c.lastID++
	start := time.Now()
	_, err := fmt.Fprintf(c.stdin, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.lastID, method, params)
	if err != nil {
		return 0, err
	}
	reply, err := c.replies.ReadString('\n')
	if err != nil {
		return 0, err
	}
	if !strings.Contains(reply, want) {
		return 0, fmt.Errorf("%s: unexpected reply %s", method, reply)
	}
	return time.Since(start).Seconds(), nil
}

func (c *client) close() {
	_ = c.stdin.Close()
	_ = c.server.Wait()
}
