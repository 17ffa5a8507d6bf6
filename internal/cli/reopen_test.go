package cli

import "testing"

func TestRepairMovesAWithdrawalBackWithItsDecision(t *testing.T) {
	t.Parallel()
	f := newFork(t)
	id, now := f.idOf("a"), f.now
	f.now = now.AddDate(1, 0, 0)
	f.closes("a")
	f.rota("reopen", id, "--role=person", "--note=A mistake.")
	f.now = now.AddDate(0, 0, 1)
	f.rota("repair")
	f.expectValid()
	f.expectOpen("a", "b")
	f.contains(f.rota("show", id), "withdrew DC-")
}

func TestAWithdrawalFromABranchOutlastsTheRunsThatMissedIt(t *testing.T) {
	t.Parallel()
	f := newFork(t)
	id := f.idOf("a")
	f.closes("a")
	f.does("run", "repo:a")
	f.git("checkout", "-qb", "second-thoughts")
	f.does("reopen", id, "--role=person", "--note=A mistake.")
	f.git("checkout", "-q", "-")
	f.does("run", "repo:a")
	f.git("merge", "--no-edit", "second-thoughts")
	f.contains(f.rota("check", "--strict"), "withdrawal-reopens", "run repo:a again")
	f.contains(f.rota("show"), "1 reopened since the last run")
	f.does("run", "repo:a")
	f.expectOpen("a", "b")
	f.expectHealthy()
}
