package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rota/rota/internal/sample"
)

// A shape is a kind of workspace to time.
type shape struct {
	name, title string
	generate    func() *sample.Workspace
}

const (
	usualShape = "usual"
	yearsShape = "years"
	benchScope = "repo:pkg/part0"
)

var shapes = []shape{
	{usualShape, "60 scopes, 10,000 runs", func() *sample.Workspace { return sample.Large(1, 60, 10, 10_000).Workspace }},
	{"long", "60 scopes, 100,000 runs", func() *sample.Workspace { return sample.Large(1, 60, 10, 100_000).Workspace }},
	{"wide", "2,000 scopes, 10,000 runs", func() *sample.Workspace { return sample.Large(1, 2000, 200, 10_000).Workspace }},
	{"deep", "one run of 50,000 findings", func() *sample.Workspace {
		r := sample.Large(1, 1, 1, 0)
		r.Typical = 50_000
		r.Window()
		return r.Workspace
	}},
	{yearsShape, "two years of daily runs", func() *sample.Workspace { return sample.Daily(1, 10, 500, 1, 730) }},
}

// workspace returns the folder that holds a workspace of a shape, making it the first time.
func (b *bench) workspace(name string) string {
	dir := filepath.Join(b.dir, name)
	if _, err := os.Stat(filepath.Join(dir, "epoch")); err != nil {
		log.Printf("Generating %s.", dir)
		must(os.RemoveAll(dir))
		run(self(), "generate", name, dir)
	}
	return dir
}

// epochOf returns the time for commands on the workspace in dir: just after its last run.
func epochOf(dir string) string {
	epoch, err := os.ReadFile(filepath.Join(dir, "epoch"))
	must(err)
	return string(epoch)
}

func generate(name, dir string) error {
	w := shapes[slices.IndexFunc(shapes, func(s shape) bool { return s.name == name })].generate()
	err := writeWorkspace(dir, w)
	if name == usualShape { // rota run needs a repository.
		err = errors.Join(err, writeTodos(dir), write(filepath.Join(dir, ".gitignore"), []byte("/hugo\n/epoch\n")))
		err = errors.Join(err, writeHugoSite(filepath.Join(dir, "hugo"), w))
		git(dir, "init", "-q")
		commitAll(dir)
	}
	return errors.Join(err, write(filepath.Join(dir, "epoch"), []byte(strconv.FormatInt(w.Now.Unix()+60, 10))))
}

func writeWorkspace(dir string, w *sample.Workspace) (err error) {
	for path, content := range w.Files() {
		err = errors.Join(err, write(filepath.Join(dir, ".review", path), content))
	}
	return err
}

// writeTodos gives [benchScope] a typical number of findings.
func writeTodos(dir string) error {
	var todos []byte
	for i := range 12 {
		todos = fmt.Appendf(todos, "// TODO: number %d\n", i)
	}
	return write(filepath.Join(dir, strings.TrimPrefix(benchScope, "repo:"), "a.go"), todos)
}

func git(dir string, args ...string) {
	options := []string{"git", "-C", dir, "-c", "user.name=bench", "-c", "user.email=bench@example.org", "-c", "gc.auto=0"}
	run(append(options, args...)...)
}

func commitAll(dir string) {
	git(dir, "add", "-A")
	git(dir, "commit", "-qm", "The records")
}

func write(path string, content []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666))
}
