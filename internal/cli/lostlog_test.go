package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rota/rota/internal/pending"
)

func TestRunsWithNoLogBlockUntilItIsRestored(t *testing.T) {
	t.Parallel()
	p := fourScopes(t)
	p.rota("run", "repo:a")
	p.commit()
	p.git("rm", "-q", ".review/log.json")
	p.refused(exitViolation, "run rota repair", "build")
	p.refused(exitViolation, "log-present", "run", "repo:b")
	p.git("-C", ".review", "checkout", "HEAD", "--", "log.*")
	p.expectValid()

	p.remove(".review/log.json")
	p.commit()
	deletion := p.git("-C", ".review", "log", "-1", "--format=%H", "--", "log.*")
	p.git("-C", ".review", "checkout", deletion+"~", "--", "log.*")
	p.expectValid()
}

// Earlier releases wrote no log until the first run was complete.
func TestAPlanExcusesOnlyTheRunThatItLists(t *testing.T) {
	t.Parallel()
	p := fourScopes(t)
	p.rota("run", "repo:a", "repo:b")
	files := p.records()
	line := func(path string) string { return pending.PlanLine(path, []byte(files[path])) }
	p.remove(".review/log.json")
	p.write(".review/"+pending.Last, files["log.json"])
	p.write(".review/"+pending.Plan, line("evidence/RR-1.json")+line("runs/RR-1.json"))
	p.refused(exitViolation, "has 1 run;", "run", "repo:c")

	p.remove(".review/runs/RR-2.json")
	p.remove(".review/evidence/RR-2.json")
	p.write(".review/runs/RR-1.json", files["runs/RR-1.json"]+"\n")
	p.refused(exitViolation, "has 1 run;", "build")

	p.write(".review/runs/RR-1.json", files["runs/RR-1.json"])
	p.auditPasses("with the plan")
	p.rota("run", "repo:c")
	p.expectValid()
}

func TestSlowAFirstRunKilledAtAnyStepDoesNotBlock(t *testing.T) {
	t.Parallel()
	p := fourScopes(t)
	p.eachFault("kill", []string{"run", "repo:a"}, func(fault string) {
		left := p.records()
		p.auditPasses(fault)
		p.rota("run", "repo:b")
		p.auditPasses(fault, "--strict")

		p.restore(left)
		if err := os.RemoveAll(filepath.Join(p.dir, ".review", pending.Dir)); err != nil {
			t.Fatal(err)
		}
		p.auditPasses(fault + ", in a clone without the plan")
	})
}
