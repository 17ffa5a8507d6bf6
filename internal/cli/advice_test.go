package cli

import (
	"strings"
	"testing"
)

func TestShowAdvisesOnlyWhatCanBeDone(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{".review/catalog.yaml": catalogOf("todos", "src"), "src/a.py": "x = 1\n"})
	advises := func(want string, args ...string) {
		t.Helper()
		if _, _, got := p.try(args...); !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%v says %q, want %q", args, got, want)
		}
	}
	advises("", "show", p.review().RunID)
	advises("", "show")
	p.write("src/a.py", "x = 1\n# TODO: more\n")
	p.commit()
	advises("Next: rota show FINDING", "show", p.review().RunID)
	advises("Next: rota show FINDING", "show")
	p.write("src/a.py", "x = 1\n")
	p.commit()
	p.review("--settle")
	advises("Next: rota show --class fixed lists 1 fixed finding.", "show")
	advises("Next: rota show FINDING", "show", "--class", "fixed")
	advises("", "show", "--severity", "P0")
}

func TestVersionIsAlsoAFlag(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{})
	if got, want := p.rota("--version"), p.rota("version"); got != want || !strings.HasPrefix(got, "rota ") {
		t.Errorf("got %q, want %q", got, want)
	}
}
