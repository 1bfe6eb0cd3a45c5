package mcpclient

import (
	"os"
	"os/exec"

	"golang.org/x/sys/windows"
)

// A group is a job object.
type group windows.Handle

// startGroup starts a command in a job of its own, which its children join.
func startGroup(cmd *exec.Cmd) (group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	if err := cmd.Start(); err != nil {
		_ = windows.CloseHandle(job)
		return 0, err
	}
	if err := assign(job, cmd.Process.Pid); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = windows.CloseHandle(job)
		return 0, err
	}
	return group(job), nil
}

func assign(job windows.Handle, pid int) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process) //nolint:errcheck // Nothing can be done about it.
	return windows.AssignProcessToJobObject(job, process)
}

// terminate does nothing. Windows has no way to ask a process to leave, beyond closing its input.
func (g group) terminate() {}

func (g group) kill() {
	_ = windows.TerminateJobObject(windows.Handle(g), 1)
	_ = windows.CloseHandle(windows.Handle(g))
}

// hasInput cannot tell, since looking into a pipe blocks while the server reads it.
// A slow start therefore ends in initializeFirst, which waits.
func hasInput(*os.File) bool {
	return false
}
