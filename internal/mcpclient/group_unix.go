//go:build unix

package mcpclient

import (
	"os"
	"os/exec"

	"golang.org/x/sys/unix"
)

// A group is a process group's id.
type group int

func startGroup(cmd *exec.Cmd) (group, error) {
	cmd.SysProcAttr = groupAttributes()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	return group(cmd.Process.Pid), nil
}

func (g group) terminate() { _ = unix.Kill(-int(g), unix.SIGTERM) }

func (g group) kill() { _ = unix.Kill(-int(g), unix.SIGKILL) }

func hasInput(pipe *os.File) bool {
	polled := []unix.PollFd{{Fd: int32(pipe.Fd()), Events: unix.POLLIN}}
	_, err := unix.Poll(polled, 0)
	return err == nil && polled[0].Revents&unix.POLLIN != 0
}
