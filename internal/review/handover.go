package review

import (
	"context"
	"slices"
	"strings"

	"github.com/rota/rota/internal/check"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
)

// SelfReview compares the working tree with its merge base with ref. Unless to is "",
// it records the result, as handed to whoever reviews the change next.
func (r *Reviewer) SelfReview(ctx context.Context, ref, to string) (*SelfReview, *rules.SelfReview, error) {
	if to != "" {
		if err := r.refuseAuthor(ctx, ref, to); err != nil {
			return nil, nil, err
		}
	}
	s, err := r.Compare(ctx, ref, r.Store.History.Catalog(), r.Store.History.Config(), nil)
	if err != nil {
		return nil, nil, err
	}
	record := s.record(to)
	if to == "" || len(s.Paths) == 0 {
		return s, record, nil
	}
	return s, record, r.Store.Update(ctx, func(tx *store.Tx) error {
		tx.AddSelfReview(record)
		return nil
	})
}

// refuseAuthor refuses whoever is making the change, and any author or co-author of
// one of its commits.
func (r *Reviewer) refuseAuthor(ctx context.Context, ref, name string) error {
	repo, by := r.Repo.Git, r.Store.Actor.Label()
	base, err := repo.MergeBase(ctx, ref)
	if err != nil {
		return err
	}
	authors, err := repo.Authors(ctx, base, "HEAD")
	if strings.EqualFold(by, repo.UserEmail(ctx)) {
		authors = append(authors, repo.UserName(ctx))
	}
	same := SamePerson(ctx, r.Store)
	if slices.ContainsFunc(append(authors, by), func(author string) bool { return same(author, name) }) {
		return policy.Refuse(rules.DistinctReviewerRequired, "%q is an author of this change; hand it to someone else", name)
	}
	return err
}

func (s *SelfReview) record(to string) *rules.SelfReview {
	record := &rules.SelfReview{Change: string(s.Version), ScopesTouched: s.Scopes, HandedTo: phrase.Clip(to, longestName)}
	if s.Branch != "" {
		record.Change = "branch " + phrase.Clip(s.Branch, 80) + " at " + record.Change
	}
	for _, path := range s.Paths {
		record.ChangedPaths = append(record.ChangedPaths, phrase.Clip(path, longestRef))
	}
	for _, c := range s.Checks {
		ran := rules.OwnCheck{Check: c.Name, Result: rules.Pass, OutputRef: "sha256 " + rules.Digest(c.Outputs)}
		if c.Added > 0 {
			ran.Result = rules.Fail
		}
		if c.Missed == "" {
			record.ChecksRun = append(record.ChecksRun, ran)
		} else {
			record.ChecksNotRun = append(record.ChecksNotRun, notRun(check.Skipped(c.Name, c.Missed)))
		}
	}
	for _, f := range s.Added {
		own := rules.OwnFinding{Fingerprint: f.Fingerprint, FindingRef: rules.FindingID(f.Fingerprint)}
		record.OwnFindings = append(record.OwnFindings, own)
	}
	return record
}
