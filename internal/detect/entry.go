package detect

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/presets"
	"github.com/rota/rota/rules"
)

// checksFor returns the entries for a tool. A preset that finds its packages by itself needs only one,
// except for a package whose command has options of its own.
func (p *Project) checksFor(tool *presets.Tool, uses []use) (checks []Check) {
	taken := p.takenBy(rules.CheckConfig{Use: tool.Name})
	findsPackages := len(check.PresetNamed(tool.Name).Roots) > 0
	var plain []use
	var groups [][]use
	for _, u := range uses {
		if findsPackages && !u.hasOptions() && (tool.Options.Paths != presets.AsArgs || u.paths == nil && u.filter == nil) {
			plain = append(plain, u)
		} else {
			groups = append(groups, []use{u})
		}
	}
	if plain != nil {
		groups = slices.Insert(groups, 0, plain)
	}
	for i, group := range groups {
		entry := rules.CheckConfig{Use: tool.Name}
		if i > 0 || plain == nil {
			p.setCommand(&entry, tool, group[0], taken)
		}
		entry.Files = p.filesFor(tool, group, entry.Dir, taken)
		entry.Exclude = append(entry.Exclude, p.leftOut(tool, group, entry)...)
		if len(p.takenBy(entry)) > 0 {
			name := nameFor(entry, len(groups) > 1, checks)
			checks = append(checks, Check{Name: name, Config: entry, Source: group[0].source.file, Copies: p.copies(tool, group)})
		}
	}
	return checks
}

// takenBy returns the project's files that a check would be given.
func (p *Project) takenBy(entry rules.CheckConfig) []string {
	c, err := check.Resolve(entry.Use, rules.Config{Checks: map[string]rules.CheckConfig{entry.Use: entry}})
	if err != nil {
		p.note("%s is left out, because the project's command does not fit its preset: %v", entry.Use, err)
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.files), func(file string) bool { return !c.Takes(strings.TrimPrefix(file, p.root+"/")) })
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

func nameFor(entry rules.CheckConfig, oneOfSeveral bool, others []Check) string {
	base := entry.Use
	if folder := strings.Trim(notInName.ReplaceAllString(strings.ToLower(path.Base(entry.Dir)), "-"), "-"); oneOfSeveral && folder != "" {
		base += "-" + strings.TrimSuffix(phrase.Clip(folder, 20), "…")
	}
	name := base
	for n := 2; slices.ContainsFunc(others, func(c Check) bool { return c.Name == name }); n++ {
		name = base + "-" + strconv.Itoa(n)
	}
	return name
}

// setCommand gives an entry the folder and the arguments of the project's own command.
func (p *Project) setCommand(entry *rules.CheckConfig, tool *presets.Tool, u use, taken []string) {
	entry.Env = u.env
	for _, option := range u.options {
		if !slices.Contains(tool.Options.Excludes, option[0]+"=") {
			entry.Args = append(entry.Args, option...)
		} else if name := path.Join(u.dir, option[1]); within(p.root, name) && p.exists(name) {
			entry.Exclude = append(entry.Exclude, p.selector(name))
		}
	}
	passesPaths := tool.Options.Paths == presets.AsArgs
	if passesPaths {
		if u.paths == nil && u.filter != nil {
			u.paths = cover(u.dir, taken, u.filter)
		}
		for _, name := range u.paths {
			entry.Args = append(entry.Args, asArgument(relative(u.dir, name)))
		}
	}
	if u.dir != p.root || passesPaths && entry.Args != nil { // The paths hold in only one folder.
		entry.Dir = relative(p.root, u.dir)
	}
}

// filesFor returns the glob of the files that a linter's commands name, or "" if they check whole folders. A test runner or
// a type checker gets none: "files" is also what a check reads, and the fix for one of their findings may be anywhere.
func (p *Project) filesFor(tool *presets.Tool, group []use, dir string, taken []string) string {
	preset := check.PresetNamed(tool.Name)
	if preset.Only != "" || tool.Options.Paths != presets.AsFiles && tool.Options.Paths != presets.AsPackages {
		return ""
	}
	var paths []string
	named := false
	for _, u := range group {
		own := u.paths
		if own == nil && u.filter != nil {
			given := cover(u.dir, taken, u.filter)
			if len(given) <= len(cover(u.dir, taken, func(file string) bool { return !u.filter(file) })) {
				own = given
			}
		}
		if own == nil {
			paths = append(paths, u.dir)
		} else {
			paths, named = append(paths, own...), true
		}
	}
	if !named || slices.Contains(paths, path.Join(p.root, dir)) {
		return ""
	}
	return p.globFor(paths, preset.Files)
}

// leftOut returns selectors of the files that an entry would be given, although the group's commands do not check them.
func (p *Project) leftOut(tool *presets.Tool, group []use, entry rules.CheckConfig) (selectors []string) {
	preset, all := check.PresetNamed(tool.Name), p.uses[tool.Name]
	isOthers := func(file string) bool {
		for _, u := range slices.Backward(all) { // The nearest decides.
			if within(u.dir, file) {
				inGroup := slices.ContainsFunc(group, func(member use) bool { return member.dir == u.dir })
				return !inGroup || tool.Options.Paths == presets.AsFiles && !u.checks(file)
			}
		}
		return !preset.NeedsRoot // Such a preset passes over the file by itself.
	}
	for _, name := range cover(p.root, p.takenBy(entry), isOthers) {
		selector := p.selector(name)
		if preset.Only != "" && tool.Options.Paths == presets.AsFiles && p.isFolder(name) { // It still reads the code beside the tests.
			selector += "/" + preset.Only
		}
		selectors = append(selectors, selector)
	}
	return selectors
}

// checks reports whether the command is given a file of its folder.
func (u use) checks(file string) bool {
	if u.paths == nil {
		return u.filter == nil || u.filter(file)
	}
	return slices.ContainsFunc(u.paths, func(name string) bool { return within(name, file) || rules.Selects(name, file) })
}

var globSyntax = regexp.MustCompile(`[\\*?\[\]{},]`)

// selector returns the glob, from the folder that holds the workspace, for just one path.
func (p *Project) selector(name string) string {
	return globSyntax.ReplaceAllString(relative(p.root, name), `\$0`)
}

func globBase(pattern string) string {
	base, _ := doublestar.SplitPattern(pattern)
	return base
}

// globFor returns one glob for the paths of a command. Of a folder it takes what inFolder matches.
func (p *Project) globFor(paths []string, inFolder string) string {
	var folders, others []string
	for _, name := range paths {
		matches := []string{name}
		switch {
		case p.exists(name):
		case path.Ext(name) != "":
			others, matches = append(others, relative(p.root, name)), nil
		default: // It may match folders.
			matches, _ = doublestar.Glob(p.top, name, doublestar.WithNoFollow())
		}
		for _, match := range matches {
			if p.isFolder(match) {
				folders = append(folders, p.selector(match))
			} else {
				others = append(others, p.selector(match))
			}
		}
	}
	if folders != nil {
		others = slices.Insert(others, 0, anyOf(folders)+"/"+inFolder)
	}
	return anyOf(others)
}

func anyOf(globs []string) string {
	if len(globs) == 1 {
		return globs[0]
	}
	return "{" + strings.Join(globs, ",") + "}"
}

// cover returns the fewest paths below dir that hold all the files that pass a test, and no others.
func cover(dir string, files []string, passes func(file string) bool) (paths []string) {
	mixed := map[string]bool{}
	var passed []string
	for _, file := range files {
		if within(dir, file) && passes(file) {
			passed = append(passed, file)
			continue
		}
		for _, above := range upFrom(file) {
			mixed[above] = true
		}
	}
	for _, name := range passed {
		for name != dir && !mixed[path.Dir(name)] {
			name = path.Dir(name)
		}
		paths = append(paths, name)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
