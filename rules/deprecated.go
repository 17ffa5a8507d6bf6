package rules

// The old names of types.
type (
	// Act is the old name of [RecordHeader].
	//
	// Deprecated: Use [RecordHeader].
	Act = RecordHeader
	// Acted is the old name of [Record].
	//
	// Deprecated: Use [Record].
	Acted = Record
	// Acts is the old name of [GovernanceRecords].
	//
	// Deprecated: Use [GovernanceRecords].
	Acts = GovernanceRecords
	// Assessment is the old name of [SampleJudgement].
	//
	// Deprecated: Use [SampleJudgement].
	Assessment = SampleJudgement
	// Grade is the old name of [RiskLevel].
	//
	// Deprecated: Use [RiskLevel].
	Grade = RiskLevel
	// Gravity is the old name of [IncidentLevel].
	//
	// Deprecated: Use [IncidentLevel].
	Gravity = IncidentLevel
	// Opinion is the old name of [ReviewVerdict].
	//
	// Deprecated: Use [ReviewVerdict].
	Opinion = ReviewVerdict
	// OwnResult is the old name of [SelfReviewResult].
	//
	// Deprecated: Use [SelfReviewResult].
	OwnResult = SelfReviewResult
	// Package is the old name of [ChangeSubmission].
	//
	// Deprecated: Use [ChangeSubmission].
	Package = ChangeSubmission
	// Reach is the old name of [ChangeImpact].
	//
	// Deprecated: For rota's own use.
	Reach = ChangeImpact
	// Remark is the old name of [ReviewFinding].
	//
	// Deprecated: Use [ReviewFinding].
	Remark = ReviewFinding
	// Slip is the old name of [RatchetViolation].
	//
	// Deprecated: For rota's own use.
	Slip = RatchetViolation
	// Vouch is the old name of [SignoffResult].
	//
	// Deprecated: Use [SignoffResult].
	Vouch = SignoffResult
	// Vouches is the old name of [SignoffResults].
	//
	// Deprecated: Use [SignoffResults].
	Vouches = SignoffResults
)

// The old names of constants.
const (
	// AskToMend is the old name of [AskForCorrection].
	//
	// Deprecated: Use [AskForCorrection].
	AskToMend = AskForCorrection
	// AskForProof is the old name of [AskForEvidence].
	//
	// Deprecated: Use [AskForEvidence].
	AskForProof = AskForEvidence
)

// CompareActs is the old name of [CompareHeaders].
//
// Deprecated: For rota's own use.
func CompareActs(a, b *Act) int { return CompareHeaders(a, b) }

// Grades is the old name of [RiskLevels].
//
// Deprecated: For rota's own use.
func Grades() []Grade { return RiskLevels() }

// Grave is the old name of [HasSerious].
//
// Deprecated: For rota's own use.
func Grave(remarks []Remark) bool { return HasSerious(remarks) }

// Opinions is the old name of [ReviewVerdicts].
//
// Deprecated: For rota's own use.
func Opinions() []Opinion { return ReviewVerdicts() }

// Package is the old name of [Change.LastSubmission].
//
// Deprecated: Use [Change.LastSubmission].
func (c *Change) Package() *Package { return c.LastSubmission() }

// Packages is the old name of [Change.Submissions].
//
// Deprecated: Use [Change.Submissions].
func (c *Change) Packages() []*Package { return c.Submissions() }

// Spends is the old name of [Defect.Invalidates].
//
// Deprecated: Use [Defect.Invalidates].
func (d Defect) Spends() bool { return d.Invalidates() }

// Sound is the old name of [File.Valid].
//
// Deprecated: Use [File.Valid].
func (f File[T]) Sound() *T { return f.Valid() }

// SpentWith is the old name of [Lines.InvalidatedWith].
//
// Deprecated: For rota's own use.
func (ls Lines) SpentWith(failed *Line) Lines { return ls.InvalidatedWith(failed) }

// Slips is the old name of [Proof.RatchetViolations].
//
// Deprecated: For rota's own use.
func (p *Proof) Slips(last *Proof) []Slip { return p.RatchetViolations(last) }

// Weigh is the old name of [Provenance.Evaluate].
//
// Deprecated: For rota's own use.
func (p Provenance) Weigh(signoffs []*Signoff, register *Register, s1 *Incident) Vouches {
	return p.Evaluate(signoffs, register, s1)
}

// AllActs returns the files of these nine kinds, and of no kind that is added later.
//
// Deprecated: Read the fields.
func (a GovernanceRecords) AllActs() []File[Record] {
	all := appendActs(nil, a.Packages)
	all = appendActs(all, a.ChangeReviews)
	all = appendActs(all, a.ChangeDecisions)
	all = appendActs(all, a.Signoffs)
	all = appendActs(all, a.Draws)
	all = appendActs(all, a.Assessments)
	all = appendActs(all, a.Resumes)
	all = appendActs(all, a.Incidents)
	return appendActs(all, a.Postmortems)
}

func appendActs[T any, P interface {
	*T
	Record
}](all []File[Record], files []File[T]) []File[Record] {
	for _, f := range files {
		file := File[Record]{Path: f.Path, Faults: f.Faults, Twins: f.Twins}
		if f.Record != nil {
			file.Record = new(Record(P(f.Record)))
		}
		all = append(all, file)
	}
	return all
}
