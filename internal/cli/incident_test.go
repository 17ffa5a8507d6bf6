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
	minor := p.made(opening("S2")...)
	p.vouched(rules.Reviewed)
	p.sound()

	id := p.made(opening("s1")...)
	p.holds(p.rota("check"), "no-open-s1")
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
	p.refused(1, "no standard", closing(ann, id, "--guard=made-up")...)
	p.made(closing(ann, minor)...)
	p.made(closing(ann, id, "--no-guard=It needs a network.")...)
	p.refused(2, "closed already", closing(ann, id, "--no-guard=Again.")...)
	if _, status := p.site("--strict"); status.Quarantined || status.Signoff != rules.NotSignedOff {
		t.Errorf("the sign-off is overturned for good: %+v", status)
	}
	p.sign(ann, "")
	p.vouched(rules.Reviewed)

	// The gap lasts until a mutant that is caught guards against it.
	const patch = "--- a/api/list.py\n+++ b/api/list.py\n@@ -1,2 +1,2 @@\n-a = 1\n+a = 1 # TODO: leak\n b = 2\n"
	p.write(".review/mutants/leak.patch", patch)
	p.write(".review/features.yaml", "format: 1\nfeatures:\n  - {id: list, sources: [api], access: GET, checks: [todos], mutants: [{id: leak, patch: mutants/leak.patch}]}\n")
	gaps := func() int { return decoded[struct{ Gaps int }](p.project, "prove", "--save").Gaps }
	p.refused(1, "guard_required", closing(ann, id, "--guard=leak")...)
	before := gaps()
	p.made(closing(ann, id, "--guard=leak")...)
	if after := gaps(); before != 1 || after != 0 {
		t.Errorf("the gaps went from %d to %d", before, after)
	}
	p.sound()
}
