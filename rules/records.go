package rules

import "iter"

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
	Ledger          []File[Line] // one for each line
	Pages           []File[Page]

	Register   File[Register]
	Checklists []File[Checklist]
	Acts

	// RunNames are the names, without extensions, of the run and evidence files.
	RunNames []string
	// Runs reads the files of each name in turn. They are streamed because
	// together they are most of a workspace.
	Runs func(names []string) iter.Seq2[RunFiles, error]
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
