// Package detect finds the tools that a project runs, with the options and versions that it runs them with.
// It reads manifests, lock files, task runners, hooks and CI files, and runs nothing. What it knows
// about each linter is in package presets.
package detect

import (
	"io/fs"
	"path"
	"slices"

	"github.com/rota/rota/internal/presets"
	"github.com/rota/rota/rules"
)

// A Project is what the files of a folder, and of the repository around it, say about its tools.
type Project struct {
	Checks   []Check
	NoPreset []string // the linters and test runners that it uses, and rota has no preset for
	Notes    []string // what could not be read or taken over, as sentences

	scanner
	root  string   // the folder, from the top of the repository
	files []string // its files, from the top
	uses  map[string][]use
}

// A Check is an entry for rota.yaml.
type Check struct {
	Name   string
	Config rules.CheckConfig
	Source string // the file that shows that the project uses the tool, from the top of the repository
	Copies []Copy // one for each place in which the project installs the tool
}

// Read looks at a folder of a repository. prefix is its path from top, which ends in a slash
// or is empty. files are those below it, as paths from there.
func Read(top fs.FS, prefix string, files []string) *Project {
	p := &Project{root: path.Clean(prefix), uses: map[string][]use{}}
	p.scanner = scanner{top: top, signs: map[string][]sign{}, documents: map[string]node{}}
	for _, file := range files {
		p.files = append(p.files, prefix+file)
	}
	p.scan(prefix, files)
	for _, tool := range presets.Tools() {
		p.uses[tool.Name] = p.findUses(tool)
	}
	for _, tool := range presets.Tools() {
		uses := slices.DeleteFunc(slices.Clone(p.uses[tool.Name]), func(u use) bool { return p.isReplaced(tool, u) })
		switch {
		case len(uses) == 0 || tool.Detect.Quiet:
		case presets.Has(tool.Name):
			p.Checks = append(p.Checks, p.checksFor(tool, uses)...)
		default:
			p.NoPreset = append(p.NoPreset, tool.Name)
		}
	}
	p.Notes = p.notes
	return p
}

// Uses reports whether the project uses a tool of install.yaml.
func (p *Project) Uses(tool string) bool { return len(p.uses[tool]) > 0 }
