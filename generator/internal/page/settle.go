package page

import (
	"slices"

	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// doubtWords say what each doubt of settling means, and what would lift it.
var doubtWords = map[rules.Doubt]struct{ why, remedy string }{
	rules.NotReproduced: {
		"Settling could not run its check in full on past commits, so it cannot tell why the finding went.",
		"Settle again where the check runs and git has the whole history.",
	},
	rules.NotCommitted: {
		"It was gone only from the working tree, and the last commit still had it.",
		"Commit the change, then settle again.",
	},
	rules.Intermittent: {
		"Its check reported it again at the commit where it had been gone, so it comes and goes.",
		"Make the check or the test steady, mend the cause, and record that fix.",
	},
	rules.Hidden: {
		"Its check stopped looking for it, which does not show that the code was mended.",
		"Restore the rule or the test and review the scope again, or have a person close the finding.",
	},
	rules.Suppressed: {
		"A comment in the code silences its check, which mends nothing.",
		"Have a person accept that by closing the finding, or take the comment out.",
	},
	rules.Moved: {
		"Its code moved, and may have taken the fault along.",
		"Mend it where it is now and record that fix, or have a person close this one as a duplicate.",
	},
	rules.JudgedDefective: {
		"A person judged the commit that removed it, and found that fix wanting.",
		"Mend it properly, and record that fix.",
	},
	rules.Suspended: {
		"Too many of settling's sampled verifications were wrong, so it may not verify.",
		"Record the fix for someone else to verify, or have a person resume settling.",
	},
}

// A doubt is why settling left a finding open. The zero doubt is none.
type doubt struct {
	Tag                 tag
	Why, Detail, Remedy string
	Commit              link // in which the finding went
}

func (s *site) doubtOf(u *rules.Unsettled) doubt {
	if u == nil {
		return doubt{}
	}
	said := doubtWords[u.Doubt]
	commit := revision.AtCommit(u.Commit).Commit()
	return doubt{tag{"warn", valueTag(u.Doubt).Text}, said.why, u.Detail, said.remedy, s.commitLink(commit)}
}

// lastDoubt is what settling last said since the finding was last seen or closed.
func lastDoubt(f *audit.Finding) *rules.Unsettled {
	for _, step := range slices.Backward(f.Steps) {
		if !step.Class.Open() || step.Class.Present() {
			break
		} else if step.Unsettled != nil {
			return step.Unsettled
		}
	}
	return nil
}

// tasksFor says what would settle a finding, and nothing if it is settled. It
// heeds the ledger lines that no run has used yet.
func (s *site) tasksFor(f *audit.Finding) []task {
	last, now := f.Last(), status.Of(s.h, f)
	review := func(text string) task { return task{text, scopeCommand("run", f.Scope)} }
	verify := task{"Have someone other than the fixer verify the fix.", verifyCommand(f)}
	confirm := review("Then review the scope. A run that no longer sees it, and has a verified fix, calls it fixed.")
	decide := task{"Or have a person close it, saying why in the note. It is then decided, and not fixed.", s.closeCommand(f)}

	fix, verification := now.Fix()
	if fix != nil && now.State == status.Present && fix.At.UTC().Before(last.Review.ReviewedAt.UTC()) {
		fix, verification = nil, nil // A run saw it after that fix.
	}
	switch unsettled := lastDoubt(f); {
	case now.State == status.Untraced, now.State == status.FixedUnproven:
		return []task{{"Restore the records that the audit finds missing.", "rota check"}}
	case !now.Open():
		return nil
	case f.Scope.Retired:
		return []task{{Text: "Put its scope back in the catalog, and review it. No run looks at a retired scope."}}
	case now.Decision() != nil:
		return []task{review("A decision has closed it since. Review the scope, and the counts will follow.")}
	case now.State == status.NotChecked:
		return []task{review("Repair its check if that is broken, and review the scope with the check unchanged."), decide}
	case verification != nil:
		return []task{review("Its fix is verified. Review the scope, and a run that does not see it will call it fixed.")}
	case fix != nil && now.DefectIn(fix.Ref) != nil:
		return []task{{"A person found its fix wanting. Mend it, commit, and record the new fix.", fixCommand(f)}, verify, confirm, decide}
	case fix != nil:
		return []task{verify, confirm}
	case unsettled != nil:
		first := map[rules.Doubt]string{
			rules.NotReproduced: settleCommand(f), rules.NotCommitted: settleCommand(f), rules.Intermittent: fixCommand(f),
			rules.Hidden: s.closeCommand(f), rules.Suppressed: s.closeCommand(f), rules.Moved: fixCommand(f),
			rules.JudgedDefective: fixCommand(f), rules.Suspended: fixCommand(f),
		}
		return []task{{doubtWords[unsettled.Doubt].remedy, first[unsettled.Doubt]}, review("Then review the scope.")}
	case now.State == status.Gone:
		return []task{
			{"Have rota look for the commit that removed it. It records a fix only if it can prove one.", settleCommand(f)},
			{"Or record the fix yourself, with its commit in place of HEAD, for someone else to verify.", fixCommand(f)},
			confirm, decide,
		}
	}
	return []task{{"Mend it, commit, and record the fix.", fixCommand(f)}, verify, confirm, decide}
}
