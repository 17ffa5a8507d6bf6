package main

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rota/rota/internal/sample"
)

const (
	portfolioProjects = 200
	runsOfAProject    = 500
)

func projectName(i int) string { return fmt.Sprintf("project-%03d", i) }

func remoteOf(dir string, i int) string {
	return "file://" + filepath.ToSlash(filepath.Join(dir, "remotes", projectName(i)))
}

func manyProjects(b *bench) {
	dir := absolute(filepath.Join(b.dir, "portfolio"))
	if _, err := os.Stat(filepath.Join(dir, "epoch")); err != nil {
		log.Printf("Generating %s.", dir)
		must(os.RemoveAll(dir))
		run(self(), "generate-portfolio", dir)
	}
	must(errors.Join(os.Setenv("SOURCE_DATE_EPOCH", epochOf(dir)), os.Setenv("ROTA_BY", "bench")))
	out, cache, clones := filepath.Join(dir, "out"), filepath.Join(dir, "cache"), filepath.Join(dir, "clones")
	without := func(folders ...string) func() {
		return func() {
			for _, folder := range folders {
				must(os.RemoveAll(folder))
			}
		}
	}
	inTurn := []string{self(), "build-in-turn", absolute(b.rota), dir}
	portfolio := []string{b.rota, "portfolio", filepath.Join(dir, "portfolio.yaml"), "--strict", "--out", out, "--cache", cache}
	b.table("200 projects of 500 runs", "÷ the first",
		job{"`git clone` and `rota build`, one after another", without(out, clones), inTurn},
		job{"The same, with the clones already there", without(out), inTurn},
		job{"`rota portfolio`, with an empty cache", without(out, cache), portfolio},
		job{"`rota portfolio`, with its cache", without(out), portfolio},
		job{"The same, with nothing to write", nil, portfolio},
	)
	top, err := os.Stat(filepath.Join(out, "index.html"))
	must(err)
	copies, err := filepath.Glob(filepath.Join(out, "*", "assets"))
	must(err)
	fmt.Printf("The site: %s. Its top page: %.0f kB. Projects with assets of their own: %d.\n",
		sizeOf(out), float64(top.Size())/1e3, len(copies))

	first := filepath.Join(clones, projectName(0))
	run(b.rota, "-C", filepath.Join(first, ".review"), "run", benchScope)
	commitAll(first)
	git(first, "push", "-q")
	start := time.Now()
	fmt.Printf("After one more run of %s: %s", projectName(0), run(portfolio...).stdout)
	fmt.Println("Projects with a file written since:", projectsWrittenSince(out, start))
	git(first, "push", "-qf", "origin", "HEAD^:main")
}

func projectsWrittenSince(site string, t time.Time) (names []string) {
	must(fs.WalkDir(os.DirFS(site), ".", func(file string, entry fs.DirEntry, err error) error {
		name, _, _ := strings.Cut(file, "/")
		if err != nil || entry.IsDir() || !strings.HasPrefix(name, "project-") {
			return err
		}
		info, err := entry.Info()
		if err == nil && info.ModTime().After(t) {
			names = append(names, name)
		}
		return err
	}))
	return slices.Compact(names)
}

// buildInTurn builds each project's own site. It clones those that it has not cloned before.
func buildInTurn(rota, dir string) {
	for i := range portfolioProjects {
		clone := filepath.Join(dir, "clones", projectName(i))
		if _, err := os.Stat(clone); err != nil {
			run("git", "clone", "-q", "--filter=blob:none", remoteOf(dir, i), clone)
		}
		run(rota, "build", "-C", filepath.Join(clone, ".review"), "--strict", "--out", filepath.Join(dir, "out", projectName(i)))
	}
}

// generatePortfolio writes a bare remote for each project, and the file that lists them.
func generatePortfolio(dir string) {
	list, latest := "title: Benchmark\nprojects:\n", time.Time{}
	for i := range portfolioProjects {
		w := sample.Large(uint64(i+1), 10, 4, runsOfAProject).Workspace
		work, remote := filepath.Join(dir, "work"), filepath.Join(dir, "remotes", projectName(i))
		must(errors.Join(writeWorkspace(work, w), writeTodos(work)))
		git(work, "init", "-q", "-b", "main")
		commitAll(work)
		run("git", "clone", "-q", "--bare", "--no-local", "--config", "uploadpack.allowFilter=true", work, remote)
		must(os.RemoveAll(work))
		list += fmt.Sprintf("  - {name: %s, git: %q, group: team-%d}\n", projectName(i), remoteOf(dir, i), i%12)
		if w.Now.After(latest) {
			latest = w.Now
		}
	}
	must(write(filepath.Join(dir, "portfolio.yaml"), []byte(list)))
	must(write(filepath.Join(dir, "epoch"), []byte(strconv.FormatInt(latest.Unix()+60, 10))))
}
