package page

import (
	"strings"
	"unicode"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// doubtWords explains each reason why settling can leave a finding open, and says what to do.
var doubtWords = map[rules.Doubt]struct{ why, advice string }{
	rules.NotReproduced: {
		"Settling could not run its check in full on past commits, so it cannot tell why the finding disappeared.",
		"Run rota settle again on a machine that can run the check and has the full git history.",
	},
	rules.NotCommitted: {
		"It was gone only from the working tree, and the last commit still had it.",
		"Commit the change, then run rota settle again.",
	},
	rules.Intermittent: {
		"Its check reported it again at the commit where it had been gone, so it comes and goes.",
		"Make the check or the test reliable, fix the cause, and record that fix.",
	},
	rules.FlakyTest: {
		"Its test both passes and fails on the same code, so a pass proves nothing.",
		"Make the test reliable, fix the cause, and record that fix.",
	},
	rules.TestChanged: {
		"Its test was edited, and the old test does not pass on the new code.",
		"Read the edit. If the old test was wrong, record the fix for someone else to verify. If not, restore the test.",
	},
	rules.Hidden: {
		"Its check stopped looking for it, which does not show that the code was fixed.",
		"Restore the rule or the test and review the scope again, or have a person close the finding.",
	},
	rules.Suppressed: {
		"A comment in the code silences its check, which fixes nothing.",
		"Have a person accept that by closing the finding, or take the comment out.",
	},
	rules.Moved: {
		"Its code moved, and the problem may have moved with it.",
		"Review the scope that has the code now, which takes it over. If no scope has it, fix it there and record that fix. " +
			"If another finding has it already, close this one as a duplicate.",
	},
	rules.JudgedDefective: {
		"A person judged the commit that removed it, and found a defect in that fix.",
		"Fix it properly, and record that fix.",
	},
	rules.Suspended: {
		"Too many of settling's sampled verifications were wrong, so it may not verify fixes.",
		"Record the fix for someone else to verify, or have a person resume settling.",
	},
}

// A doubt is why settling left a finding open. The zero doubt is none.
type doubt struct {
	Tag                 tag
	Why, Detail, Advice string
	Commit              link // in which the finding disappeared
}

func (s *site) doubtOf(u *rules.Unsettled) doubt {
	if u == nil {
		return doubt{}
	}
	text := doubtWords[u.Doubt]
	commit := revision.AtCommit(u.Commit).Commit()
	return doubt{tag{"warn", words.Name(u.Doubt)}, text.why, u.Detail, text.advice, s.commitLink(commit)}
}

// lastDoubt is what settling last said since the finding was last seen or closed.
func lastDoubt(f *audit.Finding) (doubt *rules.Unsettled) {
	for t := range transitions(f) {
		doubt = t.doubt
	}
	return doubt
}

// tasksFor returns the steps that would close a finding, or nil if it is closed.
// It takes into account the ledger lines that no run has used yet.
func (s *site) tasksFor(f *audit.Finding, now status.Status) []task {
	tasks := s.usualTasks(f, now)
	if !now.Retirable() {
		return tasks
	}
	text := "No run has seen it since its check changed in " + f.CheckChangedIn().RunID +
		". If the check no longer has its rule, have a person close it. It is open again if a run sees it."
	return append(tasks, task{text, "rota close " + f.ID + " --reason rule_retired --note TEXT"})
}

func (s *site) usualTasks(f *audit.Finding, now status.Status) []task {
	review := func(text string) task { return task{text, namedCommand("run", f.Scope.ID, "--settle")} }
	verify := task{"Have someone other than the fixer verify the fix.", verifyCommand(f)}
	confirm := review("Then review the scope. It is fixed once a run no longer sees it, with the fix verified.")
	decide := task{"Or have a person close it, saying why in the note. It is then decided, and not fixed.", s.closeCommand(f)}

	fix, verification := now.Fix()
	if fix != nil && now.State == status.Present && fix.At.UTC().Before(f.Last().Review.ReviewedAt.UTC()) {
		fix, verification = nil, nil // A run saw it after that fix.
	}
	switch unsettled := lastDoubt(f); {
	case now.State == status.Untraced, now.State == status.FixedUnproven:
		return []task{{"Restore the records that the audit reports as missing.", "rota check"}}
	case !now.Open():
		return nil
	case f.Scope.Retired:
		return []task{{Text: "No run looks at a retired scope. Review the scope that has its file now, or put this one back."}}
	case now.Decision() != nil:
		return []task{review("A decision has closed it since the last run. Review the scope to update the counts.")}
	case now.State == status.NotChecked && f.Last().MovedFrom() != nil:
		return []task{review("Review the scope again, so that its check looks for it."), decide}
	case now.State == status.NotChecked:
		return []task{review("Repair its check if that is broken, and review the scope with the check unchanged."), decide}
	case verification != nil:
		return []task{review("Its fix is verified. Review the scope, and a run that does not see it will call it fixed.")}
	case fix != nil && now.DefectIn(fix.Ref) != nil:
		return []task{{"A person found a defect in its fix. Commit a new fix, and record it.", fixCommand(f)}, verify, confirm, decide}
	case fix != nil:
		return []task{verify, confirm}
	case unsettled != nil:
		first := map[rules.Doubt]string{
			rules.NotReproduced: settleCommand(f), rules.NotCommitted: settleCommand(f), rules.Intermittent: fixCommand(f),
			rules.Hidden: s.closeCommand(f), rules.Suppressed: s.closeCommand(f), rules.Moved: fixCommand(f),
			rules.JudgedDefective: fixCommand(f), rules.Suspended: fixCommand(f),
			rules.FlakyTest: fixCommand(f), rules.TestChanged: fixCommand(f),
		}
		return []task{{doubtWords[unsettled.Doubt].advice, first[unsettled.Doubt]}, review("Then review the scope.")}
	case now.State == status.Gone:
		return []task{
			{"Have rota look for the commit that removed it. It records a fix only if it can prove one.", settleCommand(f)},
			{"Or record the fix yourself, with its commit in place of HEAD, for someone else to verify.", fixCommand(f)},
			confirm, decide,
		}
	}
	return []task{{"Fix it, commit, and record the fix.", fixCommand(f)}, verify, confirm, decide}
}

// A task is something to do, and the command that does it, if there is one.
type task struct{ Text, Command string }

const approveCommand = "rota approve --expires DATE"

// namedCommand returns "" for an id with an invisible character, which is not safe to paste.
func namedCommand(verb, id string, flags ...string) string {
	if strings.ContainsFunc(id, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return ""
	}
	return escape.Command(verb, id, flags...)
}

// A finding's id is hex digits, so it needs no quotes.

func showCommand(f *audit.Finding) string   { return "rota show " + f.ID }
func fixCommand(f *audit.Finding) string    { return "rota fix " + f.ID + " --ref HEAD" }
func verifyCommand(f *audit.Finding) string { return "rota verify " + f.ID }
func settleCommand(f *audit.Finding) string { return "rota settle " + f.ID }

func (s *site) closeCommand(f *audit.Finding) string {
	command := "rota close " + f.ID + " --reason wont_fix --note TEXT"
	if s.h.Config().Waivers.NeedExpiry() {
		command += " --until DATE"
	}
	return command
}
