package scaffold

import (
	"errors"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/check/builtin"
	"github.com/rota/rota/internal/owners"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
)

// A Repository is what a plan is made from.
type Repository struct {
	Title     string
	URL       string // where it is browsed; may be ""
	Workspace string // the name of the workspace's folder, which is beside the files
	Files     []File
	Checks    []*check.Check // a scope gets those that have a file to read in it
	Owners    owners.ByFile  // may be nil
}

// A Plan is a first workspace for a repository. Its first scope takes the files that no other has.
type Plan struct {
	Catalog  rules.Catalog
	Schedule rules.Schedule
	Config   rules.Config

	FileCounts map[string]int // by scope id
	Foreign    []string       // selectors of the vendored, generated and fixture folders
	Oversized  bool           // some scopes are too large for one review, because smaller ones would be too many
}

// ErrNothingToReview is the error of [Propose] for a repository with no handwritten file.
var ErrNothingToReview = errors.New("no file to review")

// The defaults and limits of the original format.
const (
	codeInterval       = 14 // days
	proseInterval      = 30
	maxScopesPerWindow = 10
)

// Propose divides a repository into scopes, and gives them checks and a schedule.
func Propose(repo Repository) (*Plan, error) {
	files := slices.DeleteFunc(slices.Clone(repo.Files), func(f File) bool { return strings.HasPrefix(f.Path, repo.Workspace+"/") })
	top := buildTree(files)
	if top.size == 0 {
		return nil, ErrNothingToReview
	}
	folders, crowded := divide(top, repo.Owners)
	folders = append([]*folder{top}, folders...)
	title := phrase.Clip(repo.Title, 200)
	plan := &Plan{
		Catalog:    rules.Catalog{ID: "SC-1", Target: title, Version: "1", Nested: true},
		Config:     rules.Config{Format: 2, Title: title, RepoURL: repo.URL, Snippets: true, Waivers: &rules.Waivers{MaxDays: 365}},
		FileCounts: map[string]int{}, Foreign: top.foreignSelectors(), Oversized: crowded,
	}
	for _, dir := range folders {
		plan.Catalog.Scopes = append(plan.Catalog.Scopes, rules.Scope{
			ID: plan.uniqueID(dir.path), Kind: rules.RepoPath, Selector: dir.path, Interval: codeInterval,
			Churn: rules.Churn{Measure: "changed lines", Cap: 200},
		})
	}
	division, own := plan.Catalog.Divide(plan.Config), map[string][]File{}
	for _, file := range files {
		plan.FileCounts[division.ScopeOf(file.Path)]++
	}
	top.walk(func(dir *folder) {
		for _, file := range dir.files {
			if id := division.ScopeOf(file.Path); !dir.foreign {
				own[id] = append(own[id], file)
			}
		}
	})
	var filesOf [][]File // without the foreign ones
	for i, scope := range plan.Catalog.Scopes {
		filesOf = append(filesOf, own[scope.ID])
		plan.describe(&plan.Catalog.Scopes[i], own[scope.ID], repo.Owners)
	}
	plan.giveChecks(repo, filesOf)
	plan.fitBuiltins(repo.Checks)
	plan.Schedule = scheduleFor(&plan.Catalog)
	return plan, nil
}

// describe gives a scope the kind and the owner of its files. Any kind of file may come to the scope that takes the rest.
func (p *Plan) describe(scope *rules.Scope, files []File, byFile owners.ByFile) {
	if scope.Selector != "." && mostlyProse(files) {
		scope.Kind, scope.Interval = rules.DocsPage, proseInterval
	}
	if owner := commonOwner(byFile, scope.Selector, files); owner != "" {
		if p.Config.Scopes == nil {
			p.Config.Scopes = map[string]rules.ScopeConfig{}
		}
		p.Config.Scopes[scope.ID] = rules.ScopeConfig{Owner: owner}
	}
}

// fitBuiltins gives the built-in checks to the scope that takes the rest, even if that is empty, and keeps them out of foreign folders.
func (p *Plan) fitBuiltins(checks []*check.Check) {
	rest := &p.Catalog.Scopes[0]
	for _, c := range checks {
		if builtin.Named(c.Name) == nil {
			continue
		}
		if !slices.Contains(rest.Checks, c.Name) && len(rest.Checks) < maxChecks {
			rest.Checks = append(rest.Checks, c.Name)
		}
		if len(p.Foreign) > 0 {
			p.Config.Checks[c.Name] = rules.CheckConfig{Use: c.Name, Exclude: p.Foreign}
		}
	}
}

// uniqueID makes an id that fits the catalog, and differs from the others in more than case.
func (p *Plan) uniqueID(name string) string {
	if name == "." {
		name = "top-level"
	}
	base := "repo:" + name
	id := phrase.Clip(base, 80)
	for n := 2; slices.ContainsFunc(p.Catalog.Scopes, func(s rules.Scope) bool { return strings.EqualFold(s.ID, id) }); n++ {
		id = phrase.Clip(base, 72) + "~" + strconv.Itoa(n)
	}
	return id
}

var proseExtensions = strings.Fields(".md .markdown .mdx .rst .adoc")

func mostlyProse(files []File) bool {
	prose, all := 0, 0
	for _, file := range files {
		all += file.bytesToRead()
		if slices.Contains(proseExtensions, strings.ToLower(path.Ext(file.Path))) {
			prose += file.bytesToRead()
		}
	}
	return prose > all/5*4
}

// scheduleFor chooses the longest window (the time between scheduled runs) with
// which every scope is reviewed in time, within the limit of scopes per window.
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
		// A scope is reviewed only at the start of a window, so round its interval down to whole windows.
		var needed float64
		for _, scope := range catalog.Scopes {
			needed += 1 / float64(scope.Interval/s.Cadence.Days())
		}
		s.ScopesPerWindow = int(math.Ceil(needed - 1e-9))
		if s.ScopesPerWindow <= maxScopesPerWindow {
			break
		}
	}
	return s
}
