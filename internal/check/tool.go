package check

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// A Tool says how to see that a project uses a preset's tool, and how to get it: an item of install.yaml.
type Tool struct {
	Detect  Detection    `json:"detect"`
	Install Installation `json:"install"`
}

// A Detection says how to see that a repository uses a tool. It does if it has one
// of the Files, or if its build or CI files mention the preset's name.
type Detection struct {
	Files  string `json:"files"` // a glob of the files that exist only for this tool
	Module Module `json:"module"`
}

// A Module is set for a tool that works only inside one module of its language.
type Module struct {
	File     string `json:"file"`      // the file in a module's top folder
	JoinedBy string `json:"joined_by"` // the file that lets the tool work on several modules at once
}

// An Installation says how to get a tool. Its shell lines run in a CI job, in the
// folder that holds the workspace, and must put the tool in $TOOLS/bin.
type Installation struct {
	Packages []string `json:"packages"` // from Debian
	Prepare  []string `json:"prepare"`  // run before any preset's Lines, and only once if presets share them
	Lines    []string `json:"lines"`

	// Needs are what the project must have besides the program. Init prints the Advice if the Path is missing.
	Needs []struct {
		Path   string `json:"path"`
		Advice string `json:"advice"`
	} `json:"needs"`
}

// program prefers the project's own copy of a preset's tool.
func (c *Check) program(name, dir string) string {
	if c.entry.Bin != "" {
		if own, err := exec.LookPath(filepath.Join(dir, c.entry.Bin, name)); err == nil {
			return own
		}
	}
	return name
}

// Missing says what must still be installed before the check can run in dir. It starts no command.
func (c *Check) Missing(dir string) (advice []string) {
	if len(c.entry.Run) > 0 {
		program := c.entry.Run[0]
		if _, err := exec.LookPath(c.program(program, dir)); err != nil {
			advice = append(advice, fmt.Sprintf("%s is not on PATH. Until it is, runs list %s as not run.", program, c.Name))
		}
	}
	for _, need := range PresetNamed(c.entry.Use).Install.Needs {
		if _, err := os.Stat(filepath.Join(dir, need.Path)); err != nil {
			advice = append(advice, need.Advice)
		}
	}
	return advice
}
