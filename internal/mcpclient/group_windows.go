package mcpclient

import (
	"os"
	"os/exec"

	"golang.org/x/sys/windows"
)

// A group is a job object.
type group windows.Handle

func startGroup(cmd *exec.Cmd) (group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	if err = cmd.Start(); err == nil {
		if err = assign(job, cmd.Process.Pid); err != nil {
			_, _ = cmd.Process.Kill(), cmd.Wait()
		}
	}
	if err != nil {
		_ = windows.CloseHandle(job)
	}
	return group(job), err
}

func assign(job windows.Handle, pid int) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process) //nolint:errcheck // nothing can be done about it
	return windows.AssignProcessToJobObject(job, process)
}

// Windows has no way to ask a process to leave, beyond closing its input.
func (g group) terminate() {}

func (g group) kill() {
	_ = windows.TerminateJobObject(windows.Handle(g), 1)
	_ = windows.CloseHandle(windows.Handle(g))
}

// Looking into a pipe blocks while the server reads it. Without that, a slow
// start ends in initializeFirst, which waits.
func hasInput(*os.File) bool { return false }
