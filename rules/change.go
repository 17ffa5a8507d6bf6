package rules

import (
	"cmp"
	"slices"
)

// A FileChange is one path at the merge base (Old) and now (New). Each is git's
// mode and object id, such as "100644 e69de29…", or "" if there is no file.
type FileChange struct {
	Path string `json:"path"`
	Old  string `json:"old,omitzero"`
	New  string `json:"new,omitzero"`
}

// Snapshot returns the digest of a change's files. It does not depend on any commit id.
func Snapshot(files []FileChange) string {
	return Digest(slices.SortedFunc(slices.Values(files), func(a, b FileChange) int { return cmp.Compare(a.Path, b.Path) }))
}

// A ReviewFinding is a finding in a change or a sign-off. Runs do not track it.
type ReviewFinding struct {
	Severity Severity `json:"severity"`
	Path     string   `json:"path,omitzero"`
	Line     int      `json:"line,omitzero"`
	Text     string   `json:"text"`
}

// HasSerious reports whether any of the findings is a P0 or a P1.
//
// Deprecated: For rota's own use.
func HasSerious(findings []ReviewFinding) bool {
	return slices.ContainsFunc(findings, func(r ReviewFinding) bool { return r.Severity.High() })
}

// A Survey is one version of a change, with its risk and the result of its self-review.
type Survey struct {
	Snapshot string           `json:"snapshot"`
	Files    []FileChange     `json:"files"`
	Scopes   []string         `json:"scopes"`
	Risk     Risk             `json:"risk"`
	Result   SelfReviewResult `json:"result"`
}

// A SelfReviewResult is what the checks found in a change.
type SelfReviewResult struct {
	ChecksRun    []string        `json:"checks_run"`
	ChecksNotRun []CheckNotRun   `json:"checks_not_run"`
	Added        []ReviewFinding `json:"findings"`
}

// A ChangeSubmission is a change as its author submits it. The id of the first is the id of the change.
type ChangeSubmission struct {
	Act
	Change string     `json:"change,omitzero"` // "" in the first
	Branch string     `json:"branch,omitzero"`
	Base   string     `json:"base,omitzero"` // the target branch, if not the default branch
	Claims []string   `json:"claims"`
	Raised Dimensions `json:"raised,omitzero"`
	Survey
}

// WantID implements [Record].
func (p ChangeSubmission) WantID() string {
	if p.Change != "" {
		return digestID("CP-", p)
	}
	return digestID("CH-", p)
}

// Folder implements [Record].
func (ChangeSubmission) Folder() string { return "changes" }

// A ReviewVerdict is a reviewer's verdict.
type ReviewVerdict string

// The verdicts of a review. A sign-off has one of the first two.
const (
	Approve          ReviewVerdict = "approved"
	AskForCorrection ReviewVerdict = "needs_correction"
	AskForEvidence   ReviewVerdict = "missing_evidence"
	Unavailable      ReviewVerdict = "unavailable"
)

// ReviewVerdicts returns every verdict.
//
// Deprecated: For rota's own use.
func ReviewVerdicts() []ReviewVerdict {
	return []ReviewVerdict{Approve, AskForCorrection, AskForEvidence, Unavailable}
}

// A ChangeReview is someone's verdict on one snapshot of a change.
type ChangeReview struct {
	Act
	Change     string          `json:"change"`
	Snapshot   string          `json:"snapshot"`
	Verdict    ReviewVerdict   `json:"verdict"`
	Early      bool            `json:"early,omitzero"`   // a review of the approach; never the final approval
	Lenses     []string        `json:"lenses,omitempty"` // what the reviewer looked for, such as security
	Findings   []ReviewFinding `json:"findings,omitempty"`
	Unverified []string        `json:"unverified,omitempty"`
	Survey     *Survey         `json:"survey,omitzero"` // set if no earlier record describes that snapshot
	Signature  Signature       `json:"signature,omitzero"`
}

// Digest returns the digest that the reviewer signs.
func (r ChangeReview) Digest() string {
	r.ID, r.Signature = "", ""
	return Digest(r)
}

// WantID implements [Record].
func (r ChangeReview) WantID() string { return "CV-" + r.Digest()[:10] }

// Folder implements [Record].
func (ChangeReview) Folder() string { return "change-reviews" }

// Corrects reports whether the review sends the change back. It does not if all its findings are P2 or P3.
func (r ChangeReview) Corrects() bool {
	return r.Verdict == AskForCorrection && (len(r.Findings) == 0 || HasSerious(r.Findings))
}

// Approves reports whether the review is an approval.
func (r ChangeReview) Approves() bool { return r.Verdict == Approve && !HasSerious(r.Findings) }

// A Route is what happens next to a change that was sent back twice.
type Route string

// Redesign is the only route that starts a second cycle.
const Redesign Route = "redesign"

// Routes returns every route.
//
// Deprecated: For rota's own use.
func Routes() []Route {
	return []Route{"reviewer_wrong", "requirement", "deferred", Redesign, "no_evidence"}
}

// A ChangeDecision gives the route for a change that was sent back twice. It never approves.
type ChangeDecision struct {
	Act
	Change string `json:"change"`
	Route  Route  `json:"route"`
	Note   string `json:"note"`
}

// WantID implements [Record].
func (d ChangeDecision) WantID() string { return digestID("CD-", d) }

// Folder implements [Record].
func (ChangeDecision) Folder() string { return "change-decisions" }

// A Change holds the records of one change.
type Change struct {
	ID    string
	Steps []Record // submissions, reviews and decisions, oldest first
}

// Submissions returns the change's submissions, oldest first.
func (c *Change) Submissions() (submissions []*ChangeSubmission) {
	for _, step := range c.Steps {
		if submission, ok := step.(*ChangeSubmission); ok {
			submissions = append(submissions, submission)
		}
	}
	return submissions
}

// LastSubmission returns the latest submission, or nil.
func (c *Change) LastSubmission() *ChangeSubmission {
	if submissions := c.Submissions(); len(submissions) > 0 {
		return submissions[len(submissions)-1]
	}
	return nil
}

// Raised returns the highest level that any submission gave each dimension.
//
// Deprecated: For rota's own use.
func (c *Change) Raised() (raised Dimensions) {
	for _, p := range c.Submissions() {
		for _, name := range DimensionNames() {
			raised.Raise(name, *p.Raised.Of(name))
		}
	}
	return raised
}

// Survey returns the latest survey of a snapshot, or nil.
func (c *Change) Survey(snapshot string) *Survey {
	for _, step := range slices.Backward(c.Steps) {
		if _, survey := snapshotOf(step); survey != nil && survey.Snapshot == snapshot {
			return survey
		}
	}
	return nil
}

// LastSurvey returns the survey of the last snapshot on record, or nil.
func (c *Change) LastSurvey() *Survey {
	for _, step := range slices.Backward(c.Steps) {
		if snapshot, _ := snapshotOf(step); c.Survey(snapshot) != nil {
			return c.Survey(snapshot)
		}
	}
	return nil
}

func snapshotOf(step Record) (snapshot string, survey *Survey) {
	switch step := step.(type) {
	case *ChangeSubmission:
		return step.Snapshot, &step.Survey
	case *ChangeReview:
		return step.Snapshot, step.Survey
	}
	return "", nil
}
