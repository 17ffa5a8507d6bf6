package scaffold

import (
	"path"
	"slices"
	"strings"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/check/builtin"
	"github.com/rota/rota/rules"
)

// maxChecks is the original format's limit for one scope.
const maxChecks = 10

// giveChecks gives each scope the checks that have something to read in it. filesOf has the files of each scope.
func (p *Plan) giveChecks(repo Repository, filesOf [][]File) {
	p.Config.Checks = map[string]rules.CheckConfig{}
	for _, c := range repo.Checks {
		modules := nestedModules(repo.Files, check.PresetNamed(c.Name).Detect.Module)
		for i := range p.Catalog.Scopes {
			scope := &p.Catalog.Scopes[i]
			if !applies(c, filesOf[i], modules) || len(scope.Checks) >= maxChecks {
				continue
			}
			scope.Checks = append(scope.Checks, c.Name)
			if builtin.Named(c.Name) == nil {
				p.Config.Checks[c.Name] = rules.CheckConfig{Use: c.Name}
			}
		}
	}
}

// applies reports whether a check has something to read among a scope's files, and
// none of its files is in one of the modules, where its tool would fail.
func applies(c *check.Check, files []File, modules []string) (found bool) {
	for _, file := range files {
		if !c.Takes(file.Path) {
			continue
		}
		if slices.ContainsFunc(modules, func(dir string) bool { return strings.HasPrefix(file.Path, dir) }) {
			return false
		}
		found = found || file.Kind == Handwritten
	}
	return found
}

// nestedModules returns the folders of the modules below the top, unless they are joined with the top one.
func nestedModules(files []File, module check.Module) (dirs []string) {
	for _, file := range files {
		if file.Path == module.JoinedBy {
			return nil
		}
		if dir, name := path.Split(file.Path); name == module.File && dir != "" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
