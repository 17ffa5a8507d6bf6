package cli

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/internal/testenv"
)

// Never regenerate testdata/format1, or change what this test expects to suit a new release.
func TestEveryFileOfAFormat1WorkspaceIsRead(t *testing.T) {
	t.Parallel()
	frozen := testenv.Files(t, testenv.Root(t, "testdata", "format1"))
	if diff := cmp.Diff(map[string]string{
		"F-87311975450c": "Reopened",
		"F-337d7d00717a": "Gone, unverified",
		"F-7d6e969e83e7": "Gone, unexplained",
		"F-02db740c66bc": "Decided, still seen",
		"F-16dc3fbfa64e": "Still open",
		"F-2199ed768f5a": "Still open",
		"F-2d6e2b52c30b": "Fixed",
		"F-319dbcb40e36": "New",
	}, builtStatuses(t, frozen)); diff != "" {
		t.Errorf("the findings (-want +got):\n%s", diff)
	}
	checkEveryRecordIsRead(t, frozen)
}

// Never regenerate testdata/format2, or change what this test expects to suit a new release.
func TestEveryFileOfAFormat2WorkspaceIsRead(t *testing.T) {
	t.Parallel()
	frozen := testenv.Files(t, testenv.Root(t, "testdata", "format2"))
	want := map[string]string{
		// repo:app
		"F-b945d29ddbfc": "Fixed",               // between two replayed runs
		"F-da7bb38cd8e1": "Fixed",               // a test
		"F-ab8c53885c1f": "Reopened",            // an import that came back
		"F-4572cf8b7781": "Still open",          // its waiver was withdrawn
		"F-091cc30d34e8": "Still open",          // newly reported
		"F-4bfb1bac423d": "Still open",          // a flaky test, which failed again
		"F-631d6f712c14": "Gone, unexplained",   // its test changed
		"F-f2653c6153b1": "Gone, unexplained",   // suppressed
		"F-9955771ff019": "Gone, unexplained",   // moved to an excluded folder
		"F-62f995b4da08": "Decided, not seen",   // its rule was retired
		"F-6c148872b998": "Decided, still seen", // a secret, closed as a false positive

		// repo:app/pay
		"F-01f532796f1a": "Still open",        // handed over
		"F-b5a58a8a0255": "Gone, unexplained", // seen only on a branch that was never merged
		"F-47bab95c2042": "New",

		// repo:legacy
		"F-577eab360c8a": "Gone, unverified", // its fix was judged defective
		"F-4931becea1eb": "Fixed",            // once rota settle was resumed

		// repo:top-level
		"F-3c17af550796": "Still open",
		"F-587ea5b3b890": "Fixed",       // verified by a person
		"F-1cb8d36343fb": "Not checked", // the last run had no report from the reviewer

		// repo:web
		"F-b5d459a7b099": "Fixed", // proved from reports
		"F-88dfe4152680": "Still open",
		"F-b5a61e4b5c9a": "Still open",
		"F-3dcb79b732f8": "Still open",
		"F-1dceac3f680e": "Still open",
	}
	// The other findings are the unused imports that make the runs of repo:legacy large.
	wantOthers := map[string]int{"Still open": 83, "Fixed": 9}

	got, others := map[string]string{}, map[string]int{}
	for id, status := range builtStatuses(t, frozen) {
		if _, named := want[id]; named {
			got[id] = status
		} else {
			others[status]++
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the findings (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(wantOthers, others); diff != "" {
		t.Errorf("the other findings, by status (-want +got):\n%s", diff)
	}
	checkEveryRecordIsRead(t, frozen)
}

// The lists are fixed, since what a later format adds does not belong in testdata/format2.
func TestAFormat2WorkspaceHasEveryKindAndAddition(t *testing.T) {
	t.Parallel()
	frozen := testenv.Files(t, testenv.Root(t, "testdata", "format2"))

	// Each kind's path, with what format 2 adds to its records.
	kinds := map[string][]string{
		"catalog": {`"nested":true`},
		"rota": {
			`"format":2`, `"deadlines":`, `"snippets":true`, `"format":"eslint"`, `"args":`, `"dir":`, `"env":`, `"exclude":`,
			`"ignore_suppressions":`, `"paths_from":`, `"per_file":true`, `"secret":true`, `"secret_rules":`,
		},
		"runs": {`"changes":`, `"replayed_at":`},
		"evidence": {
			`"changes":`, `"handovers":`, `"newly_reported":`, `"finding_texts":`, `"rule_texts":`, `"brought_by":`,
			`"report_files":`, `"tests_passed":`, `"suppressions_known":`, `"recorded_before":`,
			`"code":"corrected"`, `"code":"deleted"`, `"outcome":"flaky"`, `"outcome":"test changed"`,
			`"rests_on":`, `"reported":`, `"home":`, `"history":`, `"passed":true`,
			`"suite":`, `"tool":`, `"secret":true`, `"message":"d395f3b4ea17c771"`, // marks
		},
		"ledger":      {`"reason":"rule_retired"`, `"type":"withdrawal"`},
		"settlements": {`"rests_on":`},
	}
	for _, unchanged := range []string{
		"pins", "schedule", "approvals", "log", "picks", "self-reviews", "coverage-reviews", "standards/cases", "features", "proofs",
		"reviewers", "signoffs", "changes", "change-reviews", "change-decisions", "samples", "sample-judgements", "sample-resumes",
		"incidents", "incident-closures",
	} {
		kinds[unchanged] = nil
	}
	for kind, additions := range kinds {
		records := decodedRecords(t, frozen, kind)
		if records == "" {
			t.Errorf("%s has no record", kind)
		}
		for _, addition := range additions {
			if !strings.Contains(records, addition) {
				t.Errorf("no record in %s has %s", kind, addition)
			}
		}
	}

	for _, folder := range []string{"aside", "checklists", "content", "mutants", "standards/fixtures"} {
		if len(filesAt(frozen, folder)) == 0 {
			t.Errorf("%s has no file", folder)
		}
	}
}

// builtStatuses builds a workspace, which must have no problem, and returns the status of each finding by its id.
func builtStatuses(t *testing.T, files map[string]string) map[string]string {
	t.Helper()
	dir, out := testenv.Dir(t, files), t.TempDir()
	var problems strings.Builder
	if code := execute([]string{"build", "-C", dir, "--as-of=log", "--strict", "--out", out}, io.Discard, &problems); code != exitDone || problems.Len() > 0 {
		t.Fatalf("exit %d\n%s", code, &problems)
	}

	rows, err := csv.NewReader(strings.NewReader(string(testenv.Read(t, out, "findings.csv")))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	statuses := map[string]string{}
	for _, row := range rows[1:] {
		statuses[row[0]] = row[1]
	}
	return statuses
}

// checkEveryRecordIsRead corrupts each record in turn. One that the reader skips could be corrupt without any error.
func checkEveryRecordIsRead(t *testing.T, files map[string]string) {
	t.Helper()
	dir := testenv.Dir(t, files)
	passes := func() bool {
		return execute([]string{"check", "-C", dir, "--as-of=log"}, io.Discard, io.Discard) == exitDone
	}
	for file, content := range files {
		if extension := path.Ext(file); extension != ".json" && extension != ".jsonl" && extension != ".yaml" {
			continue
		}
		testenv.Write(t, filepath.Join(dir, file), "{")
		if isRead, isAside := !passes(), strings.HasPrefix(file, "aside/"); !isRead && !isAside {
			t.Errorf("%s is not read", file)
		} else if isRead && isAside {
			t.Errorf("%s is read, though it was kept aside", file)
		}
		testenv.Write(t, filepath.Join(dir, file), content)
	}
	if !passes() {
		t.Error("the audit fails with no corrupt file")
	}
}

// decodedRecords returns what the decoder keeps of the records of a kind, as JSON. A search of the files
// would prove less: evidence may have any key, so the decoder skips one that it no longer knows.
func decodedRecords(t *testing.T, files map[string]string, kindPath string) string {
	t.Helper()
	i := slices.IndexFunc(format.Kinds, func(kind *format.Kind) bool { return kind.Path == kindPath })
	if i < 0 {
		t.Fatalf("no kind of record has the path %s", kindPath)
	}
	kind := format.Kinds[i]

	var decoded strings.Builder
	for _, name := range filesAt(files, kindPath) {
		texts, syntax := []string{files[name]}, format.JSON
		switch path.Ext(name) {
		case ".yaml":
			syntax = format.YAML
		case ".jsonl":
			texts = slices.Collect(strings.Lines(files[name]))
		}
		for _, text := range texts {
			file, err := kind.Decode([]byte(text), syntax, 1)
			if err != nil || file.Valid() == nil {
				t.Fatalf("%s: %v %v", name, err, file.Faults)
			}
			if err := json.NewEncoder(&decoded).Encode(file.Record); err != nil {
				t.Fatal(err)
			}
		}
	}
	return decoded.String()
}

// filesAt returns the names of the files in a folder, or with that name and an extension.
func filesAt(files map[string]string, place string) (names []string) {
	for name := range files {
		if strings.HasPrefix(name, place+"/") || strings.HasPrefix(name, place+".") {
			names = append(names, name)
		}
	}
	return names
}
