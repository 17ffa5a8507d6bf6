package check

import (
	"os"
	"path"
	"slices"

	"github.com/rota/rota/internal/report"
)

// An origin says where one of a check's commands ran.
type origin struct {
	root  string
	base  string // the folder at which the paths in its report start
	whole bool   // it read the whole root in place of some files
}

func (col *collector) noteRoots(roots []root) {
	col.rootOf = map[string]string{}
	for _, root := range roots {
		for _, file := range root.files {
			col.rootOf[path.Join(root.dir, file)] = root.dir
		}
	}
}

// ofRoot leaves out the findings in files for which the tool runs elsewhere. A command that
// checks all of its folder may reach into another root, but only that root's settings count there.
func (col *collector) ofRoot(findings []report.Finding, from origin) []report.Finding {
	c := col.check
	if !from.whole && (len(c.rooting.Roots) == 0 || !c.ChecksEverything()) {
		return findings
	}
	return slices.DeleteFunc(findings, func(f report.Finding) bool {
		if f.Test.ID != "" || c.brokenRule(f.Rule) && !c.unreadRule(f.Rule) {
			return false
		}
		at := col.locator.locate(f)
		root, taken := col.rootOf[at.path]
		return taken && root != from.root || !taken && from.whole && at.relation == inside && at.path != "" && col.locator.Files != nil
	})
}

type findingKey struct {
	report.Place
	rule, title string
}

// withoutRepeats leaves out the findings that an earlier project had, in a file that both include.
func (col *collector) withoutRepeats(findings []report.Finding) []report.Finding {
	if col.check.rooting.Project == "" {
		return findings
	}
	if col.repeats == nil {
		col.repeats = map[findingKey]int{}
	}
	here := map[findingKey]int{} // One line can have the same finding twice.
	return slices.DeleteFunc(findings, func(f report.Finding) bool {
		key := findingKey{rule: f.Rule, title: f.Title}
		if f.Places != nil {
			key.Place = f.Places[0]
		}
		here[key]++
		repeated := here[key] <= col.repeats[key]
		col.repeats[key] = max(col.repeats[key], here[key])
		return repeated
	})
}

// rebase makes the paths in a report start at the target's folder, where they name a file from base.
func (t Target) rebase(r *report.Report, base string) {
	if base == "." {
		return
	}
	move := func(name *string) {
		if *name == "" || isAbsolute(slashed(*name)) {
			return
		}
		for _, moved := range []string{path.Join(base, *name), path.Join(base, slashed(*name))} {
			if _, err := os.Lstat(t.Path(moved)); err == nil {
				*name = moved
				return
			}
		}
	}
	moveAll := func(places []report.Place, test report.Test) []report.Place {
		places = slices.Clone(places) // A failed test and its attempt share them.
		for i, place := range places {
			if test.ID == "" || !inOwnPackage(place) {
				move(&places[i].Path)
			}
		}
		return places
	}
	for _, findings := range [][]report.Finding{r.Findings, r.Suppressed} {
		for i, f := range findings {
			findings[i].Places = moveAll(f.Places, f.Test)
			move(&findings[i].Test.File)
		}
	}
	for i, a := range r.Attempts {
		r.Attempts[i].Places = moveAll(a.Places, a.Test)
		move(&r.Attempts[i].File)
	}
}
