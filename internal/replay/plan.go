package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/internal/review"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// Options say which dates to replay. Those that are zero are taken from the replay
// that the log has begun, or else are one year ago and [DefaultEvery].
type Options struct {
	Since time.Time
	Every int // days
	Tests bool
}

// DefaultEvery is the usual number of days from one date to the next.
const DefaultEvery = 7

// A Plan is what is left of a replay.
type Plan struct {
	Dates  []Date   // those that are still to be replayed, the first perhaps in part
	Done   int      // how many dates came before them
	AtHead []string // the scopes that then get an ordinary run

	tests    bool
	checks   []*check.Check
	history  []git.Commit   // oldest first
	position map[string]int // of each commit in history
	after    string         // the scope after which the first date goes on, or ""
}

// NewPlan returns what a replay has to do. It refuses a log that has anything but the beginning of one.
func NewPlan(ctx context.Context, r *review.Reviewer, options Options) (*Plan, error) {
	h, now := r.Store.History, r.Store.Now()
	log, err := readLog(h, r.Store.Dir)
	if err != nil {
		return nil, err
	}
	names, err := review.CheckNames(h, review.ScopeIDs(h.CatalogScopes()))
	if err != nil {
		return nil, err
	}
	if !options.Since.Before(now) {
		return nil, fmt.Errorf("--since is %s, which is not in the past", options.Since.Format(time.DateOnly))
	}
	p := &Plan{tests: options.Tests, position: map[string]int{}}
	if p.checks, err = review.Checks(names, h.Config()); err != nil {
		return nil, err
	}
	if p.history, err = firstParents(ctx, r.Repo.Git, r.Repo.Head); err != nil {
		return nil, err
	}
	for i, commit := range p.history {
		p.position[commit.ID] = i
	}
	for _, scope := range h.CatalogScopes() {
		if !slices.Contains(log.atHead, scope.ID) {
			p.AtHead = append(p.AtHead, scope.ID)
		}
	}
	since := cmp.Or(options.Since, log.since(), now.Truncate(day).AddDate(-1, 0, 0))
	p.Dates = datesOf(p.history, since, now, cmp.Or(options.Every, log.every(), DefaultEvery))
	if log.last == nil {
		return p, nil
	}
	return p, p.resume(log, r.Store.Dir)
}

const day = 24 * time.Hour

func firstParents(ctx context.Context, repo git.Repo, head string) ([]git.Commit, error) {
	if head == "" {
		return nil, errors.New("there is no git history to replay; commit something, or start the log with rota run --all")
	}
	if shallow, err := repo.Shallow(ctx); err != nil {
		return nil, err
	} else if shallow {
		return nil, errors.New("this is a shallow clone, which lacks the history to replay; run git fetch --unshallow first " +
			"(in GitHub Actions set fetch-depth: 0, and in GitLab CI set GIT_DEPTH: 0)")
	}
	history, err := repo.FirstParents(ctx, "", head)
	slices.Reverse(history)
	return history, err
}

// resume drops the dates that the log has.
func (p *Plan) resume(log begun, dir string) error {
	last, first := log.last, log.since()
	commit := revision.Version(last.TargetVersion).Commit()
	index, inBranch := p.position[commit]
	if !inBranch {
		const why = "the log has a replay up to commit %.12s, which is not in this branch; check out the branch that was replayed"
		return refuse(dir, why, commit)
	}
	planned := func(at time.Time) bool {
		return slices.ContainsFunc(p.Dates, func(d Date) bool { return d.At.Equal(at) })
	}
	over := len(log.atHead) > 0
	other := over && len(p.Dates) > 0 && p.Dates[0].At.Before(first) && len(p.AtHead) == 0
	if other || slices.ContainsFunc(log.dates, func(at time.Time) bool { return !planned(at) }) {
		const why = "the log has a replay of other dates, from %s; to go on with that one, leave out --since and --every"
		return refuse(dir, why, first.Format(time.DateOnly))
	}
	p.Done = slices.IndexFunc(p.Dates, func(d Date) bool { return d.At.Equal(last.ReviewedAt.UTC()) })
	p.Dates, p.after = p.Dates[p.Done:], last.ScopeID
	for i := range p.Dates { // Commits that were pulled since may have changed which dates are trusted.
		if i == 0 || p.position[p.Dates[i].Commit] < index {
			p.Dates[i].Commit = commit
		}
	}
	if over {
		p.Dates, p.Done = nil, p.Done+1
	}
	return nil
}

// begun is what a log has of a replay.
type begun struct {
	dates  []time.Time
	last   *audit.Review // the last replayed run, or nil
	atHead []string      // the scopes that have had their ordinary run
}

func readLog(h *audit.History, dir string) (log begun, err error) {
	for _, run := range h.Reviews() {
		switch at := run.ReviewedAt.UTC(); {
		case run.Replayed():
			if log.last == nil || at.After(log.last.ReviewedAt.UTC()) {
				log.dates = append(log.dates, at)
			}
			log.last = run
		case log.last != nil && run.Trigger == rules.Manual && !slices.Contains(log.atHead, run.ScopeID):
			log.atHead = append(log.atHead, run.ScopeID)
		default:
			return log, refuse(dir, "the log has %s already, and a replay must come before them", phrase.Count(len(h.Reviews()), "run"))
		}
	}
	if id := recordOfLog(h); id != "" && len(log.atHead) == 0 {
		return log, refuse(dir, "%s says what the log had at its time, and runs with earlier dates would make that untrue", id)
	}
	return log, nil
}

// recordOfLog returns the id of a record that pins the log, or "".
func recordOfLog(h *audit.History) string {
	if picks := h.Picks(); len(picks) > 0 {
		return picks[0].Record.ID
	}
	if reviews := h.CoverageReviews(); len(reviews) > 0 {
		return reviews[0].Record.ID
	}
	return ""
}

func (log begun) since() time.Time {
	if len(log.dates) == 0 {
		return time.Time{}
	}
	return log.dates[0]
}

// every returns the longest interval that fits the dates, since a date on which nothing ran is missing. It is 0 for a single date.
func (log begun) every() (days int) {
	for _, at := range log.dates {
		for other := rules.Days(log.since(), at); other > 0; {
			days, other = other, days%other
		}
	}
	return days
}

func refuse(dir, why string, args ...any) error {
	const text = "%s.\nTo replay into a new workspace, run rota init -C %[2]s and then rota replay -C %[2]s. " +
		"In between, copy over catalog.yaml and rota.yaml if you have edited them"
	return policy.Refuse(rules.LogNotEmpty, text, fmt.Sprintf(why, args...), escape.Word(besides(dir)))
}

// besides returns the name for another workspace in the same folder.
func besides(dir string) string {
	if base := filepath.Base(dir); base == "." || base == ".." {
		dir, _ = filepath.Abs(dir) // It has been opened.
	}
	return filepath.Clean(dir) + "-replay"
}
