package repair

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A side is one version of the workspace: the files as they are, a commit, or one half of each conflict.
type side struct {
	name   string
	commit string // "" if it is made from the files as they are
	*store.Scratch

	log     *rules.Log           // nil if it is missing or invalid
	runs    []run                // in the order of the log
	records []*record            // all but the log, by path
	byName  map[string][]*record // by path without the extension
	aside   keySet

	problems []audit.Problem
	// blocking are the problems for which it cannot be used.
	blocking []audit.Problem
	// unsound are the files that rest on another log or other approvals than these, as a merge leaves them.
	unsound map[string]bool
}

// A run is an entry of a side's log, with its files. Either of those may be nil.
type run struct {
	rules.Entry
	file, evidence *record
}

func entryKey(e rules.Entry) key { return keyOf(rules.Digest(e)) }

func (r run) key() key {
	if r.file == nil {
		return entryKey(r.Entry)
	}
	return r.file.key()
}

func (r run) records() []*record {
	return slices.DeleteFunc([]*record{r.file, r.evidence}, func(file *record) bool { return file == nil })
}

// keys returns its own key, and those that it had before a repair.
func (r run) keys() []key { return append([]key{r.key()}, r.evidence.earlierKeys()...) }

// step returns a step that names the run, and says whose it is.
func (r run) step(action, why string) Step {
	step := Step{Action: action, Record: r.RunID, Scope: r.ScopeID, Why: why}
	if r.file != nil && r.file.value != nil {
		step.By = r.file.value.(*rules.Run).ReviewedBy
	}
	return step
}

// same reports whether two sides have the very same run, as far as they have its files.
func (r run) same(other run) bool {
	agree := func(a, b *record) bool { return a == nil || b == nil || a.digest == b.digest }
	return r.Entry == other.Entry && agree(r.file, other.file) && agree(r.evidence, other.evidence)
}

// open reads and audits a version of the workspace.
func (r *repairer) open(name string, files store.Files) (*side, error) {
	scratch, err := r.scratch(files)
	if err != nil {
		return nil, err
	}
	_, problems, err := scratch.Audit()
	if errors.Is(err, workspace.ErrNoCatalog) {
		return nil, fmt.Errorf("%w: %s has no catalog.yaml or catalog.json", workspace.ErrNoCatalog, r.Dir)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	s := &side{
		name: name, Scratch: scratch, problems: problems, log: scratch.Records.Log.Valid(),
		byName: map[string][]*record{}, aside: r.dealtWith(files), unsound: map[string]bool{},
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if kindAt(file) != logKind {
			records := r.parse(file, files[file])
			s.records, s.byName[withoutExtension(file)] = append(s.records, records...), records
		}
	}
	if s.log != nil {
		for _, entry := range s.log.Entries {
			s.runs = append(s.runs, s.runOf(entry))
		}
	}
	s.sortProblems()
	return s, nil
}

func (s *side) runOf(entry rules.Entry) run {
	return run{entry, s.recordAt(runKind.Path + "/" + entry.RunID), s.recordAt(evidenceKind.Path + "/" + entry.RunID)}
}

// recordAt returns the record of a path without its extension, or nil.
func (s *side) recordAt(name string) *record {
	if records := s.byName[name]; len(records) > 0 {
		return records[0]
	}
	return nil
}

func (s *side) sortProblems() {
	for _, p := range s.problems {
		if !breaks(p) {
			continue
		}
		switch subject := s.recordAt(withoutExtension(p.File)); {
		case p.Rule == "coverage-recomputes", // Git merges a log's totals line by line, so they may be neither side's.
			p.Rule == "base-holds" && s.log != nil && !s.logs(stem(p.File)),
			subject != nil && logPin(subject.value) != nil:
			s.unsound[p.File] = true
		default:
			s.blocking = append(s.blocking, p)
		}
	}
}

// breaks reports whether a problem blocks, or is that a proof rests on another log.
func breaks(p audit.Problem) bool {
	return p.Severity == audit.Block || p.Severity == audit.Unproven && p.Rule == "gaps-recompute"
}

func (s *side) logs(id string) bool {
	return slices.ContainsFunc(s.runs, func(r run) bool { return r.RunID == id })
}

func (s *side) passes() bool { return len(s.blocking) == 0 }

// failure returns the problems for which the strict audit fails.
func (s *side) failure() error {
	return &Failure{s.name, slices.DeleteFunc(slices.Clone(s.problems), func(p audit.Problem) bool { return !p.Fails(s.passes()) })}
}

// keys returns the records that the side accounts for. If it fails the audit, these are only those that it has aside.
func (s *side) keys() keySet {
	keys := maps.Clone(s.aside)
	if !s.passes() {
		return keys
	}
	for _, run := range s.runs {
		keys[entryKey(run.Entry)] = true
		for _, k := range run.keys() {
			keys[k] = true
		}
	}
	for _, r := range s.others() {
		if !s.unsound[r.path] {
			keys[r.key()] = true
		}
	}
	return keys
}

// others returns the records that are not runs or their evidence.
func (s *side) others() []*record {
	return slices.DeleteFunc(slices.Clone(s.records), func(r *record) bool { return r.kind == runKind || r.kind == evidenceKind })
}

// extends reports whether the side has all the runs and the ids of an earlier one, and leaves its records sound.
func (s *side) extends(earlier *side) bool {
	if len(s.runs) < len(earlier.runs) || !slices.EqualFunc(s.runs[:len(earlier.runs)], earlier.runs, run.same) {
		return false
	}
	return !slices.ContainsFunc(earlier.records, func(was *record) bool {
		now := s.recordAt(withoutExtension(was.path))
		return now != nil && serialID(was.value) != nil && (now.digest != was.digest || s.unsound[now.path] && !earlier.unsound[was.path])
	})
}
