package generator_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
)

func TestUnscopedFilesAreListedButNotInPublic(t *testing.T) {
	files := []string{"<b>/hidden.py", "<b>/x.py"}
	for i := range 60 {
		files = append(files, fmt.Sprintf("d%d/f", i))
	}
	s := build(t, sample.Story()).rebuild(generator.Options{Unscoped: files})
	s.requireValid()
	s.has(permalink.Home, "#attention", "62 files are in no scope")
	s.count(permalink.Home, `#attention a[href="unscoped.html"]`, 1)
	s.count(permalink.Scopes, `#unscoped a[href="unscoped.html"]`, 1)
	if page := permalink.Run("RR-1"); s.files[page] != build(t, sample.Story()).files[page] {
		t.Error("a run's page changes when there are files in no scope")
	}
	s.has(permalink.Unscoped, "#folders", "<b>/hidden.py", "Not listed: 11 files in 11 more folders.")

	s.rebuild(generator.Options{Unscoped: files, Public: true}).requireValid()
	s.has(permalink.Home, "#attention", "62 files are in no scope")
	for name, text := range s.files {
		if strings.Contains(text, "hidden.py") {
			t.Errorf("the public %s has a path", name)
		}
	}
	if !strings.Contains(s.files[permalink.Status], `"unscoped_files": 62`) {
		t.Error(s.files[permalink.Status])
	}
}
