// Package format has the table of record kinds, the schema of each, and the decoder
// that checks a file against its schema as it reads it. It does no I/O.
package format

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"time"

	"github.com/rota/rota/rules"
)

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
	withHeader[rules.Settlement](Settlement),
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

// A Kind is one kind of record, and where a workspace keeps it. Its methods take and
// return files of any kind, whose Record holds a pointer to the kind's own type.
type Kind struct {
	*Format
	Path   string // in the workspace, without a file extension
	Layout Layout

	Edited    bool // by people. Commands write all other kinds, and only ever add to them.
	Policy    bool // it says how a change is reviewed
	HasHeader bool // its records begin with a [rules.RecordHeader]

	IDField, TimeField string // their JSON names, if it has them

	Decode func(text []byte, syntax Syntax, firstLine int) (rules.File[any], error)
	// Files yields the kind's files in the records, and Add appends to them. The
	// records hold no files of a PerRun kind.
	Files func(*rules.Records) iter.Seq[rules.File[any]]
	Add   func(*rules.Records, ...rules.File[any])

	record   reflect.Type
	id, time []int // the indexes of those fields
}

// A Layout says which files hold the records of a kind.
type Layout int

// The layouts. A file may be YAML wherever it may be JSON.
const (
	Folder Layout = iota // PATH/ID.json
	Single               // PATH.json
	Lines                // a line of PATH.jsonl or PATH/*.jsonl
	PerRun               // PATH/RUN.json, read only as the audit reaches that run
)

// one builds a kind that is stored in a [rules.File] field of [rules.Records].
func one[T any](k Kind) *Kind {
	in := fieldOf[rules.File[T]]()
	k.Layout = Single
	k.Add = func(r *rules.Records, files ...rules.File[any]) { *in(r) = As[T](files[0]) }
	return complete(k, func(r *rules.Records) []rules.File[T] { return []rules.File[T]{*in(r)} })
}

// many builds a kind that is stored in a slice of them.
func many[T any](k Kind) *Kind {
	if k.Layout == PerRun {
		return complete(k, func(*rules.Records) []rules.File[T] { return nil })
	}
	in := fieldOf[[]rules.File[T]]()
	k.Add = func(r *rules.Records, files ...rules.File[any]) {
		all := in(r)
		*all = slices.Grow(*all, len(files))
		for _, file := range files {
			*all = append(*all, As[T](file))
		}
	}
	return complete(k, func(r *rules.Records) []rules.File[T] { return *in(r) })
}

func withHeader[T interface{ Folder() string }](format *Format) *Kind {
	var record T
	return many[T](Kind{Format: format, Path: record.Folder(), HasHeader: true, IDField: "id", TimeField: "at"})
}

// fieldOf returns a getter for the field of [rules.Records] that has the type F.
func fieldOf[F any]() func(*rules.Records) *F {
	fields := reflect.VisibleFields(reflect.TypeFor[rules.Records]())
	i := slices.IndexFunc(fields, func(f reflect.StructField) bool { return f.Type == reflect.TypeFor[F]() })
	if i < 0 {
		panic(fmt.Sprintf("format: rules.Records needs a field of type %v", reflect.TypeFor[F]()))
	}
	index := fields[i].Index
	return func(r *rules.Records) *F {
		return reflect.ValueOf(r).Elem().FieldByIndex(index).Addr().Interface().(*F)
	}
}

func complete[T any](k Kind, in func(*rules.Records) []rules.File[T]) *Kind {
	k.record = reflect.TypeFor[T]()
	if k.IDField != "" {
		k.id = structField(k.record, k.IDField).Index
	}
	if k.TimeField != "" {
		k.time = structField(k.record, k.TimeField).Index
	}
	decoder := For[T](k.Format)
	k.Decode = func(text []byte, syntax Syntax, firstLine int) (rules.File[any], error) {
		file, err := decoder.Decode(text, syntax, firstLine)
		return untyped(file), err
	}
	k.Files = func(r *rules.Records) iter.Seq[rules.File[any]] {
		return func(yield func(rules.File[any]) bool) {
			for _, file := range in(r) {
				if file.Present() && !yield(untyped(file)) {
					return
				}
			}
		}
	}
	return &k
}

func untyped[T any](f rules.File[T]) rules.File[any] {
	file := rules.File[any]{Path: f.Path, Line: f.Line, Faults: f.Faults, Excess: f.Excess, Twins: f.Twins}
	if f.Record != nil {
		file.Record = new(any(f.Record))
	}
	return file
}

// As returns a file with the type of its kind.
func As[T any](f rules.File[any]) rules.File[T] {
	file := rules.File[T]{Path: f.Path, Line: f.Line, Faults: f.Faults, Excess: f.Excess, Twins: f.Twins}
	if f.Record != nil {
		file.Record = (*f.Record).(*T)
	}
	return file
}

// KindOf returns the kind that commands write for a record, given a pointer to it.
func KindOf(record any) *Kind {
	return Kinds[slices.IndexFunc(Kinds, func(k *Kind) bool { return !k.Edited && k.record == reflect.TypeOf(record).Elem() })]
}

// ID returns the id of a file's record, or "" if it has none.
func (k *Kind) ID(f rules.File[any]) string {
	if k.id == nil || f.Record == nil {
		return ""
	}
	return reflect.ValueOf(*f.Record).Elem().FieldByIndex(k.id).String()
}

// Time returns when a valid file's record was made, or the zero time.
func (k *Kind) Time(f rules.File[any]) time.Time {
	if k.time == nil || f.Valid() == nil {
		return time.Time{}
	}
	return reflect.ValueOf(*f.Record).Elem().FieldByIndex(k.time).Addr().Interface().(*rules.Time).UTC()
}
