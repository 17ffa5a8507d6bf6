package page

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

type runsPage struct {
	Count       string
	Runs        table
	SelfReviews table // nil if there are none
}

type runRow struct {
	Run    link
	Scope  *link
	Date   string
	Tags   []tag
	Counts runCounts
}

type runCounts struct{ New, Reopened, Fixed, Present, Gone, NotChecked string }

func (s *site) addRuns() {
	p := s.page(permalink.Runs, permalink.Runs, "Runs")
	page := runsPage{phrase.Count(len(s.h.Reviews()), "run"), paginate(p, p.runListing("Runs", s.h.Reviews())), p.addSelfReviews()}
	p.add("runs", func() (any, error) { return page, nil })
	for _, r := range s.h.Reviews() {
		s.later(permalink.Run(r.RunID), max(len(r.Steps), len(r.Problems), len(checksListed(r.Run))), func(s *site) { s.addRun(r) })
	}
}

func (p *page) runListing(title string, reviews []*audit.Review) listing[*audit.Review] {
	return listing[*audit.Review]{
		name: "runs", title: title, empty: "There has been no run. Start with rota run --next.", items: reviews, row: p.runRow,
		facets: func(r *audit.Review) facets { return p.scopeFacets(r.Scope) },
	}
}

func (p *page) runRow(r *audit.Review) any {
	open := r.Counts.Open()
	return runRow{
		Run: p.runLink(r), Scope: p.scopeCell(r.ScopeID), Date: words.Date(r.ReviewedAt.UTC()), Tags: runTags(r),
		Counts: runCounts{
			orDash(r.Counts.New), orDash(r.Counts.Reopened), orDash(r.Counts.Fixed),
			orDash(open.Present), orDash(open.GoneUnconfirmed), orDash(open.NotChecked),
		},
	}
}

// orDash lets the counts that are not zero stand out in a column.
func orDash(n int) string {
	if n == 0 {
		return "–"
	}
	return strconv.Itoa(n)
}

func runTags(r *audit.Review) (tags []tag) {
	if r.Baseline() {
		tags = append(tags, baselineTag)
	}
	if r.Partial() {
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
	Notices         []string
	Quarantine      *quarantine

	diff
	Public         bool
	Counts         []figure
	FollowUps      []followUp
	Facts          []fact
	ChecksSummary  string
	Doubts, Checks table
}

type followUp struct {
	Class      tag
	What, Verb string
}

var followUps = map[rules.Class]string{
	rules.New:             "Record each as a finding.",
	rules.Reopened:        "Find out how it came back, and guard against that.",
	rules.StillOpen:       "Propose a fix, or have a person decide to leave it.",
	rules.GoneUnverified:  "Have someone other than the fixer verify the fix.",
	rules.GoneUnexplained: "Try to reproduce it. If it was fixed, record the fix and have it verified.",
	rules.NotChecked:      "Run its check again, unchanged and in full.",
}

func (s *site) addRun(r *audit.Review) {
	p := s.page(permalink.Run(r.RunID), permalink.Runs, r.RunID+": "+r.ScopeID)
	p.preview = func() string { return words.Verdict(r) }
	doubts, diff := p.doubts(r.Problems), p.diffOf(r)
	checks := paginate(p, listing[string]{
		name: "run-checks", title: "Checks", empty: "There is no run file to say which checks ran.", items: checksListed(r.Run), first: inOrder[string],
		row: func(check string) any {
			outcome, _ := outcomeOf(r, check)
			return outcome
		},
	})

	p.add("run", func() (any, error) {
		version := revision.Version(r.TargetVersion)
		commit, changed := version.Commit(), version.Dirty()
		page := runPage{
			ID: r.RunID, Headline: words.Headline(r), Leaves: "It leaves " + words.Open(r.Counts.Open()) + ".",
			Scope: p.scopeLink(r.ScopeID), Previous: p.runLink(r.Previous), Next: p.runLink(r.Next), Tags: runTags(r),
			Date: words.Minute(r.ReviewedAt.UTC()), Commit: s.commitLink(commit), Compare: s.comparison(r), Notices: runNotices(r, changed),
			Quarantine: p.quarantineOf(r.Scope),
			diff:       diff, Public: s.public, Facts: p.runFacts(r), ChecksSummary: checksSummary(r), Doubts: doubts, Checks: checks,
		}
		for _, class := range rules.Classes() {
			n := r.Counts.Of(class)
			page.Counts = append(page.Counts, figure{provenTag(class, r), n})
			if n > 0 && class.Open() {
				page.FollowUps = append(page.FollowUps, followUp{classTag(class), followUps[class], class.FollowUp()})
			}
		}
		return page, nil
	})
}

// runNotices are what a reader must know to trust the verdict, so they are not folded.
func runNotices(r *audit.Review, uncommitted bool) (notices []string) {
	if r.Run == nil {
		notices = append(notices, "The log has these counts, but there is no run file to list the findings.")
	}
	if broken := brokenChecks(r); broken != nil {
		notices = append(notices, "The review was partial: "+phrase.And(broken)+" did not run, or not in full, and so closed nothing.")
	}
	if uncommitted {
		notices = append(notices, "The scope had uncommitted changes, so its lines may differ from the commit's. Source links lead to the file, and not to a line.")
	}
	return notices
}

// brokenChecks are those that did not run, or whose report was incomplete.
func brokenChecks(r *audit.Review) (checks []string) {
	if r.Run != nil {
		for _, c := range r.Run.ChecksNotRun {
			checks = append(checks, c.Check)
		}
	}
	return append(checks, r.PartialChecks...)
}

func checksSummary(r *audit.Review) string {
	if r.Run == nil {
		return "unknown"
	}
	return strconv.Itoa(len(r.Run.ChecksRun)) + " of " + strconv.Itoa(len(r.Run.ChecksRun)+len(r.Run.ChecksNotRun)) + " ran"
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
		said("By", run.ReviewedBy), code("Version", r.TargetVersion),
		said("Trigger", words.Name(r.Trigger)), linked("Approval", approval), said("Requested by", run.RequestedBy),
		linked("Previous run", previous),
	)
}

func checksListed(run *rules.Run) (checks []string) {
	if run == nil {
		return nil
	}
	for _, c := range run.ChecksNotRun {
		checks = append(checks, c.Check)
	}
	for _, c := range run.ChecksRun {
		checks = append(checks, c.Check)
	}
	return checks
}

// An outcome is how one check went in one run.
type outcome struct {
	Check  string
	Result tag
	Note   string
	Cause  string // of its being partial or changed
	Output string // the digest of what it printed
}

var notRunTag = tag{"not_run", "Not run"}

func outcomeOf(r *audit.Review, check string) (o outcome, ran bool) {
	o.Check = check
	if r.Run == nil {
		o.Result, o.Note = unprovenTag, r.RunID+" has no run file."
		return o, false
	}
	if i := slices.IndexFunc(r.Run.ChecksNotRun, func(c rules.CheckNotRun) bool { return c.Check == check }); i >= 0 {
		o.Result, o.Note = notRunTag, r.Run.ChecksNotRun[i].Reason
		return o, false
	}
	i := slices.IndexFunc(r.Run.ChecksRun, func(c rules.CheckRun) bool { return c.Check == check })
	if i < 0 {
		o.Result, o.Note = notRunTag, "The scope did not have this check then."
		return o, false
	}
	o.Result, o.Output = valueTag(r.Run.ChecksRun[i].Result), r.Run.ChecksRun[i].OutputSHA256
	o.Cause = r.CheckNotes[check]
	switch {
	case slices.Contains(r.PartialChecks, check):
		o.Result, o.Note = partialTag, "Its report was incomplete, so it closed nothing."
	case slices.Contains(r.Run.ChecksChanged, check):
		o.Note = "It had changed since its last run, so it closed nothing."
	}
	return o, true
}
