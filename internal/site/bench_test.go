package site_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rota/rota/internal/testenv"
)

// BenchmarkBuildWithSnippets builds the site of 5,000 findings into an empty folder, in turn without snippets and with them.
func BenchmarkBuildWithSnippets(b *testing.B) {
	p := largeProject(b)
	defer debug.SetGCPercent(debug.SetGCPercent(300)) // as in the command
	dir := p.save()
	config := string(testenv.Read(b, dir, "rota.yaml"))
	build := func(snippets bool) time.Duration {
		testenv.Write(b, filepath.Join(dir, "rota.yaml"), strings.Replace(config, `"snippets": true`, fmt.Sprint(`"snippets": `, snippets), 1))
		if err := os.RemoveAll(p.options.Out); err != nil {
			b.Fatal(err)
		}
		start := time.Now()
		p.buildSaved(dir, p.Now)
		return time.Since(start)
	}
	var without, with, ratios []float64
	for b.Loop() {
		plain, full := build(false).Seconds(), build(true).Seconds()
		without, with, ratios = append(without, plain), append(with, full), append(ratios, full/plain)
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(without), "s-without")
	b.ReportMetric(median(with), "s-with")
	b.ReportMetric(median(ratios), "ratio")

	var code, fixes int
	for _, page := range testenv.Files(b, filepath.Join(p.options.Out, "findings")) {
		code, fixes = code+min(strings.Count(page, "<mark>"), 1), fixes+min(strings.Count(page, "<del "), 1)
	}
	if code < 4900 || fixes < 450 {
		b.Fatalf("only %d pages have code, and %d a fix", code, fixes)
	}
}

// largeProject has 2,000 files of 250 lines in 100 folders, half of them with five findings. 2,000 commits follow, with a run
// after each 100. They fix about 500 findings, and rename and delete a few files. One file has a secret.
func largeProject(b *testing.B) *project {
	b.Helper()
	p, random := newProject(b, ""), rand.New(rand.NewPCG(1, 1))
	newLine := func() string {
		return fmt.Sprintf("\tvalue%d, err := store.Load%d(ctx, %q)", random.IntN(99), random.IntN(999), fmt.Sprint("item-", random.Int32()))
	}
	paths, files := make([]string, 2000), make([][]string, 2000)
	for i := range files {
		paths[i] = fmt.Sprintf("src/part%d/package%d/file%d.go", i%10, i/10%10, i)
		for n := range 250 {
			line := [...]string{newLine(), newLine(), newLine(), "}", ""}[n%5]
			if i < 1000 && n%50 == 20 {
				line += fmt.Sprintf(" // bad(f%d_%d)", i, n)
			}
			files[i] = append(files[i], line)
		}
	}
	files[1999][0] = "key(k)"

	var stream strings.Builder // for git fast-import
	commit := func(n int) {
		fmt.Fprintf(&stream, "commit refs/heads/work\ncommitter test <test@example.org> %d +0000\ndata 0\n", 1e9+n)
	}
	write := func(i int) {
		text := strings.Join(files[i], "\n") + "\n"
		fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", paths[i], len(text), text)
	}
	commit(0)
	for i := range files {
		write(i)
	}
	fixed := make([][]string, 2001) // by commit
	for n := 1; n < len(fixed); n++ {
		commit(n)
		for range 3 {
			if i := random.IntN(len(files)); files[i] != nil {
				files[i] = slices.Insert(files[i], 1+random.IntN(len(files[i])), newLine())
				write(i)
			}
		}
		i := random.IntN(1000)
		at := slices.IndexFunc(files[i], reported.MatchString)
		switch {
		case at < 0:
		case n%200 == 50:
			for _, found := range reported.FindAllStringSubmatch(strings.Join(files[i], "\n"), -1) {
				fixed[n] = append(fixed[n], found[2])
			}
			files[i] = nil
			fmt.Fprintf(&stream, "D %s\n", paths[i])
		case n%200 == 51:
			fmt.Fprintf(&stream, "R %s %[1]s.new\n", paths[i])
			paths[i] += ".new"
		case n%9 < 2:
			fixed[n], files[i][at] = reported.FindStringSubmatch(files[i][at])[2:], newLine()
			write(i)
		}
	}
	importing := p.command("fast-import", "--quiet")
	importing.Stdin = strings.NewReader(stream.String())
	if out, err := importing.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	p.git("repack", "-adfq") // as a server would

	for n, commit := range strings.Fields(p.git("rev-list", "--reverse", "work")) {
		p.fix(commit, fixed[n]...)
		if n%100 == 0 {
			p.git("checkout", "-qf", commit)
			p.reviewAs("src", "commit "+commit)
		}
	}
	return p
}
