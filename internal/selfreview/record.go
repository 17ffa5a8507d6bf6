package selfreview

import (
	"context"
	"slices"
	"strings"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/rules"
)

// Record returns the review as a record handed to someone, less its id.
func (r *Review) Record(to string) *rules.SelfReview {
	record := &rules.SelfReview{Change: string(r.Version), ScopesTouched: r.Scopes, HandedTo: phrase.Clip(to, 120)}
	if r.Branch != "" {
		record.Change = "branch " + phrase.Clip(r.Branch, 80) + " at " + record.Change
	}
	for _, path := range r.Paths {
		record.ChangedPaths = append(record.ChangedPaths, phrase.Clip(path, 200))
	}
	for _, c := range r.Checks {
		ran := rules.OwnCheck{Check: c.Name, Result: rules.Pass, OutputRef: "sha256 " + rules.Digest(c.Outputs)}
		if c.Added > 0 {
			ran.Result = rules.Fail
		}
		if c.Missed == "" {
			record.ChecksRun = append(record.ChecksRun, ran)
		} else {
			record.ChecksNotRun = append(record.ChecksNotRun, rules.CheckNotRun{Check: c.Name, Reason: phrase.Clip(c.Missed, 300)})
		}
	}
	for _, f := range r.Added {
		record.OwnFindings = append(record.OwnFindings, rules.OwnFinding{Fingerprint: f.Fingerprint, FindingRef: rules.FindingID(f.Fingerprint)})
	}
	return record
}

// Wrote reports whether someone is an author of the change from a merge base to
// HEAD: by, who is making it, or an author or co-author of one of its commits.
func Wrote(ctx context.Context, repo git.Repo, base, by, someone string) (bool, error) {
	authors, err := repo.Authors(ctx, base, "HEAD")
	if strings.EqualFold(by, repo.UserEmail(ctx)) {
		authors = append(authors, repo.UserName(ctx))
	}
	person := repo.Person(ctx, someone)
	return slices.ContainsFunc(append(authors, by), func(author string) bool { return repo.Person(ctx, author).Is(person) }), err
}
