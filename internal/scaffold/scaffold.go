// Package scaffold decides what a new workspace holds: it cuts a repository into
// scopes, or takes the examples of a pack. It reads through [fs.FS] and writes
// nothing.
package scaffold

import (
	"cmp"
	"errors"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
)

// A Repository is what a plan is made from.
type Repository struct {
	Title     string
	URL       string // where it is browsed; may be ""
	Workspace string // the name of the workspace's folder, which is beside the files
	Files     []File
	Checks    []Check
}

// A Check is one that a scope gets if it has a file for it.
type Check struct {
	Name   string
	Preset bool // it needs an entry in rota.yaml
	Takes  func(path string) bool
}

// A Plan is a first workspace for a repository.
type Plan struct {
	Catalog  rules.Catalog
	Schedule rules.Schedule
	Config   rules.Config

	FileCounts map[string]int // by scope id
	Unscoped   []Gap
	Stretched  bool // the scopes are larger than one sitting, or there would be too many
}

// A Gap is a file in no scope, or a folder with only such files.
type Gap struct {
	Path  string // a folder's ends in a slash
	Files int
}

// ErrNothingToReview is the error of [Propose] for a repository with no file of its own.
var ErrNothingToReview = errors.New("no file to review")

// The pack's intervals, in days.
const (
	codeInterval  = 14
	proseInterval = 30
)

// Propose cuts a repository into scopes, and gives them checks and a schedule.
func Propose(repo Repository) (*Plan, error) {
	files := slices.DeleteFunc(slices.Clone(repo.Files), func(f File) bool { return strings.HasPrefix(f.Path, repo.Workspace+"/") })
	pieces, limit := cut(plant(files, repo.Workspace))
	if len(pieces) == 0 {
		return nil, ErrNothingToReview
	}
	title := phrase.Clip(repo.Title, 200)
	plan := &Plan{
		Catalog:    rules.Catalog{ID: "SC-1", Target: title, Version: "1"},
		Config:     rules.Config{Format: 1, Title: title, RepoURL: repo.URL, Checks: map[string]rules.CheckConfig{}, Waivers: &rules.Waivers{MaxDays: 365}},
		FileCounts: map[string]int{},
		Stretched:  limit > sitting && slices.ContainsFunc(pieces, func(p piece) bool { return p.weight > sitting }),
	}
	held := make([][]File, len(pieces))
	scoped := map[string]bool{}
	for _, file := range files {
		if i := slices.IndexFunc(pieces, func(p piece) bool { return rules.Selects(p.selector(), file.Path) }); i >= 0 {
			held[i], scoped[file.Path] = append(held[i], file), true
		}
	}
	modules := innerModules(files)
	for i, p := range pieces {
		scope := rules.Scope{
			ID: plan.freshID(p.name), Kind: rules.RepoPath, Selector: p.selector(), Interval: codeInterval,
			Churn: rules.Churn{Measure: "changed lines", Cap: 200},
		}
		if mostlyProse(held[i]) {
			scope.Kind, scope.Interval = rules.DocsPage, proseInterval
		}
		for _, check := range repo.Checks {
			if check.suits(held[i], modules) && len(scope.Checks) < 10 { // the pack's maximum
				scope.Checks = append(scope.Checks, check.Name)
				if check.Preset {
					plan.Config.Checks[check.Name] = rules.CheckConfig{Use: check.Name}
				}
			}
		}
		plan.Catalog.Scopes = append(plan.Catalog.Scopes, scope)
		plan.FileCounts[scope.ID] = len(held[i])
	}
	plan.Schedule, plan.Unscoped = scheduleFor(&plan.Catalog), gaps(files, scoped)
	return plan, nil
}

// freshID makes an id that fits the catalog, and differs from the others in more than case.
func (p *Plan) freshID(name string) string {
	base := "repo:" + cmp.Or(name, "top-level")
	id := phrase.Clip(base, 80)
	for n := 2; slices.ContainsFunc(p.Catalog.Scopes, func(s rules.Scope) bool { return strings.EqualFold(s.ID, id) }); n++ {
		id = phrase.Clip(base, 72) + "~" + strconv.Itoa(n)
	}
	return id
}

// suits reports whether the check has something to read among a scope's files.
// A Go tool fails on a package of another module than the one it starts in.
func (c Check) suits(files []File, modules []string) (suits bool) {
	for _, file := range files {
		if !c.Takes(file.Path) {
			continue
		}
		if isGoTool(c.Name) && slices.ContainsFunc(modules, func(dir string) bool { return strings.HasPrefix(file.Path, dir) }) {
			return false
		}
		suits = suits || file.Origin == Written
	}
	return suits
}

// innerModules returns the folders of the Go modules below the top, unless a
// go.work joins them.
func innerModules(files []File) (dirs []string) {
	for _, file := range files {
		if file.Path == "go.work" {
			return nil
		}
		if dir, name := path.Split(file.Path); name == "go.mod" && dir != "" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

var proseEndings = strings.Fields(".md .markdown .mdx .rst .adoc")

func mostlyProse(files []File) bool {
	prose, all := 0, 0
	for _, file := range files {
		if all += file.weight(); slices.Contains(proseEndings, strings.ToLower(path.Ext(file.Path))) {
			prose += file.weight()
		}
	}
	return prose > all/5*4
}

// scheduleFor takes the longest window in which the pack's ten scopes keep up.
func scheduleFor(catalog *rules.Catalog) rules.Schedule {
	s := rules.Schedule{
		ID:              "RS-1",
		Catalog:         rules.Pin{Store: rules.OwnStore, Key: "catalog", Version: 1, SHA256: rules.Digest(catalog)},
		Activation:      rules.NotActivated,
		ActivationPath:  "A CI job calls rota run --due, which runs nothing without an approval.",
		PerWindow:       rules.Allowance{MaxRuntimeSeconds: 3600, MaxModelCalls: new(0), MaxOutstanding: 1},
		Enqueues:        []string{"continuous-self-review.pick-scope"},
		ApprovalNeeded:  true,
		MissedWindows:   "They are skipped.",
		EnqueueIdentity: "The start of the window.",
	}
	for _, every := range []string{"P1W", "P2D", "P1D"} {
		s.Cadence = rules.Cadence{Every: every, AtUTC: "06:00"}
		// A scope can only be reviewed as a window opens, so its interval is in effect whole windows.
		var needed float64
		for _, scope := range catalog.Scopes {
			needed += 1 / float64(scope.Interval/s.Cadence.Days())
		}
		if s.ScopesPerWindow = int(math.Ceil(needed - 1e-9)); s.ScopesPerWindow <= 10 {
			break
		}
	}
	return s
}

// gaps names the files in no scope as briefly as it can.
func gaps(files []File, scoped map[string]bool) []Gap {
	reached := map[string]bool{".": true}
	for file := range scoped {
		for dir := path.Dir(file); !reached[dir]; dir = path.Dir(dir) {
			reached[dir] = true
		}
	}
	counts := map[string]int{}
	for _, file := range files {
		if scoped[file.Path] {
			continue
		}
		name := file.Path
		for dir := path.Dir(name); !reached[dir]; dir = path.Dir(dir) {
			name = dir + "/"
		}
		counts[name]++
	}
	var list []Gap
	for _, name := range sortedKeys(counts) {
		list = append(list, Gap{name, counts[name]})
	}
	return list
}
