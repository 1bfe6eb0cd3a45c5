package mcpclient

import "syscall"

// groupAttributes has Pdeathsig, which ends the server even if ssx itself is killed.
func groupAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
