package scaffold

import (
	"cmp"
	"errors"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rota/rota/internal/check"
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
}

// A Plan is a first workspace for a repository.
type Plan struct {
	Catalog  rules.Catalog
	Schedule rules.Schedule
	Config   rules.Config

	FileCounts map[string]int // by scope id
	Unscoped   map[string]int // the number of files in no scope, by file, or by folder with a final slash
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
	pieces, limit := divideTree(buildTree(files, repo.Workspace))
	if len(pieces) == 0 {
		return nil, ErrNothingToReview
	}
	title := phrase.Clip(repo.Title, 200)
	plan := &Plan{
		Catalog:    rules.Catalog{ID: "SC-1", Target: title, Version: "1"},
		Config:     rules.Config{Format: 2, Title: title, RepoURL: repo.URL, Snippets: true, Waivers: &rules.Waivers{MaxDays: 365}},
		FileCounts: map[string]int{},
		Oversized:  limit > reviewBytes && slices.ContainsFunc(pieces, func(p piece) bool { return p.size > reviewBytes }),
	}
	filesOf := make([][]File, len(pieces))
	scoped := map[string]bool{}
	for _, file := range files {
		if i := slices.IndexFunc(pieces, func(p piece) bool { return rules.Selects(p.selector(), file.Path) }); i >= 0 {
			filesOf[i] = append(filesOf[i], file)
			scoped[file.Path] = true
		}
	}
	for i, p := range pieces {
		scope := rules.Scope{
			ID: plan.uniqueID(p.name), Kind: rules.RepoPath, Selector: p.selector(), Interval: codeInterval,
			Churn: rules.Churn{Measure: "changed lines", Cap: 200},
		}
		if mostlyProse(filesOf[i]) {
			scope.Kind, scope.Interval = rules.DocsPage, proseInterval
		}
		plan.Catalog.Scopes = append(plan.Catalog.Scopes, scope)
		plan.FileCounts[scope.ID] = len(filesOf[i])
	}
	plan.giveChecks(repo, filesOf)
	plan.Schedule = scheduleFor(&plan.Catalog)
	plan.Unscoped = countUnscoped(files, scoped)
	return plan, nil
}

// uniqueID makes an id that fits the catalog, and differs from the others in more than case.
func (p *Plan) uniqueID(name string) string {
	base := "repo:" + cmp.Or(name, "top-level")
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

// countUnscoped counts each file in no scope under the highest folder that has only such files.
func countUnscoped(files []File, scoped map[string]bool) map[string]int {
	hasScoped := map[string]bool{".": true}
	for file := range scoped {
		for dir := path.Dir(file); !hasScoped[dir]; dir = path.Dir(dir) {
			hasScoped[dir] = true
		}
	}
	counts := map[string]int{}
	for _, file := range files {
		if scoped[file.Path] {
			continue
		}
		name := file.Path
		for dir := path.Dir(name); !hasScoped[dir]; dir = path.Dir(dir) {
			name = dir + "/"
		}
		counts[name]++
	}
	return counts
}
