// Package repair fixes what ordinary work does to a workspace: two branches that each added
// to the log, a log that is lost, and records from a clock that was fast.
//
// It finds the sides, which are the versions of the workspace that pass the audit, in git and in the
// files. It then builds a draft: the default branch's records as they are, and the others after them.
// It reads git, runs no check, and has the store write the draft only if that passes the audit.
package repair

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules/audit"
)

// Options say what to repair.
type Options struct {
	Dir    string
	Base   string // the default branch; "" to ask git
	Now    time.Time
	DryRun bool
	Force  bool // move records back even if HEAD is ahead of the clock too
}

// A Result says what a repair did, or in a dry run would do.
type Result struct {
	Steps []Step
	Run   []string // the scopes to run again
	// Rewrites says that check --since will report a record of the default branch as changed.
	Rewrites bool
	// OwnCheckout says that the workspace is the top of a work tree, as that of a records branch is.
	OwnCheckout bool
	Warnings    []string
}

// A Step is one thing that a repair did to a record.
type Step struct {
	Action string
	Record string // its id, or else its file
	Scope  string // of a run
	By     string // who reviewed it
	As     string // its id from now on, if that may be another
	At     string // its time from now on, if that is another
	File   string // where it is kept, if it is aside
	Why    string
}

// The actions of a step.
const (
	Finished      = "finished" // a repair that was interrupted
	RebuiltLog    = "rebuilt_log"
	Restored      = "restored"
	KeptID        = "kept_id" // a run that has its id back from another
	Removed       = "removed" // a copy that an earlier repair made
	RecordedAgain = "recorded_again"
	Renumbered    = "renumbered"
	MovedBack     = "moved_back"
	KeptAside     = "kept_aside"
)

// A Failure says what fails the audit in a way that no repair can fix.
type Failure struct {
	Subject  string
	Problems []audit.Problem
}

func (f *Failure) Error() string {
	return fmt.Sprintf("repair cannot fix these problems of %s, and changed nothing", f.Subject)
}

// Repair fixes a workspace, or changes nothing.
func Repair(ctx context.Context, options Options) (Result, error) {
	r := &repairer{Options: options, parsed: map[parseKey][]*record{}}
	interrupted, err := store.Rewrite(ctx, options.Dir, options.DryRun, func(files store.Files) (store.Files, error) {
		defer r.closeScratches()
		return r.repair(ctx, files)
	})
	if interrupted {
		r.Steps = slices.Insert(r.Steps, 0, Step{Action: Finished, Record: options.Dir})
	}
	return r.Result, err
}

// Advice says what to do about records that are not as the commit since has them, or is "" if a repair would not help.
func Advice(ctx context.Context, options Options, since string) string {
	options.DryRun = true
	if result, err := Repair(ctx, options); err == nil && len(result.Steps) > 0 {
		return "run rota repair, and then check again"
	}
	repo := git.In(options.Dir)
	commit, err := repo.Commit(ctx, since)
	if err == nil && !repo.Contains(ctx, "HEAD", commit) && !repo.Contains(ctx, "MERGE_HEAD", commit) {
		return fmt.Sprintf("%s has commits that HEAD lacks; merge it, and if the records conflict, run rota repair", since)
	}
	return ""
}

// A repairer holds the state of one repair.
type repairer struct {
	Options
	Result

	present *side // the workspace as it is, which may fail the audit
	past    past
	sides   []*side // those that pass it, the one with the best claim to its ids first

	parsed    map[parseKey][]*record
	scratches []*store.Scratch
}

func (r *repairer) repair(ctx context.Context, files store.Files) (_ store.Files, err error) {
	if r.present, err = r.open("the workspace", files); err != nil {
		return nil, err
	}
	if err := r.readPast(ctx); err != nil {
		return nil, err
	}
	if err := r.restoreMissing(); err != nil {
		return nil, err
	}
	if err := r.redoBlindRuns(ctx); err != nil {
		return nil, err
	}
	if r.healthy() {
		return r.present.Files, nil
	}
	if err := r.findSides(ctx); err != nil {
		return nil, err
	}
	return r.build(ctx, redo{})
}

// healthy reports whether the workspace passes the audit, has every record that it ever had, and none from the future.
func (r *repairer) healthy() bool {
	p := r.present
	return len(p.blocking) == 0 && len(p.unsound) == 0 && len(r.strayRuns(p.keys())) == 0 &&
		len(r.past.lost(p.keys())) == 0 && !r.past.defaultHasMore(p.keys()) && len(r.futureTimes(p)) == 0 &&
		len(r.needlessAside(p.Files)) == 0
}

func (r *repairer) step(s Step) { r.Steps = append(r.Steps, s) }

func (r *repairer) scratch(files store.Files) (*store.Scratch, error) {
	s, err := store.NewScratch(files)
	if err == nil {
		r.scratches = append(r.scratches, s)
	}
	return s, err
}

func (r *repairer) closeScratches() {
	for _, s := range r.scratches {
		s.Close()
	}
}
