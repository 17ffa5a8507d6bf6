package detect

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rota/rota/internal/presets"
)

// A use is how the project runs a tool in one folder.
type use struct {
	dir    string // from the top of the repository, as the call's paths are
	source sign   // the one that says most; it is empty for a package that gets the tool from a folder above
	call
}

func (u use) hasCommand() bool { return u.source.kind == run }

func (u use) hasOptions() bool { return len(u.options)+len(u.env) > 0 }

// relative returns a path as seen from a folder. Both are from the top.
func relative(dir, name string) string {
	rest, _ := filepath.Rel(dir, name) // It cannot fail for two such paths.
	return filepath.ToSlash(rest)
}

// findUses returns the folders in which a tool runs, each before those below it.
func (p *Project) findUses(tool *presets.Tool) (uses []use) {
	byDir := map[string][]sign{}
	for _, found := range p.signs[tool.Name] {
		inside := within(p.root, found.dir) && (found.dir == p.root || !notOwn.MatchString(relative(p.root, found.dir)+"/"))
		if found.kind != locked && (inside || within(found.dir, p.root)) {
			byDir[found.dir] = append(byDir[found.dir], found)
		}
	}
	for _, dir := range p.packages {
		inherits := slices.ContainsFunc(upFrom(dir), func(above string) bool { return byDir[above] != nil })
		if inherits && byDir[dir] == nil && p.find(dir, tool.Detect.Needs) != "" {
			byDir[dir] = []sign{{kind: declared, dir: dir, file: p.find(dir, tool.Detect.Needs)}}
		}
	}
	if p.onlyDoesAnotherJob(tool) {
		return nil
	}
	for _, dir := range slices.SortedFunc(maps.Keys(byDir), outerFirst) {
		if u, ok := p.useOf(tool, dir, byDir[dir]); ok {
			uses = append(uses, u)
		}
	}
	return p.moveToRoot(withoutRepeats(tool, uses))
}

func outerFirst(a, b string) int {
	return cmp.Or(len(upFrom(a))-len(upFrom(b)), strings.Compare(a, b))
}

func (p *Project) onlyDoesAnotherJob(tool *presets.Tool) bool {
	has := func(k kind) bool {
		return slices.ContainsFunc(p.signs[tool.Name], func(found sign) bool { return found.kind == k })
	}
	return has(otherJob) && !has(run)
}

// useOf puts together the signs of one folder. It reports false if the tool cannot run there.
func (p *Project) useOf(tool *presets.Tool, dir string, signs []sign) (u use, ok bool) {
	weight := func(found sign) int {
		return slices.Index([]kind{run, configured, declared, installed, otherJob}, found.kind)
	}
	slices.SortStableFunc(signs, func(a, b sign) int { return cmp.Or(weight(a)-weight(b), cmp.Compare(a.call.rank, b.call.rank)) })
	u = use{dir: dir, source: signs[0]}
	if u.hasCommand() && u.source.call.rank != sideTask {
		u.call = u.source.call
		for _, other := range signs[1:] {
			if other.kind == run && other.call.rank == u.rank {
				u.call = u.join(other.call)
			}
		}
	}
	if u.paths == nil {
		u.paths = p.configuredPaths(tool, dir)
	}
	u.paths = slices.Clone(u.paths)
	for i, name := range u.paths {
		u.paths[i] = path.Join(dir, strings.TrimSuffix(name, "/..."))
	}

	if old := tool.Detect.Outdated; old.Without != "" {
		if file := p.nearest(dir, tool.Detect.Files...); file != "" && !p.document(file).key(old.Without).exists() {
			p.note("%s is left out, because %s is for a version that its preset cannot run; %s.", tool.Name, file, old.Advice)
			return u, false
		}
	}
	namesAFile := func(option []string) bool { return len(option) == 2 && p.exists(path.Join(dir, option[1])) }
	canRun := tool.Detect.Needs == nil || p.nearest(dir, tool.Detect.Needs...) != "" || slices.ContainsFunc(u.options, namesAFile)
	return u, canRun && u.source.kind != otherJob
}

// join returns a call that covers the paths of two, with the options on which they agree.
func (c call) join(other call) call {
	c.options = slices.DeleteFunc(slices.Clone(c.options), func(option []string) bool {
		return !slices.ContainsFunc(other.options, func(theirs []string) bool { return slices.Equal(option, theirs) })
	})
	c.env = slices.DeleteFunc(slices.Clone(c.env), func(variable string) bool { return !slices.Contains(other.env, variable) })
	if c.paths == nil || other.paths == nil {
		c.paths = nil
	} else {
		more := slices.DeleteFunc(slices.Clone(other.paths), func(name string) bool { return slices.Contains(c.paths, name) })
		c.paths = slices.Concat(c.paths, more)
	}
	if ours := c.filter; ours != nil && other.filter != nil {
		c.filter = func(file string) bool { return ours(file) || other.filter(file) }
	} else {
		c.filter = nil
	}
	return c
}

// configuredPaths returns the paths that a tool takes from its configuration if its command names none.
func (p *Project) configuredPaths(tool *presets.Tool, dir string) (paths []string) {
	for _, item := range tool.Options.PathsIn {
		if file := p.find(dir, []string{item}); file != "" {
			_, keys, _ := strings.Cut(item, "#")
			for name := range strings.FieldsSeq(p.document(file).get(keys).lines()) {
				if p.isPath(tool.Options.Paths, dir, name) {
					paths = append(paths, name)
				}
			}
			return paths
		}
	}
	return nil
}

// withoutRepeats drops a package that a command above it checks too, and a folder that only installs the tool for its packages.
func withoutRepeats(tool *presets.Tool, uses []use) (kept []use) {
	for _, u := range uses {
		coversIt := func(outer use) bool {
			overlaps := func(name string) bool { return within(name, u.dir) || within(u.dir, name) }
			return outer.hasCommand() && within(outer.dir, u.dir) && (outer.paths == nil || slices.ContainsFunc(outer.paths, overlaps)) &&
				tool.Options.Paths != "" && tool.Options.Paths != presets.AsPackages && outer.rank <= max(u.rank, inHook)
		}
		isBelow := func(inner use) bool { return inner.dir != u.dir && within(u.dir, inner.dir) }
		onlyInstalls := u.source.kind < run && tool.Detect.Needs == nil && slices.ContainsFunc(uses, isBelow)
		if !onlyInstalls && !slices.ContainsFunc(kept, coversIt) {
			kept = append(kept, u)
		}
	}
	return kept
}

// moveToRoot replaces the uses above the folder that holds the workspace with one in it.
func (p *Project) moveToRoot(uses []use) []use {
	above := 0
	for above < len(uses) && within(uses[above].dir, p.root) {
		above++
	}
	if above == 0 {
		return uses
	}
	uses = uses[above-1:]
	u := &uses[0]
	u.options = slices.Clone(u.options)
	for i, option := range u.options {
		if len(option) == 2 && u.dir != p.root && p.exists(path.Join(u.dir, option[1])) {
			u.options[i] = []string{option[0], relative(p.root, path.Join(u.dir, option[1]))}
		}
	}
	var paths []string
	for _, name := range u.paths {
		if within(p.root, name) {
			paths = append(paths, name)
		} else if within(name, p.root) || isGlob(name) && within(globBase(name), p.root) {
			paths = append(paths, p.root)
		}
	}
	if u.paths != nil && paths == nil {
		return uses[1:]
	}
	u.dir, u.paths = p.root, paths
	return uses
}

// isReplaced reports whether another tool of the project reports what this one would.
func (p *Project) isReplaced(tool *presets.Tool, u use) bool {
	usedHere := func(name string) bool {
		return slices.ContainsFunc(p.uses[name], func(other use) bool { return within(other.dir, u.dir) })
	}
	whole := tool.Detect.PartOf
	if !usedHere(whole.Tool) {
		return slices.ContainsFunc(tool.Detect.ReplacedBy, usedHere)
	}
	var linters node
	if file := p.nearest(u.dir, presets.ToolNamed(whole.Tool).Detect.Files...); file != "" {
		linters = p.document(file).key("linters")
	}
	listedIn := func(key string) bool { return slices.Contains(linters.key(key).texts(), tool.Name) }
	set := linters.key("default").text()
	enabled := listedIn("enable") || !listedIn("disable") && (set == "all" || whole.ByDefault && set != "none" && set != "fast")
	return enabled || !u.hasCommand()
}
