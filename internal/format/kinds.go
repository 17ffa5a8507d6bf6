// Package format has the table of record kinds, the schema of each, and the decoder
// that checks a file against its schema as it reads it. It does no I/O.
package format

import "github.com/rota/rota/rules"

// Kinds is the one list of what a workspace holds. The reader, rota schema, the
// store's check before a write and the audit's rules on files all use it.
//
// A kind comes after the kinds that its records refer to. The Lines and PerRun kinds
// are the exception: the reader takes them last, wherever they are listed.
var Kinds = []*Kind{
	one[rules.Catalog](Kind{Format: Catalog, Path: "catalog", Edited: true, Policy: true}),
	many[rules.Catalog](Kind{Format: Catalog, Path: "pins"}),
	one[rules.Schedule](Kind{Format: Schedule, Path: "schedule", Edited: true}),
	many[rules.Approval](Kind{Format: Approval, Path: "approvals", IDField: "approval_id", TimeField: "decided_at"}),
	one[rules.Config](Kind{Format: Config, Path: "rota", Edited: true, Policy: true}),
	one[rules.Log](Kind{Format: Log, Path: "log"}),
	many[rules.Run](Kind{Format: Run, Path: "runs", Layout: PerRun}),
	many[rules.Evidence](Kind{Format: Evidence, Path: "evidence", Layout: PerRun}),
	many[rules.Line](Kind{Format: Ledger, Path: "ledger", Layout: Lines, IDField: "id", TimeField: "at"}),
	many[rules.Pick](Kind{Format: Pick, Path: "picks", IDField: "pick_id", TimeField: "as_of"}),
	many[rules.SelfReview](Kind{Format: SelfReview, Path: "self-reviews", IDField: "self_review_id"}),
	many[rules.CoverageReview](Kind{Format: CoverageReview, Path: "coverage-reviews", IDField: "review_id"}),
	one[rules.Standards](Kind{Format: Standards, Path: "standards/cases", Edited: true}),
	one[rules.Features](Kind{Format: Features, Path: "features", Edited: true}),
	many[rules.Proof](Kind{Format: Proof, Path: "proofs", IDField: "proof_id"}),
	one[rules.Register](Kind{Format: Register, Path: "reviewers", Edited: true, Policy: true}),
	withHeader[rules.ChangeSubmission](ChangeSubmission),
	withHeader[rules.ChangeReview](ChangeReview),
	withHeader[rules.ChangeDecision](ChangeDecision),
	withHeader[rules.Signoff](Signoff),
	withHeader[rules.Draw](Draw),
	withHeader[rules.SampleJudgement](SampleJudgement),
	withHeader[rules.Resume](Resume),
	withHeader[rules.Incident](Incident),
	withHeader[rules.Postmortem](Postmortem),
}
