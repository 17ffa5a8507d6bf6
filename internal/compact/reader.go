package compact

import (
	"cmp"
	"iter"
	"slices"

	"github.com/rota/rota/rules"
)

// A Source reads the files of each name in turn, as they are stored. See [rules.Records].
type Source = func(names []string) iter.Seq2[rules.RunFiles, error]

// Whole returns a source that gives whole runs.
func Whole(stored Source) Source {
	return func(names []string) iter.Seq2[rules.RunFiles, error] {
		return func(yield func(rules.RunFiles, error) bool) {
			for run, err := range NewReader(stored).Read(names) {
				if err != nil {
					yield(rules.RunFiles{}, err)
					return
				}
				if !yield(run.Whole(), nil) {
					return
				}
			}
		}
	}
}

// A Reader applies the changes of runs. It keeps the last run that it read of each scope, so it is
// fastest if they come in the log's order. For any other run it reads the chain again from its start.
type Reader struct {
	stored  Source
	byName  map[string]*Run
	byScope map[string]*Run
	looping map[string]bool // the names whose chains never reach a whole run
	inOrder bool
}

// NewReader returns a reader of a source.
func NewReader(stored Source) *Reader {
	return &Reader{stored: stored, byName: map[string]*Run{}, byScope: map[string]*Run{}, looping: map[string]bool{}}
}

// Read yields the run of each name in turn, up to the first error.
func (r *Reader) Read(names []string) iter.Seq2[*Run, error] {
	return func(yield func(*Run, error) bool) {
		i := 0
		for files, err := range r.stored(names) {
			var run *Run
			if err == nil {
				run, err = r.Add(names[i], files)
			}
			if !yield(run, err) || err != nil {
				return
			}
			i++
		}
	}
}

// Add applies the changes of files that were read elsewhere.
func (r *Reader) Add(name string, files rules.RunFiles) (*Run, error) {
	if err := r.reach(baseOf(files), name); err != nil {
		return nil, err
	}
	return r.follow(name, files)
}

// Compact returns a whole run and its evidence as changes from the scope's previous run. If that
// is not whole and valid, or changes cannot describe them, it returns them as they are.
func (r *Reader) Compact(previous string, run *rules.Run, e *rules.Evidence) (*rules.Run, *rules.Evidence, error) {
	err := r.reach(previous, run.ID)
	base := r.byName[previous]
	if err != nil || base == nil {
		return run, e, err
	}
	storedRun, runOK := runs.successor(previous, &base.run, run)
	storedEvidence, evidenceOK := evidence.successor(previous, &base.evidence, e)
	if !runOK || !evidenceOK {
		return run, e, nil
	}
	return storedRun, storedEvidence, nil
}

// KeepToOrder stops the reader from reading any chain again. A run that would need that is unresolved.
func (r *Reader) KeepToOrder() { r.inOrder = true }

func (r *Reader) load(name string) (files rules.RunFiles, err error) {
	for files, err = range r.stored([]string{name}) {
		break
	}
	return files, err
}

// reach reads the base of a run, and all that it rests on, unless that is done or the chain
// loops. It first finds only their names, so that it holds few of them in memory.
func (r *Reader) reach(base, name string) error {
	if base == "" || r.byName[base] != nil {
		return nil
	} else if r.inOrder {
		lost := base + ", which is not the last run of this scope"
		r.byName[base] = &Run{Name: base, run: link[rules.Run]{lost: lost}, evidence: link[rules.Evidence]{lost: lost}}
		return nil
	}
	chain, met := []string{}, map[string]bool{name: true}
	for base != "" && r.byName[base] == nil {
		if met[base] || r.looping[base] {
			for name := range met {
				r.looping[name] = true
			}
			return nil
		}
		files, err := r.load(base)
		if err != nil {
			return err
		}
		chain, met[base] = append(chain, base), true
		base = baseOf(files)
	}
	slices.Reverse(chain)
	i := 0
	for files, err := range r.stored(chain) {
		if err == nil {
			_, err = r.follow(chain[i], files)
		}
		if err != nil {
			return err
		}
		i++
	}
	return nil
}

// follow applies the changes of files to their base, which has been read unless the chain loops.
func (r *Reader) follow(name string, files rules.RunFiles) (_ *Run, err error) {
	var baseRun *link[rules.Run]
	var baseEvidence *link[rules.Evidence]
	next := &Run{Name: name, Stored: files}
	baseName := next.Base()
	if base := r.byName[baseName]; base != nil {
		baseRun, baseEvidence = &base.run, &base.evidence
		delete(r.byName, baseName)
	}
	if next.run, err = runs.follow(name, files.Run, baseName, baseRun); err != nil {
		return nil, err
	}
	if next.evidence, err = evidence.follow(name, files.Evidence, baseName, baseEvidence); err != nil {
		return nil, err
	}

	scope := cmp.Or(runs.headerOf(files.Run).scope, evidence.headerOf(files.Evidence).scope)
	if last := r.byScope[scope]; last != nil && r.byName[last.Name] == last {
		delete(r.byName, last.Name)
	}
	r.byName[name], r.byScope[scope] = next, next
	return next, nil
}
