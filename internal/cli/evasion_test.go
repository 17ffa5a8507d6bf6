package cli

import (
	"slices"
	"testing"

	"github.com/rota/rota/rules"
)

func TestAChangeCannotShedItsReviews(t *testing.T) {
	p := branch(t, "web/page.py", "x = 2\n")
	p.open()
	p.rota(verdict(ann, rules.AskForCorrection)...)
	p.rota(verdict(ann, rules.AskForCorrection)...)
	p.commit()
	p.write("web/page.py", "x = 3\n")
	p.commit()
	p.git("checkout", "-q", "--detach")
	p.stands(rules.CircuitBreaker, "decision")
	p.git("checkout", "-q", "-b", "renamed")
	p.stands(rules.CircuitBreaker, "decision")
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
	p.stands(rules.NeedsReview, "approval")
	p.open()
	p.commit()
	p.stands(rules.NeedsReview, "approval")
}

func TestAReviewersGraveFindingHoldsUnderAnyVerdict(t *testing.T) {
	p := branch(t, "web/page.py", "x = 2\n")
	p.open()
	p.rota(verdict(ann, rules.Unavailable, "--finding", "P0:web/page.py:1:It leaks.")...)
	p.rota(verdict(bot, rules.Approve)...)
	p.stands(rules.NeedsCorrection, "P0 or P1")
	p.rota(verdict(ann, rules.Approve)...)
	p.stands(rules.Complete, "")
}

func TestWhatIsOnlyStagedVoidsAnApproval(t *testing.T) {
	p := branch(t, "api/new.py", "x = 2\n")
	if claims := decoded[rules.ChangeSubmission](p.project, "change", "open", "--claim", "One.", "Two.").Claims; !slices.Equal(claims, []string{"One.", "Two."}) {
		t.Errorf("the claims are %q", claims)
	}
	p.rota(verdict(ann, rules.Approve, "--lens", "security", "design")...)
	p.stands(rules.Complete, "")
	p.write("api/unseen.py", "x = 3\n")
	p.git("add", "api")
	p.remove("api/unseen.py")
	p.stands(rules.ChangedSinceReview, "as it is now")
}
