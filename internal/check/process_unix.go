//go:build unix

package check

import (
	"os/exec"
	"syscall"
)

// maxArgBytes is well within what Linux and macOS allow, with the environment.
const maxArgBytes = 120 << 10

// runGroup runs a command in a process group of its own, and leaves none of it
// running. As a new session it has no terminal, so a prompt fails and does not hang.
func runGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	kill := func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.Cancel = kill
	if err := cmd.Start(); err != nil {
		return err
	}
	defer kill() //nolint:errcheck // The group is usually gone.
	return cmd.Wait()
}
