package rules

// Deprecated: Each of these types has the new name that it stands for.
type (
	Act        = RecordHeader
	Acted      = Record
	Acts       = GovernanceRecords
	Assessment = SampleJudgement
	Grade      = RiskLevel
	Gravity    = IncidentLevel
	Opinion    = ReviewVerdict
	OwnResult  = SelfReviewResult
	Package    = ChangeSubmission
	Reach      = ChangeImpact
	Remark     = ReviewFinding
	Slip       = RatchetViolation
	Vouch      = SignoffResult
	Vouches    = SignoffResults
)

// Deprecated: Each of these values has the new name that it stands for.
const (
	AskToMend   = AskForCorrection
	AskForProof = AskForEvidence
)

// Deprecated: Use [CompareHeaders].
func CompareActs(a, b *Act) int { return CompareHeaders(a, b) }

// Deprecated: Use [RiskLevels].
func Grades() []Grade { return RiskLevels() }

// Deprecated: Use [HasSerious].
func Grave(remarks []Remark) bool { return HasSerious(remarks) }

// Deprecated: Use [ReviewVerdicts].
func Opinions() []Opinion { return ReviewVerdicts() }

// Deprecated: Use [Change.LastSubmission].
func (c *Change) Package() *Package { return c.LastSubmission() }

// Deprecated: Use [Change.Submissions].
func (c *Change) Packages() []*Package { return c.Submissions() }

// Deprecated: Use [Defect.Invalidates].
func (d Defect) Spends() bool { return d.Invalidates() }

// Deprecated: Use [File.Valid].
func (f File[T]) Sound() *T { return f.Valid() }

// Deprecated: Use [Lines.InvalidatedWith].
func (ls Lines) SpentWith(failed *Line) Lines { return ls.InvalidatedWith(failed) }

// Deprecated: Use [Proof.RatchetViolations].
func (p *Proof) Slips(last *Proof) []Slip { return p.RatchetViolations(last) }

// Deprecated: Use [Provenance.Evaluate].
func (p Provenance) Weigh(signoffs []*Signoff, register *Register, s1 *Incident) Vouches {
	return p.Evaluate(signoffs, register, s1)
}

// Deprecated: Read the fields. AllActs returns the files of these nine kinds, and of no later one.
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
