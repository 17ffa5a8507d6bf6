package cli

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/testenv"
)

// A fork is a project whose first runs, RR-1 of repo:a and RR-2 of repo:b, are on the branches main and work.
// Each scope has a finding that is titled by its name. The check eyes of repo:c has no command.
type fork struct{ *project }

func newFork(t *testing.T) fork {
	t.Helper()
	_, manual, _ := strings.Cut(catalogOf("todos, eyes", "c"), "scopes:\n")
	f := fork{newProject(t, map[string]string{
		".review/catalog.yaml": catalogOf("todos", "a", "b") + manual, ".review/schedule.yaml": weeklySchedule,
		".review/rota.yaml": "format: 2\nchecks:\n  eyes: {format: json}\n",
		"a/a.py":            "# TODO: a\n", "b/b.py": "# TODO: b\n", "c/c.py": "c = 1\n",
	})}
	f.env = append(f.env, "GIT_EDITOR=true")
	f.does("run", "repo:a", "repo:b")
	f.git("branch", "work")
	return f
}

// does runs rota a minute later, and commits what it wrote.
func (f fork) does(args ...string) {
	f.Helper()
	f.now = f.now.Add(time.Minute)
	f.rota(args...)
	f.commit()
}

// finds commits a finding with this title in a folder, and runs the folder's scope.
func (f fork) finds(folder, title string) {
	f.Helper()
	f.write(folder+"/"+title+".py", "# TODO: "+title+"\n")
	f.commit()
	f.does("run", "repo:"+folder)
}

// fixes commits the fix of such a finding, and settles it.
func (f fork) fixes(folder, title string) {
	f.Helper()
	f.write(folder+"/"+title+".py", "fixed = True\n")
	f.commit()
	f.does("run", "repo:"+folder, "--settle")
}

// supplies runs repo:c with a report of these findings.
func (f fork) supplies(titles ...string) {
	f.Helper()
	for i, title := range titles {
		titles[i] = fmt.Sprintf(`{"title": %q, "rule": %[1]q}`, title)
	}
	report := filepath.Join(f.temp, "eyes.json")
	testenv.Write(f, report, `{"findings": [`+strings.Join(titles, ", ")+`]}`)
	f.does("run", "repo:c", "--from=eyes="+report)
}

func (f fork) idOf(title string) string {
	open := f.openFindings()
	return open[slices.IndexFunc(open, func(found show.Finding) bool { return titleOf(found) == title })].ID
}

func (f fork) closes(title string) {
	f.Helper()
	f.does("close", f.idOf(title), "--reason=false_positive", "--note=It is fine.", "--role=person")
}

func titleOf(f show.Finding) string {
	title, _, _ := strings.Cut(f.Title, " (") // its age
	return strings.TrimPrefix(title, "TODO: ")
}

func (f fork) on(branch string) fork {
	f.git("checkout", "-q", branch)
	return f
}

// conflicts runs a git command that must stop.
func (f fork) conflicts(args ...string) {
	f.Helper()
	if out, err := f.command("git", args...).CombinedOutput(); err == nil {
		f.Fatalf("git %v did not conflict:\n%s", args, out)
	}
}

// takes resolves every conflict with --ours or --theirs.
func (f fork) takes(side string) {
	f.git(append([]string{"checkout", side, "--"}, strings.Fields(f.git("diff", "--name-only", "--diff-filter=U"))...)...)
	f.git("add", "-A")
}

// repairs checks all that holds of every repair, and returns its steps as "ACTION RECORD NEW_ID", without those of files.
func (f fork) repairs(flags ...string) (view show.Repair, steps []string) {
	f.Helper()
	f.now = f.now.Add(time.Minute)
	before, args := f.records(), append([]string{"repair"}, flags...)
	planned := decoded[show.Repair](f.project, append(args, "--dry-run")...)
	if !maps.Equal(before, f.records()) {
		f.Fatal("the dry run changed the workspace")
	}
	view = decoded[show.Repair](f.project, args...)
	if diff := cmp.Diff(planned.Steps, view.Steps); diff != "" || len(view.Steps) == 0 {
		f.Fatalf("it did nothing, or not what it planned:\n%s", diff)
	}
	f.expectValid()
	f.expectHealthy()
	for _, step := range view.Steps {
		if !slices.Contains([]string{"restored", "kept_id", "rebuilt_log"}, step.Action) {
			steps = append(steps, strings.TrimSpace(step.Action+" "+step.Record+" "+step.As))
		}
	}
	return view, steps
}

func (f fork) expectSteps(want ...string) show.Repair {
	f.Helper()
	view, steps := f.repairs()
	if !slices.Equal(steps, want) {
		f.Errorf("got the steps %q, want %q\n%+v", steps, want, view)
	}
	return view
}

func (f fork) expectHealthy() {
	f.Helper()
	before := f.records()
	if code, out, errs := f.try("repair"); code != exitDone || out+errs != "Nothing to repair.\n" || !maps.Equal(before, f.records()) {
		f.Fatalf("a healthy workspace was repaired:\n%s%s", out, errs)
	}
}

// warns runs a command that must succeed, and print some words on stderr.
func (f fork) warns(words string, args ...string) {
	f.Helper()
	if code, _, stderr := f.try(args...); code != exitDone || !strings.Contains(stderr, words) {
		f.Errorf("rota %v: exit %d and %q, want %q", args, code, stderr, words)
	}
}

// expectOpen takes the titles of the open findings, each with its class unless a check reports it.
func (f fork) expectOpen(want ...string) {
	f.Helper()
	var got []string
	for _, found := range f.openFindings() {
		if title := titleOf(found); found.Class.Present() && found.Class != "reopened" {
			got = append(got, title)
		} else {
			got = append(got, title+" "+string(found.Class))
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		f.Errorf("open are %q, want %q", got, want)
	}
}

// expectKept fails unless every record of a commit is there, byte for byte, and its log starts the present one.
func (f fork) expectKept(commit string) {
	f.Helper()
	f.rota("check", "--strict", "--since", commit)
	changed := f.git("diff", "--name-only", "--diff-filter=MD", commit, "--", ".review", ":!.review/log.json", ":!.review/aside")
	if changed != "" {
		f.Errorf("these have changed since %s:\n%s", commit, changed)
	}
}
