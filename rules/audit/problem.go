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
	notes  []note
	counts map[outcome]int
	owner  *[]Problem // of the record being checked, if it keeps its own
}

type note struct {
	Problem
	field string
	owner *[]Problem
}

type outcome struct {
	rule    *Rule
	verdict verdict
}

func newCollector() collector { return collector{counts: map[outcome]int{}} }

// attachTo also adds the problems that follow to a record's own list, until done is called.
func (c *collector) attachTo(owner *[]Problem) (done func()) {
	c.owner = owner
	return func() { c.owner = nil }
}

// inParallel checks the subjects on several cores, with the same result as one after
// another. The check must change nothing but the collector.
func inParallel[T any](a *auditor, subjects []T, check func(*auditor, T)) {
	const chunks = 8
	var clones []*auditor
	var all sync.WaitGroup
	for chunk := range slices.Chunk(subjects, len(subjects)/chunks+1) {
		clone := new(*a)
		clone.collector = newCollector()
		clones = append(clones, clone)
		all.Go(func() {
			for _, subject := range chunk {
				check(clone, subject)
			}
		})
	}
	all.Wait()
	for _, clone := range clones {
		a.add(clone.collector)
	}
}

func (c *collector) add(other collector) {
	c.notes = append(c.notes, other.notes...)
	for key, n := range other.counts {
		c.counts[key] += n
	}
}

func (c *collector) blocked() bool {
	return slices.ContainsFunc(c.notes, func(n note) bool { return n.Fails(false) })
}

func (c *collector) tallied() (tallies []Tally) {
	applied := map[*Rule]bool{}
	for key := range c.counts {
		applied[key.rule] = true
	}
	for _, rule := range slices.Concat(commonRules, optionalRules) {
		if applied[rule] || slices.Contains(commonRules, rule) {
			count := func(v verdict) int { return c.counts[outcome{rule, v}] }
			tallies = append(tallies, Tally{*rule, count(proved), count(cannotTell), count(warned)})
		}
	}
	return tallies
}

// finish looks up the line numbers, reading each file once, and returns the problems:
// the most severe first, and otherwise in the order found.
func (c *collector) finish(locate func(path string, fields []string) []int) []Problem {
	withoutLine := map[string][]*note{}
	for i := range c.notes {
		if n := &c.notes[i]; n.Line == 0 && locate != nil {
			withoutLine[n.File] = append(withoutLine[n.File], n)
		}
	}
	for file, notes := range withoutLine {
		fields := mapped(notes, func(n *note) string { return n.field })
		for i, line := range locate(file, fields) {
			notes[i].Line = line
		}
	}

	problems := make([]Problem, len(c.notes))
	for i, n := range c.notes {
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
// on what is unproven, on a run that the log does not name, on an open S1 and on a late finding.
func (p Problem) Fails(strict bool) bool {
	return p.Severity == Block || strict && (p.Severity == Unproven || p.Rule == runLogged.ID || p.aboutTheCode())
}

// StopsBuild reports whether the problem keeps a site from being built. An open incident
// and a late finding never do, since the site is where people learn of them.
func (p Problem) StopsBuild(strict bool) bool { return p.Fails(strict) && !p.aboutTheCode() }

// aboutTheCode reports whether the problem is with what the records say, and not with the records.
func (p Problem) aboutTheCode() bool { return p.Rule == noOpenS1.ID || p.Rule == deadlineHolds.ID }

// Passes reports whether none of the problems fails an audit.
func Passes(problems []Problem, strict bool) bool {
	return !slices.ContainsFunc(problems, func(p Problem) bool { return p.Fails(strict) })
}
