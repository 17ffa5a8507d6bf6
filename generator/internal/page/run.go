package page

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/rota/rota/generator/internal/permalink"
	"github.com/rota/rota/generator/internal/words"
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
	page := runsPage{words.Count(len(s.h.Reviews()), "run"), p.runsTable("Runs", s.h.Reviews()), p.addSelfReviews()}
	p.add("runs", func() (any, error) { return page, nil })
	for _, r := range s.h.Reviews() {
		s.addRun(r)
	}
}

func (p *page) runsTable(title string, reviews []*audit.Review) table {
	return paginate(p, listing[*audit.Review]{name: "runs", title: title, empty: "There has been no run.", items: reviews, row: func(r *audit.Review) any {
		open := r.Counts.Open()
		return runRow{
			Run: p.runLink(r), Scope: p.scopeCell(r.ScopeID), Date: words.Date(r.ReviewedAt.UTC()), Tags: runTags(r),
			Counts: runCounts{
				orDash(r.Counts.New), orDash(r.Counts.Reopened), orDash(r.Counts.Fixed),
				orDash(open.Present), orDash(open.GoneUnconfirmed), orDash(open.NotChecked),
			},
		}
	}})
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
	ID        string
	Scope     link
	Tags      []tag
	Verdict   string
	Facts     []fact
	Counts    []figure
	FollowUps []followUp

	Doubts, Findings, Checks table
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
	noFindings, noChecks := "The run lists no finding.", ""
	if r.Run == nil {
		noFindings, noChecks = "The log has these counts, but there is no run file to list the findings.", "There is no run file to say which checks ran."
	}
	doubts := p.doubts(r.Problems)
	findings := paginate(p, listing[audit.Step]{
		name: "diff", title: "Findings", empty: noFindings, items: r.Steps, pieces: p.diffRow,
		first: func(a, b audit.Step) int { return byClassAndSeverity(&a, &b) },
	})
	checks := paginate(p, listing[string]{
		name: "run-checks", title: "Checks", empty: noChecks, items: checksListed(r.Run), first: inOrder[string],
		pieces: func(check string) []piece {
			outcome, _ := outcomeOf(r, check)
			return []piece{{"run-checks-row", outcome}}
		},
	})

	p.add("run", func() (any, error) {
		page := runPage{
			ID: r.RunID, Scope: p.scopeLink(r.ScopeID), Tags: runTags(r), Verdict: words.Verdict(r), Facts: p.runFacts(r),
			Doubts: doubts, Findings: findings, Checks: checks,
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
		said("Reviewed", words.Minute(r.ReviewedAt.UTC())), said("By", run.ReviewedBy), code("Version", r.TargetVersion),
		said("Trigger", words.Name(r.Trigger)), linked("Approval", approval), said("Requested by", run.RequestedBy),
		linked("Previous run", previous), linked("Next run", p.runLink(r.Next)),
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
	switch {
	case slices.Contains(r.PartialChecks, check):
		o.Result, o.Note = partialTag, "Its report was incomplete, so it closed nothing."
	case slices.Contains(r.Run.ChecksChanged, check):
		o.Note = "It had changed since its last run, so it closed nothing."
	}
	return o, true
}
