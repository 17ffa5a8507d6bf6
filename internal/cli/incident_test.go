package cli

import (
	"testing"

	"github.com/rota/rota/rules"
)

func TestAnOpenS1QuarantinesItsScope(t *testing.T) {
	t.Parallel()
	p := newTeam(t)
	p.rota("run", "--all")
	p.sign(ann, "")
	opening := func(level string) []string {
		return as(bot, "incident", "open", "repo:api", "--level", level, "--note=It leaked.")
	}
	closing := func(by, id string, flags ...string) []string {
		return as(by, append([]string{"incident", "close", id, "--cause=Nothing tested it."}, flags...)...)
	}
	p.refused(2, "no scope", "incident", "open", "api", "--level=S1", "--note=It.")
	p.refused(2, "unknown command", "incident", "opne")
	minor := p.create(opening("S2")...)
	p.expectSignoff(rules.Reviewed)
	p.expectValid()

	id := p.create(opening("s1")...)
	p.contains(p.rota("check"), "no-open-s1")
	p.refused(1, "strict audit failed", "check", "--strict")
	for _, flag := range []string{"--strict", "--public"} {
		if _, status := p.site(flag); !status.Quarantined || status.Signoff != rules.NotSignedOff {
			t.Errorf("%s: %+v", flag, status)
		}
	}
	p.rota("run", "repo:api")

	p.refused(1, "person_required", closing(bot, id, "--no-guard=None.")...)
	p.refused(2, "--cause", as(ann, "incident", "close", id)...)
	p.refused(1, "guard_required", closing(ann, id)...)
	p.refused(1, "is not a standard", closing(ann, id, "--guard=made-up")...)
	p.create(closing(ann, minor)...)
	p.create(closing(ann, id, "--no-guard=It needs a network.")...)
	p.refused(2, "closed already", closing(ann, id, "--no-guard=Again.")...)
	if _, status := p.site("--strict"); status.Quarantined || status.Signoff != rules.NotSignedOff {
		t.Errorf("want no quarantine, and the old sign-off still not counted: %+v", status)
	}
	p.sign(ann, "")
	p.expectSignoff(rules.Reviewed)

	// The incident counts as a gap until it is closed again with a caught mutant as its guard.
	const patch = "--- a/api/list.py\n+++ b/api/list.py\n@@ -1,2 +1,2 @@\n-a = 1\n+a = 1 # TODO: leak\n b = 2\n"
	p.write(".review/mutants/leak.patch", patch)
	p.write(".review/features.yaml", "format: 1\nfeatures:\n  - {id: list, sources: [api], access: GET, checks: [todos], mutants: [{id: leak, patch: mutants/leak.patch}]}\n")
	gaps := func() int { return decoded[struct{ Gaps int }](p.project, "prove", "--save").Gaps }
	p.refused(1, "guard_required", closing(ann, id, "--guard=leak")...)
	before := gaps()
	p.create(closing(ann, id, "--guard=leak")...)
	if after := gaps(); before != 1 || after != 0 {
		t.Errorf("the gaps went from %d to %d", before, after)
	}
	p.expectValid()
}
