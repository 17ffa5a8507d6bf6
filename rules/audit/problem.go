package audit

import (
	"cmp"
	"slices"
	"sync"
)

// A Tally counts the results of one rule.
type Tally struct {
	Rule
	Proved, Unproven, Warned int
}

// A collector gathers the problems and the verdicts of an audit.
type collector struct {
	notes    []note
	verdicts map[string]*[blocked + 1]int // by rule id
	owner    *[]Problem                   // of the record being checked, if it keeps its own
}

type note struct {
	Problem
	field string
	owner *[]Problem
}

func (j *collector) note(problem Problem, at location) {
	problem.File, problem.Line = at.file, at.line
	j.notes = append(j.notes, note{problem, at.field, j.owner})
}

// attachTo also adds the problems that follow to a record's own list, until done is called.
func (j *collector) attachTo(owner *[]Problem) (done func()) {
	j.owner = owner
	return func() { j.owner = nil }
}

func (j *collector) count(rule Rule, v verdict) { j.countsOf(rule.ID)[v]++ }

func (j *collector) countsOf(ruleID string) *[blocked + 1]int {
	counts := j.verdicts[ruleID]
	if counts == nil {
		if j.verdicts == nil {
			j.verdicts = map[string]*[blocked + 1]int{}
		}
		counts = new([blocked + 1]int)
		j.verdicts[ruleID] = counts
	}
	return counts
}

// inParallel checks the subjects on several cores, with the same result as one after
// another. The check must change nothing but the collector.
func inParallel[T any](a *auditor, subjects []T, check func(*auditor, T)) {
	const chunks = 8
	var clones []*auditor
	var all sync.WaitGroup
	for chunk := range slices.Chunk(subjects, len(subjects)/chunks+1) {
		clone := new(*a)
		clone.collector = collector{}
		clones = append(clones, clone)
		all.Go(func() {
			for _, subject := range chunk {
				check(clone, subject)
			}
		})
	}
	all.Wait()
	for _, clone := range clones {
		a.notes = append(a.notes, clone.notes...)
		for id, counts := range clone.verdicts {
			for v, n := range counts {
				a.countsOf(id)[v] += n
			}
		}
	}
}

func (j *collector) tallied() []Tally {
	var tallies []Tally
	unused := func(rule Rule) bool { return j.verdicts[rule.ID] == nil }
	for _, rule := range append(commonRules(), slices.DeleteFunc(optionalRules(), unused)...) {
		counts := cmp.Or(j.verdicts[rule.ID], new([blocked + 1]int))
		tallies = append(tallies, Tally{rule, counts[proved], counts[cannotTell], counts[warned]})
	}
	return tallies
}

// finish looks up the line numbers, reading each file once, and returns the problems:
// the most severe first, and otherwise in the order found.
func (j *collector) finish(locate func(path string, fields []string) []int) []Problem {
	withoutLine := map[string][]*note{}
	for i := range j.notes {
		if n := &j.notes[i]; n.Line == 0 && locate != nil {
			withoutLine[n.File] = append(withoutLine[n.File], n)
		}
	}
	for file, notes := range withoutLine {
		fields := make([]string, len(notes))
		for i, n := range notes {
			fields[i] = n.field
		}
		for i, line := range locate(file, fields) {
			notes[i].Line = line
		}
	}

	problems := make([]Problem, len(j.notes))
	for i, n := range j.notes {
		problems[i] = n.Problem
		if n.owner != nil {
			*n.owner = append(*n.owner, n.Problem)
		}
	}
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Compare(verdictOf[b.Severity], verdictOf[a.Severity]) })
	return problems
}

// Severity says what a problem does to a build.
type Severity string

// The severities of a problem.
const (
	Block    Severity = "block"    // no site is built
	Warn     Severity = "warn"     // the site is built, and says so
	Unproven Severity = "unproven" // a record that the rule needs is missing; never a pass
)

// A Problem is one thing that a rule found.
type Problem struct {
	Rule     string
	Severity Severity
	File     string // slash-separated, from the workspace
	Line     int    // 0 if there is none
	Message  string
}

// Fails reports whether the problem fails an audit. A strict audit also fails
// on what is unproven, on a run that the log does not name, and on an open S1.
func (p Problem) Fails(strict bool) bool {
	return p.Severity == Block || strict && (p.Severity == Unproven || p.Rule == runLogged.ID || p.Rule == noOpenS1.ID)
}

// Passes reports whether none of the problems fails an audit.
func Passes(problems []Problem, strict bool) bool {
	return !slices.ContainsFunc(problems, func(p Problem) bool { return p.Fails(strict) })
}
