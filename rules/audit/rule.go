package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rota/rota/internal/phrase"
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
func Rules() []Rule {
	return mapped(slices.Concat(commonRules, optionalRules), func(r *Rule) Rule { return *r })
}

var commonRules = append(describeAll(loopChecks),
	schema.Rule, idsUnique.Rule,
	logPresent.Rule, logInOrder.Rule, scopeKnown.Rule, coverageRecomputes.Rule, runFilePresent.Rule, runLogged.Rule,
	countsMatch.Rule, carriedRecomputes.Rule, oneClassEach.Rule, previousRunMatches.Rule, checksAccounted.Rule,
	approvalCovers.Rule, approvalCurrent.Rule, runWasPicked.Rule, scheduleIsProposal.Rule,
	diffRecomputes.Rule, handoverHolds.Rule, nothingDropped.Rule, ledgerIDHolds.Rule, ledgerAgrees.Rule, ledgerUsed.Rule,
	ranksRecompute.Rule, logPinHolds.Rule, withinApproval.Rule,
	neverSelfApproved.Rule, ownFindingsRecorded.Rule, scopesRecompute.Rule, countsRecompute.Rule,
	appendOnly.Rule,
)

// optionalRules are tallied only where they had something to check.
var optionalRules = slices.Concat(
	[]*Rule{baseHolds.Rule, replayHolds.Rule, withdrawalHolds.Rule, withdrawalReopens.Rule, deadlineHolds.Rule},
	[]*Rule{missingCatalog.Rule, missingRuleCase.Rule, duplicateRule.Rule, missingSource.Rule},
	describeAll(sourceRules), describeAll(rowRules), describeAll(caseRules),
	[]*Rule{featureProvable.Rule}, describeAll(proofRules),
	[]*Rule{
		recordIDHolds.Rule, changeRecomputes.Rule, changeStepCounts.Rule, signoffProven.Rule, waiverHolds.Rule,
		drawRecomputes.Rule, judgementHolds.Rule, resumeHolds.Rule, defectReopens.Rule, verifierTrusted.Rule,
		closureHolds.Rule, noOpenS1.Rule,
	},
)

func describeAll[T any](all []rule[T]) []*Rule {
	return mapped(all, func(r rule[T]) *Rule { return r.Rule })
}

// The rules, by what they are applied to.
var (
	runFileRules = []rule[view]{carriedRecomputes, oneClassEach}
	entryRules   = []rule[*entry]{logInOrder, scopeKnown, runFilePresent, approvalCovers, runWasPicked}
	runRules     = []rule[*entry]{
		countsMatch, previousRunMatches, checksAccounted, diffRecomputes, handoverHolds, nothingDropped, ledgerAgrees, ledgerUsed,
	}
	pickRules       = []rule[*rules.Pick]{ranksRecompute, withinApproval}
	selfReviewRules = []rule[*rules.SelfReview]{neverSelfApproved, ownFindingsRecorded}
)

// A rule checks one subject at a time. If it reports nothing, the subject is proved.
type rule[T any] struct {
	*Rule
	check func(p *pass, subject T)
}

// newRule returns a rule. Its doc may span several lines.
func newRule[T any](id string, severity Severity, doc string, check func(p *pass, subject T)) rule[T] {
	return rule[T]{&Rule{id, severity, strings.Join(strings.Fields(doc), " ")}, check}
}

func (r rule[T]) apply(a *auditor, at location, subject T) {
	applyAll(a, []rule[T]{r}, at, subject)
}

func applyAll[T any](a *auditor, all []rule[T], at location, subject T) {
	var p pass
	for _, r := range all {
		p = pass{auditor: a, location: at, rule: r.Rule}
		r.check(&p, subject)
		a.counts[outcome{r.Rule, p.verdict}]++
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
	location // of the subject; zero for a rule that looks it up only when it needs it
	rule     *Rule
	verdict  verdict
}

// report records a violation of the rule. The message follows the field's name: "is 5, but ...".
func (p *pass) report(at location, format string, args ...any) {
	p.reportAs(p.rule.Severity, at, format, args...)
}

func (p *pass) reportAs(severity Severity, at location, format string, args ...any) {
	p.decide(verdictOf[severity])
	message := cmp.Or(at.field, "this record") + " " + fmt.Sprintf(format, args...)
	p.notes = append(p.notes, note{Problem{p.rule.ID, severity, at.file, at.line, message}, at.field, p.owner})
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

// at returns the location of a field below l.
func (l location) at(format string, args ...any) location {
	if l.field != "" {
		l.field += "."
	}
	if len(args) > 0 {
		format = fmt.Sprintf(format, args...)
	}
	l.field += format
	return l
}

// row returns the location of a row in a run's list of a class.
func (l location) row(class rules.Class, index int) location {
	if class != rules.DecidedSeen {
		l = l.at("diff")
	}
	return l.item(string(class), index)
}

// item returns the location of an item of a list below l. It is cheaper than [location.at].
func (l location) item(list string, index int) location {
	if l.field != "" {
		list = l.field + "." + list
	}
	l.field = list + "[" + strconv.Itoa(index) + "]"
	return l
}

// restore ends the messages about records that nobody should have edited, and that a merge may have mixed.
const restore = "; restore the records from git" + orRepair

const orRepair = ", or after a merge run rota repair"

// equal reports a value that differs from the recomputed one.
func equal[T comparable](p *pass, at location, got, want T) {
	if got != want {
		p.report(at, "is %v, but recomputes as %v"+restore, got, want)
	}
}

func (p *pass) sameList(at location, got, want []string) {
	if !slices.Equal(got, want) {
		p.report(at, "is %s, but recomputes as %s"+restore, quoted(got), quoted(want))
	}
}

func sameSet(a, b []string) bool { return slices.Equal(a, b) || slices.Equal(sorted(a), sorted(b)) }

func sorted(list []string) []string { return slices.Sorted(slices.Values(list)) }

func sortedKeys[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }

func mapped[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// quoted formats a list for a message, and shortens it if it is long.
func quoted(list []string) string { return "[" + phrase.Quoted(list, 12, ", ") + "]" }

// resolve returns the catalog that a record pins, or says that the rule is unproven.
func (p *pass) resolve(field string, pin rules.Pin) *pinned {
	catalog := p.History.pins[pin.SHA256]
	if catalog == nil {
		p.reportAs(Unproven, p.at("%s", field), "pins a catalog that is not on file; save that version as pins/%s.json", pin.SHA256)
	}
	return catalog
}
