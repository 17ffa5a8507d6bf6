package scaffold

import (
	"cmp"
	"slices"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/check/builtin"
	"github.com/rota/rota/internal/presets"
	"github.com/rota/rota/rules"
)

// maxChecks is the original format's limit for one scope. Only a check that has files there today may go beyond it.
const maxChecks = 10

// giveChecks gives each scope the checks that have something to read in it. A built-in check goes by
// filesOf, the project's own files in each scope. A tool goes by all the files, as the project's command does.
func (p *Plan) giveChecks(repo Repository, filesOf [][]File) {
	p.Config.Checks = map[string]rules.CheckConfig{}
	division, allFiles := p.Catalog.Divide(p.Config), map[string][]File{}
	for _, file := range repo.Files {
		id := division.ScopeOf(file.Path)
		allFiles[id] = append(allFiles[id], file)
	}
	for i := range p.Catalog.Scopes {
		scope := &p.Catalog.Scopes[i]
		var later []string
		for _, c := range repo.Checks {
			if builtin.Named(c.Name) != nil {
				if slices.ContainsFunc(filesOf[i], func(f File) bool { return f.Kind == Handwritten && c.Takes(f.Path) }) {
					scope.Checks = append(scope.Checks, c.Name)
				}
				continue
			}
			p.Config.Checks[c.Name] = rules.CheckConfig{Use: c.Preset()}
			if applies(c, allFiles[scope.ID]) {
				scope.Checks = append(scope.Checks, c.Name)
			} else if scope.Selector == "." && takesNewFolders(c, repo.Files) {
				later = append(later, c.Name)
			}
		}
		scope.Checks = append(scope.Checks, later[:min(len(later), max(maxChecks-len(scope.Checks), 0))]...)
	}
}

func applies(c *check.Check, files []File) bool {
	sources := cmp.Or(presets.ToolNamed(c.Preset()).Detect.Sources, "**")
	return slices.ContainsFunc(files, func(f File) bool { return c.Takes(f.Path) && rules.Selects(sources, f.Path) })
}

// takesNewFolders reports whether a check would take its files if they were in a new folder at the top.
func takesNewFolders(c *check.Check, files []File) bool {
	return slices.ContainsFunc(files, func(f File) bool { return c.Takes(f.Path) && c.Takes("new/"+f.Path) })
}
