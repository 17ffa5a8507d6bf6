package cli

import (
	"slices"
	"testing"

	"github.com/rota/rota/rules"
)

func TestAChangeCannotGetRidOfItsReviews(t *testing.T) {
	p := branch(t, "web/page.py", "x = 2\n")
	p.open()
	p.rota(verdict(ann, rules.AskForCorrection)...)
	p.rota(verdict(ann, rules.AskForCorrection)...)
	p.commit()
	p.write("web/page.py", "x = 3\n")
	p.commit()
	p.git("checkout", "-q", "--detach")
	p.expectState(rules.CircuitBreaker, "decision")
	p.git("checkout", "-q", "-b", "renamed")
	p.expectState(rules.CircuitBreaker, "decision")
	p.git("rm", "-rq", ".review/change-reviews")
	p.commit()
	p.refused(exitViolation, "append-only", "change", "status")
}

func TestCommittingToTheBaseCompletesNothing(t *testing.T) {
	t.Parallel()
	p := newTeam(t)
	p.write("web/page.py", "x = 2\n")
	p.open("--raise", "novelty=medium", "boundary=low")
	p.git("add", ".review")
	p.commitOnly(".review")
	p.write("web/page.py", "x = 3\n")
	p.expectState(rules.NeedsReview, "approval")
	p.open()
	p.commit()
	p.expectState(rules.NeedsReview, "approval")
}

func TestAReviewersSeriousFindingCountsWithAnyVerdict(t *testing.T) {
	p := branch(t, "web/page.py", "x = 2\n")
	p.open()
	p.rota(verdict(ann, rules.Unavailable, "--finding", "P0:web/page.py:1:It leaks.")...)
	p.rota(verdict(bot, rules.Approve)...)
	p.expectState(rules.NeedsCorrection, "P0 or P1")
	p.rota(verdict(ann, rules.Approve)...)
	p.expectState(rules.Complete, "")
}

func TestAnEditThatIsOnlyStagedInvalidatesAnApproval(t *testing.T) {
	p := branch(t, "api/new.py", "x = 2\n")
	if claims := decoded[rules.ChangeSubmission](p.project, "change", "open", "--claim", "One.", "Two.").Claims; !slices.Equal(claims, []string{"One.", "Two."}) {
		t.Errorf("the claims are %q", claims)
	}
	p.rota(verdict(ann, rules.Approve, "--lens", "security", "design")...)
	p.expectState(rules.Complete, "")
	p.write("api/unseen.py", "x = 3\n")
	p.git("add", "api")
	p.remove("api/unseen.py")
	p.expectState(rules.ChangedSinceReview, "the current version")
}
