package page

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type runsPage struct {
	Count       string
	Replay      string
	Runs        table
	SelfReviews table // nil if there are none
}

type runRow struct {
	Run   link
	Scope *link
	Date  string
	Tags  []tag

	Changes [len(listedKinds)]link

	Present, Gone, NotChecked string
}

// listedKinds are the changes that a list of runs counts.
var listedKinds = [...]changeKind{kindNew, kindReopened, kindFixed, kindVanished}

func (p *page) addRuns() {
	p.addRunFeeds()
	runs := paginate(p, p.runListing("Runs", p.h.Reviews()))
	p.addFilled("runs", runsPage{p.runCount(), p.replayNotice(), runs, p.addSelfReviews()})
	// A scope's runs show much the same findings, so they are written one after another.
	for _, scope := range p.h.Scopes() {
		for _, r := range scope.Reviews {
			o := p.outlines[r]
			maxRows := max(len(o.changes), len(r.Problems), countChecks(r.Run))
			p.planLazily(permalink.Run(r.RunID), maxRows, func(s *site) { s.addRun(o) })
			p.addForwardingPages(o)
		}
		p.addCarriedRows(scope)
	}
}

func (p *page) runListing(title string, reviews []*audit.Review) listing[*audit.Review] {
	advice := "Start with rota run --next."
	if len(p.h.Reviews()) == 0 {
		advice = startingAdvice
	}
	return listing[*audit.Review]{
		name: "runs", title: title, empty: "There has been no run. " + advice, items: reviews,
		newRow: inPlace(p.runRow),
		facets: func(r *audit.Review) facets {
			of := p.scopeFacets(r.Scope)
			of.mark = onlyIf(r.Replayed(), replayedTag.Key)
			return of
		},
	}
}

func (p *page) runRow(r *audit.Review) runRow {
	open, o := r.Counted().Open(), p.outlines[r]
	row := runRow{
		Run: p.runLink(r), Scope: p.scopeCell(r.ScopeID), Date: words.Date(r.ReviewedAt.UTC()), Tags: runTags(r),
		Present: orDash(open.Present), Gone: orDash(open.GoneUnconfirmed), NotChecked: orDash(open.NotChecked),
	}
	for i, k := range listedKinds {
		if k.knowable(r) {
			row.Changes[i] = link{o.changesAt(row.Run.Href, k).Href, orDash(o.counts[k])}
		}
	}
	return row
}

// changesAt counts a run's changes of one kind, and leads to them on the run's page, if that lists them.
func (o *outline) changesAt(address string, k changeKind) number {
	if o.counts[k] == 0 || o.changes == nil {
		return number{N: o.counts[k]}
	}
	return number{o.counts[k], address + "#" + changeKinds[k].name}
}

// A changeFigure is one of the counts at the top of a run's page.
type changeFigure struct {
	number
	Word string
	Term tag
}

func (o *outline) changeFigures() []changeFigure {
	figures := make([]changeFigure, 0, numKinds)
	for k := range numKinds {
		if o.counts[k] > 0 || changeKinds[k].usual && k.knowable(o.Review) {
			word, term := k.namedIn(o)
			figures = append(figures, changeFigure{o.changesAt("", k), word, term})
		}
	}
	return figures
}

// orDash lets the counts that are not zero stand out in a column.
func orDash(n int) string {
	if n == 0 {
		return "–"
	}
	return strconv.Itoa(n)
}

func runTags(r *audit.Review) (tags []tag) {
	if r.Replayed() {
		tags = append(tags, replayedTag)
	}
	if status.IsBaseline(r) {
		tags = append(tags, baselineTag)
	}
	if status.ArrivalsOf(r).NewlyReported > 0 {
		tags = append(tags, newlyReportedTag)
	}
	if r.MovedIn > 0 {
		tags = append(tags, takenOverTag)
	}
	if shownAsPartial(r) {
		tags = append(tags, partialTag)
	}
	return append(tags, auditTags(r.Problems)...)
}

type runPage struct {
	ID, Headline, Leaves string
	Scope                link
	Previous, Next       link
	Tags                 []tag

	Date            string
	Commit, Compare link
	Replay          string // if it is replayed
	Notices         []string
	Quarantine      *concern

	Changes []changeFigure
	diff
	Public           bool
	FollowUps        []followUp
	Facts            []fact
	ChecksSummary    string
	Problems, Checks table
}

type followUp struct {
	Class tag
	N     int
	What  string
}

var followUps = map[rules.Class]string{
	rules.New:             "Read each one, then fix it or close it.",
	rules.Reopened:        "Find out how it came back, and guard against that.",
	rules.StillOpen:       "Propose a fix, or have a person decide to leave it.",
	rules.GoneUnverified:  "Have someone other than the fixer verify the fix.",
	rules.GoneUnexplained: "Try to reproduce it. If it was fixed, record the fix and have it verified.",
	rules.NotChecked:      "Run its check again, unchanged and in full.",
}

func (s *site) addRun(o *outline) {
	r := o.Review
	p := s.page(permalink.Run(r.RunID), permalink.Runs, r.RunID+": "+r.ScopeID)
	p.preview = func() string { return onlyIf(r.Replayed(), "Replayed. ") + s.verdict(r) }
	problems := p.recordProblems(r.Problems)
	diff := p.diffOf(o)
	checks := paginate(p, listing[string]{
		name: "run-checks", title: "Checks", empty: "There is no run file to say which checks ran.",
		items: checksListed(r.Run), ordered: true, row: func(check string) any { return outcomeOf(r, check) },
	})

	p.add("run", func() any {
		version := revision.Version(r.TargetVersion)
		return runPage{
			ID: r.RunID, Headline: s.headline(r), Leaves: leaves(r), Changes: o.changeFigures(),
			Scope: p.scopeLink(r.ScopeID), Previous: p.runLink(r.Previous), Next: p.runLink(r.Next), Tags: runTags(r),
			Date: words.Minute(r.ReviewedAt.UTC()), Commit: s.commitLink(version.Commit()), Compare: s.comparison(r),
			Notices: runNotices(r, version.Dirty()), Quarantine: p.quarantineOf(r.Scope),
			Replay: replayedRunNotice(r),
			diff:   diff, Public: s.public, FollowUps: followUpsOf(o), Facts: p.runFacts(r),
			ChecksSummary: checksSummary(r), Problems: problems, Checks: checks,
		}
	})
}

// followUpsOf says what to do about each class that the run left open, except
// about the findings that another scope has taken over since.
func followUpsOf(o *outline) (all []followUp) {
	add := func(label tag, class rules.Class, n int) {
		if n > 0 {
			all = append(all, followUp{label, n, followUps[class]})
		}
	}
	for _, class := range rules.Classes() {
		n := o.Counted().Of(class) - count(o.handedOn, func(c rules.Class) bool { return c == class })
		if class == rules.New {
			newlyReported := min(n, o.counts[kindNewlyReported])
			_, label := kindNew.namedIn(o)
			add(label, class, n-newlyReported)
			add(newlyReportedTag, class, newlyReported)
		} else if class.Open() {
			add(classTag(class), class, n)
		}
	}
	return all
}

// runNotices returns what a reader must know before trusting the run. They are never collapsed.
func runNotices(r *audit.Review, uncommitted bool) (notices []string) {
	if r.Run == nil {
		notices = append(notices, "The log has these counts, but there is no run file to list the findings, or to say which vanished.")
	}
	if broken := brokenChecks(r); len(broken) > 0 {
		notices = append(notices, "The review was partial: "+phrase.And(broken)+" did not run in full, and so closed no finding.")
	}
	if tests := testsLeftOut(r); tests != nil {
		notices = append(notices, "The tests did not run: "+replayCommand+" leaves out "+phrase.And(tests)+" unless it is given --tests.")
	}
	if uncommitted {
		notices = append(notices, "The scope had uncommitted changes, so line numbers may differ from the commit. Links have no line.")
	}
	return notices
}

// brokenChecks are those that were meant to run and did not, or whose report was incomplete.
func brokenChecks(r *audit.Review) []string {
	leftOut := testsLeftOut(r)
	failed := slices.DeleteFunc(checksNotRun(r.Run), func(check string) bool { return slices.Contains(leftOut, check) })
	return append(failed, r.PartialChecks...)
}

func checksNotRun(run *rules.Run) []string {
	if run == nil {
		return nil
	}
	return mapped(run.ChecksNotRun, func(c rules.CheckNotRun) string { return c.Check })
}

func checksSummary(r *audit.Review) string {
	if r.Run == nil {
		return "unknown"
	}
	return fmt.Sprintf("%d of %d ran", len(r.Run.ChecksRun), countChecks(r.Run))
}

func (p *page) runFacts(r *audit.Review) []fact {
	run := cmp.Or(r.Run, new(rules.Run))
	approval := link{Text: run.ApprovalRef}
	if len(p.h.ApprovalsNamed(run.ApprovalRef)) > 0 {
		approval.Href = p.root + permalink.Schedule + "#approvals"
	}
	previous := p.runLink(r.Previous)
	if r.Previous == nil && run.PreviousRunRef != nil {
		previous.Text = *run.PreviousRunRef
	}
	return facts(
		textFact("By", run.ReviewedBy), codeFact("Version", r.TargetVersion),
		textFact("Trigger", words.Name(r.Trigger)), linkFact("Approval", approval), textFact("Requested by", run.RequestedBy),
		linkFact("Previous run", previous),
	)
}

func countChecks(run *rules.Run) int {
	if run == nil {
		return 0
	}
	return len(run.ChecksRun) + len(run.ChecksNotRun)
}

func checksListed(run *rules.Run) []string {
	if run == nil {
		return nil
	}
	return append(checksNotRun(run), mapped(run.ChecksRun, func(c rules.CheckRun) string { return c.Check })...)
}

// An outcome is how one check went in one run.
type outcome struct {
	Check  string
	Result tag
	Note   string
	Cause  string // why it was partial, or what had changed
	Output string // the digest of what it printed
	ran    bool
}

var notRunTag = tag{"not_run", "Not run"}

func outcomeOf(r *audit.Review, check string) outcome {
	if r.Run == nil {
		return outcome{Check: check, Result: unprovenTag, Note: r.RunID + " has no run file."}
	}
	if i := slices.Index(checksNotRun(r.Run), check); i >= 0 {
		return outcome{Check: check, Result: notRunTag, Note: r.Run.ChecksNotRun[i].Reason}
	}
	i := slices.IndexFunc(r.Run.ChecksRun, func(c rules.CheckRun) bool { return c.Check == check })
	if i < 0 {
		return outcome{Check: check, Result: notRunTag, Note: "The scope did not have this check then."}
	}
	c := r.Run.ChecksRun[i]
	o := outcome{Check: check, Result: valueTag(c.Result), Output: c.OutputSHA256, Cause: r.CheckNotes[check], ran: true}
	switch {
	case slices.Contains(r.PartialChecks, check):
		o.Result, o.Note = partialTag, "Its report was incomplete, so it closed no finding."
	case slices.Contains(r.Run.ChecksChanged, check):
		o.Note = "It had changed since its last run, so it closed no finding."
	}
	return o
}
