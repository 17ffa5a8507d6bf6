//nolint:revive // Each old name needs no more than its deprecation notice.
package rules

import "slices"

// The old names of types.
type (
	// Deprecated: Use [RecordHeader].
	Act = RecordHeader
	// Deprecated: Use [Record].
	Acted = Record
	// Deprecated: Use [GovernanceRecords].
	Acts = GovernanceRecords
	// Deprecated: Use [SampleJudgement].
	Assessment = SampleJudgement
	// Deprecated: Use [RiskLevel].
	Grade = RiskLevel
	// Deprecated: Use [IncidentLevel].
	Gravity = IncidentLevel
	// Deprecated: Use [ReviewVerdict].
	Opinion = ReviewVerdict
	// Deprecated: Use [SelfReviewResult].
	OwnResult = SelfReviewResult
	// Deprecated: Use [ChangeSubmission].
	Package = ChangeSubmission
	// Deprecated: For rota's own use. It is now [ChangeImpact].
	Reach = ChangeImpact
	// Deprecated: Use [ReviewFinding].
	Remark = ReviewFinding
	// Deprecated: For rota's own use. It is now [RatchetViolation].
	Slip = RatchetViolation
	// Deprecated: Use [SignoffResult].
	Vouch = SignoffResult
	// Deprecated: Use [SignoffResults].
	Vouches = SignoffResults
)

// The old names of constants.
const (
	// Deprecated: Use [AskForCorrection].
	AskToMend = AskForCorrection
	// Deprecated: Use [AskForEvidence].
	AskForProof = AskForEvidence
)

// Deprecated: For rota's own use. It is now [CompareHeaders].
func CompareActs(a, b *Act) int { return CompareHeaders(a, b) }

// Deprecated: For rota's own use. It is now [RiskLevels].
func Grades() []Grade { return RiskLevels() }

// Deprecated: For rota's own use. It is now [HasSerious].
func Grave(remarks []Remark) bool { return HasSerious(remarks) }

// Deprecated: For rota's own use. It is now [ReviewVerdicts].
func Opinions() []Opinion { return ReviewVerdicts() }

// Deprecated: Use [Change.LastSubmission].
func (c *Change) Package() *Package { return c.LastSubmission() }

// Deprecated: Use [Change.Submissions].
func (c *Change) Packages() []*Package { return c.Submissions() }

// Deprecated: Use [Defect.Invalidates].
func (d Defect) Spends() bool { return d.Invalidates() }

// Deprecated: Use [File.Valid].
func (f File[T]) Sound() *T { return f.Valid() }

// Deprecated: For rota's own use. It is now [Lines.InvalidatedWith].
func (ls Lines) SpentWith(failed *Line) Lines { return ls.InvalidatedWith(failed) }

// Deprecated: For rota's own use. It is now [Proof.RatchetViolations].
func (p *Proof) Slips(last *Proof) []Slip { return p.RatchetViolations(last) }

// Deprecated: For rota's own use. It is now [Provenance.Evaluate].
func (p Provenance) Weigh(signoffs []*Signoff, register *Register, s1 *Incident) Vouches {
	return p.Evaluate(signoffs, register, s1)
}

// AllActs returns the files of these nine kinds, and of no kind that is added later.
//
// Deprecated: Read the fields.
func (a GovernanceRecords) AllActs() []File[Record] {
	return slices.Concat(
		asRecords(a.Packages), asRecords(a.ChangeReviews), asRecords(a.ChangeDecisions), asRecords(a.Signoffs),
		asRecords(a.Draws), asRecords(a.Assessments), asRecords(a.Resumes), asRecords(a.Incidents), asRecords(a.Postmortems),
	)
}

func asRecords[T any](files []File[T]) (all []File[Record]) {
	for _, f := range files {
		file := File[Record]{Path: f.Path, Faults: f.Faults, Twins: f.Twins}
		if f.Record != nil {
			file.Record = new(any(f.Record).(Record))
		}
		all = append(all, file)
	}
	return all
}
