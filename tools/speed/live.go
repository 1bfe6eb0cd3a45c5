//go:build linux

package main

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"time"
)

// measureLive compares a scan of a real server with the time that the server
// takes to start and list its tools. Only the scan waits for the server's exit.
func measureLive(b *bench) error {
	server, err := installServer()
	if err != nil {
		return err
	}
	startAndList := func() (cost, error) {
		start := time.Now()
		c, err := b.connect(server, b.dir)
		if err != nil {
			return cost{}, err
		}
		defer c.close()
		_, err = c.request("tools/list", "{}", "move_file")
		return cost{seconds: time.Since(start).Seconds()}, err
	}
	var costs []cost
	withoutNetwork(func() {
		costs, err = medians(41, b.ssx(0, "scan", "--", server, b.dir), startAndList)
	})
	if err != nil {
		return err
	}
	scan, own := costs[0], costs[1]
	b.row("live `scan` of server-filesystem", scan.seconds/own.seconds, 1.05, "%v; its own start and list %v", scan, own)
	return nil
}

// withoutNetwork calls work on a thread in a network namespace of its own, which the
// processes that it starts inherit. An unshare -n for each run would count in its time.
func withoutNetwork(work func()) {
	var thread sync.WaitGroup
	thread.Go(func() {
		runtime.LockOSThread() // It stays locked, so that the thread ends with this goroutine.
		if err := syscall.Unshare(syscall.CLONE_NEWNET); err != nil {
			log.Printf("The server can reach the network, since it could not get a namespace: %v", err)
		}
		work()
	})
	thread.Wait()
}

// installServer returns the path of server-filesystem, which it keeps in the user's cache.
func installServer() (string, error) {
	const version = "2026.8.31"
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, "ssx-speed", "server-filesystem-"+version)
	server := filepath.Join(prefix, "node_modules", ".bin", "mcp-server-filesystem")
	if _, err := os.Stat(server); err == nil {
		return server, nil
	}
	install := exec.Command("npm", "install", "--silent", "--ignore-scripts", "--prefix", prefix,
		"@modelcontextprotocol/server-filesystem@"+version)
	install.Stderr = os.Stderr
	return server, install.Run()
}
