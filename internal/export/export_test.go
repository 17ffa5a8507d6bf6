package export

import (
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/disk"
	"github.com/rota/rota/internal/pending"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/show"
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// exported exports a workspace, which must not change, and returns the new folder.
func exported(t *testing.T, dir string) (*show.Export, string) {
	t.Helper()
	before, out := testenv.Files(t, dir), filepath.Join(t.TempDir(), "out")
	result, err := Write(t.Context(), dir, out)
	if failed, ok := errors.AsType[*store.AuditError](err); ok {
		t.Fatal(failed.Problems)
	} else if err != nil {
		t.Fatal(err)
	}
	if !maps.Equal(before, testenv.Files(t, dir)) {
		t.Error("the workspace has changed")
	}
	if n := len(testenv.Files(t, out)); result.Files != n {
		t.Errorf("it counts %d files, and wrote %d", result.Files, n)
	}
	return result, out
}

func expectFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, testenv.Files(t, dir)); diff != "" {
		t.Errorf("the files (-want +got):\n%s", diff)
	}
}

// historyOf returns the history of a workspace that passes the strict audit.
func historyOf(t *testing.T, dir string) *audit.History {
	t.Helper()
	records, err := workspace.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	history, problems, err := audit.Run(records, audit.Options{})
	if err != nil || !audit.Passes(problems, true) {
		t.Fatal(err, problems)
	}
	return history
}

func siteOf(t *testing.T, dir string) map[string]string {
	t.Helper()
	out := t.TempDir()
	if _, err := generator.Build(historyOf(t, dir), out, generator.Options{}); err != nil {
		t.Fatal(err)
	}
	site := testenv.Files(t, out)
	delete(site, "audit.html") // It lists the rule base-holds only where a run is stored as its changes.
	return site
}

// refusedByFormat1 returns the settings, runs, evidence and ledger files that break the first release's schemas.
func refusedByFormat1(t *testing.T, dir string) (refused []string) {
	t.Helper()
	compiler, files := jsonschema.NewCompiler(), testenv.Files(t, dir)
	formats := map[string]string{"rota.yaml": "config", "runs": "run", "evidence": "evidence", "ledger.jsonl": "ledger"}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		top, _, _ := strings.Cut(name, "/")
		if formats[top] == "" {
			continue
		}
		released, err := compiler.Compile(releasedSchema(t, formats[top]))
		if err != nil {
			t.Fatal(err)
		}
		records := []string{files[name]}
		if path.Ext(name) == ".jsonl" {
			records = slices.Collect(strings.Lines(files[name]))
		}
		invalid := func(text string) bool {
			var record any
			return yaml.Unmarshal([]byte(text), &record) != nil || released.Validate(record) != nil
		}
		if slices.ContainsFunc(records, invalid) {
			refused = append(refused, name)
		}
	}
	return refused
}

func TestAWorkspaceInFormat1IsCopiedByteForByte(t *testing.T) {
	t.Parallel()
	files := testenv.Files(t, testenv.Root(t, "testdata", "format1"))
	files["evidence/RR-1.json"] = strings.Replace(files["evidence/RR-1.json"], "{", `{"of_another_tool": 1,`, 1)
	for _, name := range []string{".gitattributes", "evidence/notes.md", "content/images/a.png", "standards/fixtures/.env"} {
		files[name] = "The team's own.\r\n"
	}
	result, out := exported(t, testenv.Dir(t, files))
	expectFiles(t, out, files)
	runs := len(parse[rules.Log](t, testenv.Read(t, out, "log.json")).Entries)
	want := &show.Export{Dir: out, Runs: runs, Files: len(files), Signoffs: 1, LeftOut: map[string]show.Omission{}}
	if diff := cmp.Diff(want, result); diff != "" {
		t.Errorf("the result (-want +got):\n%s", diff)
	}
}

// withEverythingThatIsRewritten has each new setting and each new doubt, and no new kind of record.
func withEverythingThatIsRewritten() *sample.Workspace {
	w := sample.Story()
	w.Config.Format, w.Config.Snippets, w.Config.Deadlines = 2, true, map[rules.Severity]int{rules.P0: 36500}
	w.Config.Checks = map[string]rules.CheckConfig{
		"lint":  {Use: "ruff", PathsFrom: "api", IgnoreSuppressions: []string{"-x"}, SecretRules: []string{"S*"}, PerFile: new(true)},
		"tests": {Secret: true, Args: []string{"-v"}, Dir: "api", Env: []string{"A=b"}, Exclude: []string{"api/old"}},
	}
	w.Evidence["RR-6"].Unsettled = map[string]rules.Unsettled{
		"claimed":  {Doubt: rules.FlakyTest, Detail: "It passes on a retry.", Basis: rules.Basis{Inputs: "1234", Files: "none"}},
		"vanished": {Doubt: rules.TestChanged, Detail: "It was edited.", Commit: "4b825dc"},
		"waived":   {Doubt: rules.Moved, Detail: "It went elsewhere."},
	}
	return w
}

func TestTheExportFitsTheReleasedSchemas(t *testing.T) {
	t.Parallel()
	dir := testenv.Dir(t, withEverythingThatIsRewritten().Files())
	if refused := refusedByFormat1(t, dir); !slices.Equal(refused, []string{"evidence/RR-6.json", "rota.yaml"}) {
		t.Fatalf("of the workspace, format 1 refuses %v", refused)
	}
	result, out := exported(t, dir)
	if refused := refusedByFormat1(t, out); refused != nil {
		t.Errorf("format 1 refuses %v", refused)
	}
	if len(result.DroppedSettings) != len(newSettings) || result.RenamedDoubts != 2 || result.Kept != (show.NewRecords{}) {
		t.Errorf("the result is %+v", result)
	}
	want := map[string]rules.Unsettled{
		"claimed":  {Doubt: rules.Intermittent, Detail: "It passes on a retry."},
		"vanished": {Doubt: rules.Hidden, Detail: "It was edited.", Commit: "4b825dc"},
		"waived":   {Doubt: rules.Moved, Detail: "It went elsewhere."},
	}
	if diff := cmp.Diff(want, parse[rules.Evidence](t, testenv.Read(t, out, "evidence/RR-6.json")).Unsettled); diff != "" {
		t.Errorf("the doubts (-want +got):\n%s", diff)
	}
	if before, after := siteOf(t, dir)["status.json"], siteOf(t, out)["status.json"]; before != after || before == "" {
		t.Errorf("the figures were\n%s\nand are\n%s", before, after)
	}
}

func TestNewKindsOfRecordAreKeptAndCounted(t *testing.T) {
	t.Parallel()
	w := sample.Reorganized()
	w.Close("dropped", rules.RuleRetired, "The rule is gone.", 0)
	w.Ledger = append(w.Ledger, w.Ledger[len(w.Ledger)-1]) // as a merge can
	dir := testenv.Dir(t, w.Files())
	result, out := exported(t, dir)
	if want := (show.NewRecords{Handovers: 4, RuleRetired: 1}); result.Kept != want {
		t.Errorf("it kept %+v, want %+v", result.Kept, want)
	}
	expectFiles(t, out, testenv.Files(t, dir))
}

func TestAReplayedRunKeepsItsMark(t *testing.T) {
	t.Parallel()
	w := sample.Replayed(1, 6)
	w.AllAsChanges = true
	result, out := exported(t, testenv.Dir(t, w.Files()))
	if want := (show.NewRecords{Replayed: 10}); result.Kept != want {
		t.Errorf("it kept %+v, want %+v", result.Kept, want)
	}
	if run := parse[rules.Run](t, testenv.Read(t, out, "runs/RR-10.json")); run.Changes != nil || run.ReplayedAt != w.Runs["RR-10"].ReplayedAt {
		t.Errorf("RR-10 was replayed at %q, and has the changes %v", run.ReplayedAt, run.Changes)
	}
}

func TestANestedCatalogIsKept(t *testing.T) {
	t.Parallel()
	dir := testenv.Dir(t, sample.Nested().Files())
	result, out := exported(t, dir)
	if want := (show.NewRecords{Nested: true}); result.Kept != want {
		t.Errorf("it kept %+v, want %+v", result.Kept, want)
	}
	expectFiles(t, out, testenv.Files(t, dir))
}

func TestANewReportFormatIsKeptAndCounted(t *testing.T) {
	t.Parallel()
	files := sample.Story().Files()
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return strings.HasPrefix(name, "rota.") })
	files["rota.yaml"] = []byte("checks:\n  lint: {run: [lint], format: sarif}\n  tests: {run: [go, test], format: gotest}\n")
	result, out := exported(t, testenv.Dir(t, files))
	if want := (show.NewRecords{ReportFormats: 1}); result.Kept != want || !strings.Contains(string(testenv.Read(t, out, "rota.yaml")), "gotest") {
		t.Errorf("it kept %+v, want %+v", result.Kept, want)
	}
}

func TestLeftoversAreLeftOut(t *testing.T) {
	t.Parallel()
	files := sample.Story().Files()
	want := testenv.Files(t, testenv.Dir(t, files))
	for _, name := range []string{
		".git/config", "content/.git", ".pending/0", "evidence/RR-1.json.orig", "evidence/.RR-1.json.swp", "runs/._RR-1.json",
		"aside/1/evidence/RR-2.json", "site/.rota-files", "site/index.html", store.DraftPrefix + "1/workspace/log.json",
	} {
		files[name] = []byte("Left over.")
	}
	result, out := exported(t, testenv.Dir(t, files))
	expectFiles(t, out, want)
	if len(result.LeftOut) != 9 || result.LeftOut["site"] != show.BuiltSite || result.LeftOut[".git"] != show.Leftover {
		t.Errorf("it left out %v", result.LeftOut)
	}
}

func TestARunThatWasNeverFinishedIsLeftOut(t *testing.T) {
	t.Parallel()
	w := sample.Story()
	want := testenv.Files(t, testenv.Dir(t, w.Files()))
	w.Run("repo:web", sample.Report{Manual: true})
	files := maps.Clone(want)
	for _, name := range []string{"evidence/RR-7.json", "runs/RR-7.json"} {
		files[name] = string(w.Files()[name])
		files[pending.Plan] += pending.PlanLine(name, w.Files()[name])
	}
	files[pending.Last] = "The new log."
	result, out := exported(t, testenv.Dir(t, files))
	expectFiles(t, out, want)
	if result.Runs != 6 || result.LeftOut["runs/RR-7.json"] != show.Leftover {
		t.Errorf("the result is %+v", result)
	}
}

func TestABlockedWorkspaceIsRefused(t *testing.T) {
	t.Parallel()
	w, parent := sample.Story(), t.TempDir()
	w.Runs["RR-4"].Carried++
	_, err := Write(t.Context(), testenv.Dir(t, w.Files()), filepath.Join(parent, "a", "out"))
	if _, blocked := errors.AsType[*store.AuditError](err); !blocked {
		t.Errorf("the error is %v", err)
	}
	expectEmpty(t, parent)
}

func expectEmpty(t *testing.T, dir string) {
	t.Helper()
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Fatalf("it left %v (%v)", left, err)
	}
}

func TestAnInterruptedExportLeavesNothing(t *testing.T) {
	t.Parallel()
	ctx, stop := context.WithCancel(t.Context())
	stop()
	parent := t.TempDir()
	if _, err := Write(ctx, testenv.Dir(t, sample.Story().Files()), filepath.Join(parent, "out")); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
	expectEmpty(t, parent)
}

func TestTheExportIsWholeOrAbsentAtEveryStep(t *testing.T) {
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint")))
	w.Config = &rules.Config{Format: 2, Checks: map[string]rules.CheckConfig{"lint": {Secret: true}}}
	w.Run("repo:api", sample.Report{Manual: true, Seen: sample.Lint("one")})
	dir := testenv.Dir(t, w.Files())
	_, out := exported(t, dir)
	whole := testenv.Files(t, out)
	defer func(fault func() error) { disk.Fault = fault }(disk.Fault)

	for failAt, done := 0, false; !done; failAt++ {
		parent, step := t.TempDir(), 0
		out := filepath.Join(parent, "out")
		disk.Fault = func() error {
			if _, err := os.Stat(out); err == nil { // This is what a kill would leave.
				expectFiles(t, out, whole)
			}
			step++
			if step == failAt+1 {
				return errors.New("the disk is full")
			}
			return nil
		}
		_, err := Write(t.Context(), dir, out)
		done = step <= failAt
		if done != (err == nil) || done && failAt < len(whole) {
			t.Fatalf("with a fault at step %d of %d, the error is %v", failAt+1, step, err)
		}
		if _, err := os.Stat(out); err == nil || done {
			expectFiles(t, out, whole)
		} else {
			expectEmpty(t, parent)
		}
	}
}
