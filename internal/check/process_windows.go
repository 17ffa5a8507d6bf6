package check

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rota/rota/internal/detach"
)

// maxArgBytes fits cmd.exe, which runs the launchers that npm installs.
const maxArgBytes = 6 << 10

// runGroup runs a command, and ends its descendants with it if it is cancelled.
func runGroup(cmd *exec.Cmd) error {
	if ext := strings.ToLower(filepath.Ext(cmd.Path)); ext == ".bat" || ext == ".cmd" {
		for _, arg := range cmd.Args[1:] {
			if strings.ContainsAny(arg, "&|<>^%!\"\r\n") {
				return fmt.Errorf("it is a batch file, and cmd.exe would interpret %q", arg)
			}
		}
	}
	detach.Command(cmd)
	return cmd.Run()
}
