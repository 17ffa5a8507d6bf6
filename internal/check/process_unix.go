//go:build unix

package check

import (
	"os/exec"
	"syscall"
)

// maxArgBytes leaves room for the environment within the limits of Linux and macOS.
const maxArgBytes = 120 << 10

// runGroup runs a command in its own process group, and kills the group afterwards.
// The group has no terminal, so a prompt fails instead of waiting forever.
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
