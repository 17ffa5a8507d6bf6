package rules

import (
	"cmp"
	"slices"
)

// A FileChange is one path as it was at the merge base and as it is. A side is
// git's mode and object id, such as "100644 e69de29…", or "" if there is no file.
type FileChange struct {
	Path string `json:"path"`
	Old  string `json:"old,omitzero"`
	New  string `json:"new,omitzero"`
}

// Snapshot returns the digest of a change's files. No commit is part of it.
func Snapshot(files []FileChange) string {
	return Digest(slices.SortedFunc(slices.Values(files), func(a, b FileChange) int { return cmp.Compare(a.Path, b.Path) }))
}

// A ReviewFinding is a finding in a change or a sign-off, which no run follows.
type ReviewFinding struct {
	Severity Severity `json:"severity"`
	Path     string   `json:"path,omitzero"`
	Line     int      `json:"line,omitzero"`
	Text     string   `json:"text"`
}

// HasSerious reports whether any of the remarks is a P0 or a P1.
func HasSerious(remarks []ReviewFinding) bool {
	return slices.ContainsFunc(remarks, func(r ReviewFinding) bool { return r.Severity.High() })
}

// A Survey is one state of a change, with its risk and its self-review.
type Survey struct {
	Snapshot string           `json:"snapshot"`
	Files    []FileChange     `json:"files"`
	Scopes   []string         `json:"scopes"`
	Risk     Risk             `json:"risk"`
	Result   SelfReviewResult `json:"result"`
}

// An SelfReviewResult is what the checks made of a change.
type SelfReviewResult struct {
	ChecksRun    []string        `json:"checks_run"`
	ChecksNotRun []CheckNotRun   `json:"checks_not_run"`
	Added        []ReviewFinding `json:"findings"`
}

// A ChangeSubmission is a change as its author hands it in. The first gives the change its id.
type ChangeSubmission struct {
	Act
	Change string     `json:"change,omitzero"` // "" in the first
	Branch string     `json:"branch,omitzero"`
	Base   string     `json:"base,omitzero"` // what it is for, if not the default branch
	Claims []string   `json:"claims"`
	Raised Dimensions `json:"raised,omitzero"`
	Survey
}

// WantID implements [Record].
func (p ChangeSubmission) WantID() string {
	if p.ID = ""; p.Change != "" {
		return digestID("CP-", p)
	}
	return digestID("CH-", p)
}

// Folder implements [Record].
func (ChangeSubmission) Folder() string { return "changes" }

// An ReviewVerdict is a reviewer's verdict.
type ReviewVerdict string

// The opinions. A sign-off gives one of the first two.
const (
	Approve          ReviewVerdict = "approved"
	AskForCorrection ReviewVerdict = "needs_correction"
	AskForEvidence   ReviewVerdict = "missing_evidence"
	Unavailable      ReviewVerdict = "unavailable"
)

// ReviewVerdicts returns every opinion.
func ReviewVerdicts() []ReviewVerdict {
	return []ReviewVerdict{Approve, AskForCorrection, AskForEvidence, Unavailable}
}

// A ChangeReview is someone's verdict on one snapshot of a change.
type ChangeReview struct {
	Act
	Change     string          `json:"change"`
	Snapshot   string          `json:"snapshot"`
	Verdict    ReviewVerdict   `json:"verdict"`
	Early      bool            `json:"early,omitzero"` // of the approach, and so never the final approval
	Lenses     []string        `json:"lenses,omitempty"`
	Findings   []ReviewFinding `json:"findings,omitempty"`
	Unverified []string        `json:"unverified,omitempty"`
	Survey     *Survey         `json:"survey,omitzero"` // if no earlier record has that snapshot's
	Signature  Signature       `json:"signature,omitzero"`
}

// Digest returns what is signed.
func (r ChangeReview) Digest() string {
	r.ID, r.Signature = "", ""
	return Digest(r)
}

// WantID implements [Record].
func (r ChangeReview) WantID() string { return "CV-" + r.Digest()[:10] }

// Folder implements [Record].
func (ChangeReview) Folder() string { return "change-reviews" }

// Corrects reports whether the review sends the change back. Findings that are
// all P2 or P3 do not.
func (r ChangeReview) Corrects() bool {
	return r.Verdict == AskForCorrection && (len(r.Findings) == 0 || HasSerious(r.Findings))
}

// Approves reports whether the review is an approval.
func (r ChangeReview) Approves() bool { return r.Verdict == Approve && !HasSerious(r.Findings) }

// A Route is what was decided of a change whose breaker tripped.
type Route string

// Redesign is the one route that opens a second cycle.
const Redesign Route = "redesign"

// Routes returns every route.
func Routes() []Route {
	return []Route{"reviewer_wrong", "requirement", "deferred", Redesign, "no_evidence"}
}

// A ChangeDecision says where a change goes after its breaker tripped. It never approves.
type ChangeDecision struct {
	Act
	Change string `json:"change"`
	Route  Route  `json:"route"`
	Note   string `json:"note"`
}

// WantID implements [Record].
func (d ChangeDecision) WantID() string {
	d.ID = ""
	return digestID("CD-", d)
}

// Folder implements [Record].
func (ChangeDecision) Folder() string { return "change-decisions" }

// A Change is the records of one change.
type Change struct {
	ID    string
	Steps []Record // packages, reviews and decisions, oldest first
}

// Submissions returns the change's packages, oldest first.
func (c *Change) Submissions() (packages []*ChangeSubmission) {
	for _, step := range c.Steps {
		if p, ok := step.(*ChangeSubmission); ok {
			packages = append(packages, p)
		}
	}
	return packages
}

// LastSubmission returns the latest package, or nil.
func (c *Change) LastSubmission() *ChangeSubmission {
	if packages := c.Submissions(); len(packages) > 0 {
		return packages[len(packages)-1]
	}
	return nil
}

// Raised returns the most that any package raised each dimension to.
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
		if _, survey := saw(step); survey != nil && survey.Snapshot == snapshot {
			return survey
		}
	}
	return nil
}

// LastSurvey returns that of the last snapshot on record, or nil.
func (c *Change) LastSurvey() *Survey {
	for _, step := range slices.Backward(c.Steps) {
		if snapshot, _ := saw(step); c.Survey(snapshot) != nil {
			return c.Survey(snapshot)
		}
	}
	return nil
}

func saw(step Record) (snapshot string, survey *Survey) {
	switch step := step.(type) {
	case *ChangeSubmission:
		return step.Snapshot, &step.Survey
	case *ChangeReview:
		return step.Snapshot, step.Survey
	}
	return "", nil
}
