package main

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type bench struct {
	rota, hugo, dir string
	repository      string
	rounds          int
}

// A job is a process to time, and a step to run before the timing starts.
type job struct {
	title  string
	before func()
	argv   []string
}

type measurement struct {
	wall, cpu, mebibytes float64
	stdout               string
}

func run(argv ...string) measurement {
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(context.Background(), argv[0], argv[1:]...) //nolint:gosec // The programs are the user's choice.
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Fatalf("%s: %v\n%s%s", strings.Join(argv, " "), err, &stdout, &stderr)
	}
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return measurement{time.Since(start).Seconds(), cpu.Seconds(), peakMebibytes(cmd.ProcessState), stdout.String()}
}

// table runs the jobs in turn, round after round, and prints their medians. Each
// ratio is to the first job of the same round, because a machine's speed varies over time.
func (b *bench) table(title, ratioTitle string, jobs ...job) {
	type series struct{ wall, ratio, cpu, memory []float64 }
	all := make([]series, len(jobs))
	for round := range b.rounds {
		for i, j := range jobs {
			if j.before != nil {
				j.before()
			}
			flush()
			m := run(j.argv...)
			s := &all[i]
			s.wall, s.cpu, s.memory = append(s.wall, m.wall), append(s.cpu, m.cpu), append(s.memory, m.mebibytes)
			s.ratio = append(s.ratio, m.wall/all[0].wall[round])
		}
	}
	fmt.Printf("| %s | Wall | %s (range) | CPU | Peak memory |\n|---|---|---|---|---|\n", title, ratioTitle)
	for i, s := range all {
		fmt.Printf("| %s | %.3g s | %.2f (%.2f–%.2f) | %.3g s | %.0f MiB |\n",
			jobs[i].title, median(s.wall), median(s.ratio), slices.Min(s.ratio), slices.Max(s.ratio), median(s.cpu), median(s.memory))
	}
	fmt.Println()
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// readAndCopy does the least that any build must do: it reads the inputs, and writes the outputs.
func readAndCopy(workspace, built, out string) error {
	return cmp.Or(readAll(workspace), os.CopyFS(out, os.DirFS(built)))
}

// readAll reads every file below dir, which also brings them into the page cache.
func readAll(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			_, err = os.ReadFile(path) //nolint:gosec // The folder is our own.
		}
		return err
	})
}

type size struct {
	files              int
	bytes, largestPage float64
}

func (s size) String() string { return fmt.Sprintf("%d, %.0f MB", s.files, s.bytes/1e6) }

func sizeOf(dir string) (s size) {
	must(filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return err
		}
		s.files++
		s.bytes += float64(info.Size())
		if strings.HasSuffix(path, ".html") {
			s.largestPage = max(s.largestPage, float64(info.Size()))
		}
		return nil
	}))
	return s
}

func self() string {
	path, err := os.Executable()
	must(err)
	return path
}

func absolute(path string) string {
	path, err := filepath.Abs(path)
	must(err)
	return path
}
