package rules

import (
	"cmp"
	"iter"
	"strings"
)

// Records is a workspace as it was read, valid or not. A reader fills it in and the
// audit reads it, so neither imports the other.
type Records struct {
	Catalog  File[Catalog]
	Schedule File[Schedule]
	Log      File[Log]
	Config   File[Config]

	Features  File[Features]
	Standards File[Standards]
	// Fixtures are by [Case.Path]. It is nil only if there is no standards folder.
	Fixtures map[string]Fixture

	Pins            []File[Catalog]
	Approvals       []File[Approval]
	Picks           []File[Pick]
	SelfReviews     []File[SelfReview]
	CoverageReviews []File[CoverageReview]
	Proofs          []File[Proof]
	Settlements     []File[Settlement]
	Ledger          []File[Line] // one for each line
	Pages           []File[Page]

	Register   File[Register]
	Checklists []File[Checklist]
	Acts

	// RunNames are the names, without extensions, of the run and evidence files.
	RunNames []string
	// Unfinished are those of the RunNames that a killed command was still writing.
	Unfinished []string
	// Runs reads the files of each name in turn, and gives them whole. They are streamed because
	// together they are most of a workspace. It is fastest if the names are in the log's order.
	Runs func(names []string) iter.Seq2[RunFiles, error]
	// Stored is like Runs, but gives a large run as it is on file: as its changes. It may be nil.
	Stored func(names []string) iter.Seq2[RunFiles, error]
	// Locate returns the line of each field in a file. For a missing field it returns
	// the line of its nearest parent. Locate may be nil.
	Locate func(path string, fields []string) []int
}

// RunFiles are the files that share a run's name. Either may be absent.
type RunFiles struct {
	Run      File[Run]
	Evidence File[Evidence]
}

// A File is one record, and what its reader found wrong with it. The zero File
// is absent.
type File[T any] struct {
	Path   string // slash-separated, from the workspace
	Line   int    // for a record that is one line of its file
	Record *T     // as much as could be read; nil if it does not parse

	Faults []Fault  // where it breaks its format
	Excess []Fault  // where it exceeds a size limit of the original format
	Twins  []string // other files with the same name and another extension

	// Base is the run that a run or its evidence rests on, if it was stored as
	// its changes. If those cannot be applied, Unresolved says why, and Record is nil.
	Base       string
	Unresolved *Unresolved
	// Digest is that of a record which is stored as its changes, if the reader has worked it out.
	Digest string
}

// Present reports whether there is such a file.
func (f File[T]) Present() bool { return f.Path != "" }

// Valid returns the record if it matches its format, and otherwise nil.
func (f File[T]) Valid() *T {
	if len(f.Faults) > 0 {
		return nil
	}
	return f.Record
}

// A Fault is a place where a file breaks its format.
type Fault struct {
	Field   string // such as diff.new[0].fingerprint; empty for the whole file
	Line    int
	Message string
	Strays  []string // the strings in the value that could not be stored in the record
}

// A Page is one of the team's own Markdown pages.
type Page struct {
	Name     string `json:"-"` // slash-separated, below content/, without its extension
	Title    string `json:"title"`
	Markdown string `json:"-"`
}

// A RecordHeader starts every record of a change, a sign-off, a sample, an incident or a settlement.
// Each has its own file and a digest as its id, so that branches never conflict.
type RecordHeader struct {
	ID   string `json:"id,omitzero"`
	At   Time   `json:"at"`
	Turn int    `json:"turn,omitzero"` // orders the records made in the same second
	By   string `json:"by"`
	Role Role   `json:"role"`
}

// Head returns the header, for the records that embed it.
func (a *RecordHeader) Head() *RecordHeader { return a }

// After reports whether a comes later than b.
func (a *RecordHeader) After(b *RecordHeader) bool { return CompareHeaders(a, b) > 0 }

// CompareHeaders orders records, oldest first.
//
// Deprecated: For rota's own use.
func CompareHeaders(a, b *RecordHeader) int {
	return cmp.Or(a.At.UTC().Compare(b.At.UTC()), cmp.Compare(a.Turn, b.Turn), strings.Compare(a.ID, b.ID))
}

// Record is any record that begins with a [RecordHeader].
type Record interface {
	Head() *RecordHeader
	// WantID computes the id that the record should have, from its other fields.
	WantID() string
	// Folder returns where a workspace keeps records of its kind.
	Folder() string
}

// GovernanceRecords holds the files of every kind of [Record].
type GovernanceRecords struct {
	Packages        []File[ChangeSubmission]
	ChangeReviews   []File[ChangeReview]
	ChangeDecisions []File[ChangeDecision]
	Signoffs        []File[Signoff]
	Draws           []File[Draw]
	Assessments     []File[SampleJudgement]
	Resumes         []File[Resume]
	Incidents       []File[Incident]
	Postmortems     []File[Postmortem]
}

// digestID computes a record's id from all its other fields.
func digestID[T any](prefix string, record T) string {
	any(&record).(Record).Head().ID = ""
	return prefix + Digest(record)[:10]
}

// SameName reports whether two names are equal, ignoring case and surrounding spaces.
//
// Deprecated: For rota's own use.
func SameName(a, b string) bool { return foldName(a) == foldName(b) }

func foldName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
