package store

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rota/rota/generator/workspace"
)

// stampOf tells one state of a workspace from another without reading it. It is
// the "compare" of compare-and-set: every write adds a file or lengthens the log.
func stampOf(dir string) string {
	sum := sha256.New()
	top, _ := os.ReadDir(dir) // Reading the workspace will say what is wrong with it.
	for _, entry := range top {
		switch name := entry.Name(); {
		case name == pendingDir, name == "runs", name == "evidence": // These count only once the log names them.
		case !entry.IsDir():
			if info, err := entry.Info(); err == nil {
				fmt.Fprintln(sum, name, info.Size(), info.ModTime().UnixNano())
			}
		case workspace.Reads(name):
			files, _ := os.ReadDir(filepath.Join(dir, name))
			for _, file := range files {
				fmt.Fprintln(sum, name, file.Name())
			}
		}
	}
	return string(sum.Sum(nil))
}
