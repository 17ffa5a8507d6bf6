package cli

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rota/rota/internal/testenv"
)

// BenchmarkRunBesideGoVet times whole processes in turn: go vet on a scope that was
// just edited, and rota run of that scope after another edit.
func BenchmarkRunBesideGoVet(b *testing.B) {
	files := map[string]string{".review/catalog.yaml": catalogOf("govet", "rules")}
	for _, dir := range []string{"rules", "internal"} {
		for path, content := range testenv.Files(b, testenv.Root(b, dir)) {
			if !strings.HasSuffix(path, "_test.go") && !strings.Contains(path, "testdata/") {
				files[dir+"/"+path] = content
			}
		}
	}
	for _, path := range []string{"go.mod", "go.sum"} {
		files[path] = string(testenv.Read(b, testenv.Root(b, path)))
	}
	p := newProject(b, files)
	p.rota("run", "--all")
	after := func(program string, args ...string) time.Duration {
		p.write("rules/edited.go", fmt.Sprintf("package rules\n\n// Edited is new each time.\nconst Edited = %d\n", time.Now().UnixNano()))
		p.commit()
		start := time.Now()
		if out, err := p.command(program, args...).CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, out)
		}
		return time.Since(start)
	}
	var alone, within time.Duration
	for b.Loop() {
		alone += after("go", "vet", "./rules/...")
		within += after("rota", "run", "--all")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(alone.Seconds()/float64(b.N), "s/vet")
	b.ReportMetric(100*(within.Seconds()/alone.Seconds()-1), "%added")
}
