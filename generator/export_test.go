package generator_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

func TestExportsKeepTextAsText(t *testing.T) {
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint")))
	cases := [][3]string{ // a title, and how CSV and SARIF have it
		{"=1+1", "'=1+1"}, {"+1", "'+1"}, {"-1", "'-1"}, {"@A1", "'@A1"}, {"\t =1", "'\t =1"}, {"a;=1", "a;'=1"}, {"a - b, \"c\"\nd", "a - b, \"c\"\nd"},
		{"{0} x[1]", "{0} x[1]", "{{0}} x[1]"}, {"[a](0)", "[a](0)", `\[a\](0)`},
	}
	var seen []sample.Finding
	for i, c := range cases {
		seen = append(seen, sample.Finding{Check: "lint", Fingerprint: fmt.Sprint("f", i), Details: rules.Details{Title: c[0], Path: "a:b c#.go"}})
	}
	w.Run("repo:api", sample.Report{Manual: true, Seen: seen})
	s := build(t, w)
	rows, err := csv.NewReader(strings.NewReader(s.files[permalink.CSV])).ReadAll()
	var sarif struct {
		Runs []struct {
			Results []struct{ Message struct{ Text string } }
		}
	}
	if err != nil || json.Unmarshal([]byte(s.files[permalink.SARIF]), &sarif) != nil || !strings.Contains(s.files[permalink.SARIF], `"uri": "./a:b%20c%23.go"`) {
		t.Fatal(err, s.files[permalink.SARIF])
	}
	for i, c := range cases {
		if c[2] == "" {
			c[2] = c[0]
		}
		if got := [3]string{c[0], rows[i+1][slices.Index(rows[0], "title")], sarif.Runs[0].Results[i].Message.Text}; got != c {
			t.Errorf("got %q, want %q", got, c)
		}
	}
}

func TestGoldenFilesForPrograms(t *testing.T) {
	w := sample.Story()
	w.Config.BaseURL = "https://example.org/reviews"
	s := build(t, w)
	for _, file := range []string{"status.json", "feed.xml", "badges/coverage.svg", "badges/findings.json", "findings.csv", "findings.sarif"} {
		testenv.Golden(t, "testdata/"+strings.TrimPrefix(file, "badges/"), []byte(s.files[file]))
	}
}
