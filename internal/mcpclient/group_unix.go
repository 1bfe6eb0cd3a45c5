//go:build unix

package mcpclient

import (
	"os"
	"os/exec"

	"golang.org/x/sys/unix"
)

// A group is a process group's id.
type group int

// startGroup starts a command in a group of its own, which its children join.
func startGroup(cmd *exec.Cmd) (group, error) {
	cmd.SysProcAttr = groupAttributes()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	return group(cmd.Process.Pid), nil
}

// terminate asks the processes to leave. A negative id stands for a whole group.
func (g group) terminate() {
	_ = unix.Kill(-int(g), unix.SIGTERM)
}

func (g group) kill() {
	_ = unix.Kill(-int(g), unix.SIGKILL)
}

// hasInput reports whether a pipe holds bytes that nobody has read.
func hasInput(pipe *os.File) bool {
	polled := []unix.PollFd{{Fd: int32(pipe.Fd()), Events: unix.POLLIN}}
	_, err := unix.Poll(polled, 0)
	return err == nil && polled[0].Revents&unix.POLLIN != 0
}
