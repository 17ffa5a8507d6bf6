package cli

import (
	"encoding/csv"
	"io"
	"maps"
	"path"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/testenv"
)

// Never regenerate testdata/format1, or change what this test expects to suit a new release.
func TestEveryFileOfAFormat1WorkspaceIsRead(t *testing.T) {
	t.Parallel()
	frozen := testenv.Files(t, testenv.Root(t, "testdata", "format1"))
	dir, out := testenv.Dir(t, frozen), t.TempDir()
	var problems strings.Builder
	if code := execute([]string{"build", "-C", dir, "--as-of=log", "--strict", "--out", out}, io.Discard, &problems); code != exitDone || problems.Len() > 0 {
		t.Fatalf("exit %d\n%s", code, &problems)
	}

	site := testenv.Files(t, out)
	rows, err := csv.NewReader(strings.NewReader(site["findings.csv"])).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, row := range rows[1:] {
		got[row[0]] = row[1]
	}
	if diff := cmp.Diff(map[string]string{
		"F-87311975450c": "Reopened",
		"F-337d7d00717a": "Gone, unverified",
		"F-7d6e969e83e7": "Gone, unexplained",
		"F-02db740c66bc": "Decided, still seen",
		"F-16dc3fbfa64e": "Still open",
		"F-2199ed768f5a": "Still open",
		"F-2d6e2b52c30b": "Fixed",
		"F-319dbcb40e36": "New",
	}, got); diff != "" {
		t.Errorf("the findings (-want +got):\n%s", diff)
	}

	// A record that the reader skips could be corrupt without any error.
	for file := range frozen {
		if extension := path.Ext(file); extension != ".json" && extension != ".jsonl" && extension != ".yaml" {
			continue
		}
		corrupt := maps.Clone(frozen)
		corrupt[file] = "{"
		if execute([]string{"check", "-C", testenv.Dir(t, corrupt), "--as-of=log"}, io.Discard, io.Discard) == exitDone {
			t.Errorf("%s is not read", file)
		}
	}
}
