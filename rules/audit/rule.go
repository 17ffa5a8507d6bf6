package audit

import (
	"fmt"
	"strings"

	"github.com/rota/rota/rules"
)

// A Rule describes one audit rule.
type Rule struct {
	ID       string
	Severity Severity // the worst that it reports
	Doc      string   // what holds when it passes
}

// Rules returns every rule: those for a single run, those that compare records, and
// those for optional files.
func Rules() []Rule { return append(commonRules(), optionalRules()...) }

// optionalRules are tallied only where they had something to check.
func optionalRules() []Rule { return append(provingRules(), governanceRules()...) }

func describeAll[T any](all []rule[T]) (entries []Rule) {
	for _, r := range all {
		entries = append(entries, r.Rule)
	}
	return entries
}

func commonRules() []Rule {
	return append(describeAll(loopChecks),
		schema.Rule, idsUnique.Rule,
		logInOrder.Rule, scopeKnown.Rule, coverageRecomputes.Rule, runFilePresent.Rule, runLogged.Rule,
		countsMatch.Rule, carriedRecomputes.Rule, oneClassEach.Rule, previousRunMatches.Rule, checksAccounted.Rule,
		approvalCovers.Rule, approvalCurrent.Rule, runWasPicked.Rule, scheduleIsProposal.Rule,
		diffRecomputes.Rule, nothingDropped.Rule, ledgerIDHolds.Rule, ledgerAgrees.Rule, ledgerUsed.Rule,
		ranksRecompute.Rule, logPinHolds.Rule, withinApproval.Rule,
		neverSelfApproved.Rule, ownFindingsRecorded.Rule, scopesRecompute.Rule, countsRecompute.Rule,
		appendOnly.Rule,
	)
}

// The rules, by what they are applied to.
var (
	runFileRules = []rule[rules.File[rules.Run]]{carriedRecomputes, oneClassEach}
	entryRules   = []rule[*entry]{logInOrder, scopeKnown, runFilePresent, approvalCovers}
	runRules     = []rule[*entry]{
		countsMatch, previousRunMatches, checksAccounted, diffRecomputes, nothingDropped, ledgerAgrees, ledgerUsed,
	}
	pickRules       = []rule[*Audited[rules.Pick]]{ranksRecompute, withinApproval}
	selfReviewRules = []rule[rules.File[rules.SelfReview]]{neverSelfApproved, ownFindingsRecorded}
)

// A rule checks one subject at a time. If it reports nothing, the subject is proved.
type rule[T any] struct {
	Rule
	check func(p *pass, subject T)
}

// newRule returns a rule. Its doc may span several lines.
func newRule[T any](id string, severity Severity, doc string, check func(p *pass, subject T)) rule[T] {
	return rule[T]{Rule{id, severity, strings.Join(strings.Fields(doc), " ")}, check}
}

func (r rule[T]) apply(a *auditor, subject T) {
	p := pass{auditor: a, rule: r.Rule}
	r.check(&p, subject)
	a.count(r.Rule, p.verdict)
}

func applyAll[T any](a *auditor, all []rule[T], subject T) {
	for _, r := range all {
		r.apply(a, subject)
	}
}

// A verdict is the result of one rule for one subject. A higher value overrides a lower one.
type verdict int

const (
	proved verdict = iota
	notApplied
	cannotTell
	warned
	blocked
)

var verdictOf = map[Severity]verdict{Unproven: cannotTell, Warn: warned, Block: blocked}

// A pass is one rule applied to one subject.
type pass struct {
	*auditor
	rule    Rule
	verdict verdict
}

// report records a violation of the rule. The message follows the field's name: "is 5, but ...".
func (p *pass) report(at location, format string, args ...any) {
	p.reportAs(p.rule.Severity, at, format, args...)
}

func (p *pass) reportAs(severity Severity, at location, format string, args ...any) {
	p.decide(verdictOf[severity])
	p.note(Problem{Rule: p.rule.ID, Severity: severity, Message: at.subject() + " " + fmt.Sprintf(format, args...)}, at)
}

// decide gives a verdict without reporting a problem.
func (p *pass) decide(v verdict) { p.verdict = max(p.verdict, v) }

// A location is a field in a file.
type location struct {
	file  string
	line  int // 0 until the field is looked up
	field string
}

func locationOf[T any](file rules.File[T]) location {
	return location{file: file.Path, line: file.Line}
}

// at returns the location of a field below s.
func (s location) at(format string, args ...any) location {
	if s.field != "" {
		s.field += "."
	}
	s.field += fmt.Sprintf(format, args...)
	return s
}

// row returns the location of a row in a run's list of a class.
func (s location) row(class rules.Class, index int) location {
	if class != rules.DecidedSeen {
		s = s.at("diff")
	}
	return s.at("%s[%d]", class, index)
}

func (s location) subject() string {
	if s.field == "" {
		return "this record"
	}
	return s.field
}

// restore ends the messages about records that nobody should have edited.
const restore = "; restore the records from git"
