//go:build unix

package detach

import (
	"os/exec"
	"syscall"
)

// Command gives a command its own process group, which is killed if the command is cancelled.
// The group has no terminal, so a prompt fails instead of waiting forever.
func Command(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
