package main

import (
	"io"
	"path/filepath"
	"testing"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
)

// BenchmarkTenThousandRuns has 60 scopes and 1,000 picks, with evidence and a ledger.
func BenchmarkTenThousandRuns(b *testing.B) {
	dir := testenv.Dir(b, sample.Large(1, 60, 10, 10000).Files())
	rota := func(b *testing.B, args ...string) {
		b.Helper()
		if code := execute(append(args, "-C", dir, "--as-of", "log", "--strict"), io.Discard, io.Discard); code != exitDone {
			b.Fatal("exit", code)
		}
	}
	b.Run("check", func(b *testing.B) {
		for b.Loop() {
			rota(b, "check")
		}
	})
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			rota(b, "build", "--out", filepath.Join(b.TempDir(), "site"))
		}
	})
}
