package track_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/track"
	"github.com/rota/rota/rules"
)

// at reads "PATH:LINE TEXT [TITLE]" as a sighting of one rule, without neighbouring lines.
func at(specs ...string) (sightings []track.Sighting) {
	for _, spec := range specs {
		s := track.Sighting{Check: "lint", Details: rules.Details{Rule: "R"}}
		_, _ = fmt.Sscan(strings.Replace(spec, ":", " ", 1), &s.Path, &s.Line, &s.Marks.Text, &s.Title) // The title may be absent.
		sightings = append(sightings, s)
	}
	return sightings
}

func hunk(oldLine, removed, newLine, added int) git.Hunk {
	return git.Hunk{OldLine: oldLine, NewLine: newLine, Removed: make([]string, removed), Added: make([]string, added)}
}

func edited(hunks ...git.Hunk) track.Edits {
	return track.Edits{"a": {Old: "a", New: "a", Hunks: hunks}}
}

func TestMatch(t *testing.T) {
	other := at("a:1 x")
	other[0].Rule = "Other"
	for name, c := range map[string]struct {
		before, after []track.Sighting
		edits         track.Edits // nil if the history is missing
		absent        bool
		want          []int // for each sighting in after, its index in before, or -1
	}{
		"a line number alone decides nothing":        {before: at("a:1 x"), after: at("a:1 y"), want: []int{-1}},
		"a title alone decides nothing":              {before: at("a:1 x t"), after: at("a:9 y t"), edits: edited(hunk(1, 1, 1, 0), hunk(9, 0, 9, 1)), want: []int{-1}},
		"another rule":                               {before: at("a:1 x"), after: other, edits: track.Edits{}, want: []int{-1}},
		"the first of two duplicates is deleted":     {before: at("a:1 x", "a:5 x"), after: at("a:4 x"), edits: edited(hunk(1, 1, 1, 0)), want: []int{1}},
		"a duplicate is added above":                 {before: at("a:5 x"), after: at("a:1 x", "a:6 x"), edits: edited(hunk(1, 0, 1, 1)), want: []int{-1, 0}},
		"one duplicate is deleted and one is edited": {before: at("a:1 x", "a:5 x"), after: at("a:4 y"), edits: edited(hunk(1, 1, 1, 0), hunk(5, 1, 4, 1)), want: []int{1}},
		"duplicates with no history":                 {before: at("a:1 x", "a:5 x"), after: at("a:2 x", "a:6 x"), want: []int{0, 1}},
		"two on a line, and one is removed":          {before: at("a:1 x os", "a:1 x sys"), after: at("a:1 y sys"), edits: edited(hunk(1, 1, 1, 1)), want: []int{1}},
		"a block is rewritten line for line":         {before: at("a:1 x", "a:2 y"), after: at("a:2 z"), edits: edited(hunk(1, 2, 1, 2)), want: []int{1}},
		"a move":                                     {before: at("a:1 x"), after: at("b:7 x"), edits: edited(hunk(1, 1, 1, 0)), want: []int{0}},
		"a move to one of two places":                {before: at("a:1 x"), after: at("b:7 x", "c:7 x"), edits: edited(hunk(1, 1, 1, 0)), want: []int{-1, -1}},
		"a copy, with the original silenced":         {before: at("a:1 x"), after: at("b:7 x"), edits: track.Edits{}, want: []int{-1}},
		"a fixed one comes back":                     {before: at("a:1 x"), after: at("a:3 x"), absent: true, want: []int{0}},
		"a fixed one's text, somewhere else":         {before: at("a:1 x"), after: at("b:3 x"), absent: true, want: []int{-1}},
	} {
		known := track.Baseline("scope", c.before, "then")
		for i := range known {
			known[i].Absent, known[i].Marks.Around = c.absent, "changed since"
		}
		var got []int
		for _, fingerprint := range track.Match("scope", known, c.after, func(string, []string) track.Edits { return c.edits }) {
			got = append(got, slices.IndexFunc(known, func(k track.Known) bool { return k.Fingerprint == fingerprint }))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestFingerprintsFitTheirFormatAndDiffer(t *testing.T) {
	scope, long := strings.Repeat("é", 80), strings.Repeat("ü", 500)
	sightings := slices.Repeat([]track.Sighting{{Details: rules.Details{Rule: long}}, {Given: long}, {Given: long + "!"}, {Given: "short"}}, 300)
	known, have := track.Baseline(scope, sightings, ""), map[string]bool{}
	for _, k := range known {
		if have[k.Fingerprint] || len([]rune(k.Fingerprint)) > 160 || !strings.HasPrefix(k.Fingerprint, scope) {
			t.Fatal(k.Fingerprint)
		}
		have[k.Fingerprint] = true
	}
	for i, fingerprint := range track.Match(scope, known, sightings, nil) {
		if fingerprint != known[i].Fingerprint {
			t.Fatalf("sighting %d is now %q", i, fingerprint)
		}
	}
}

func BenchmarkMatchFiftyThousand(b *testing.B) {
	const n = 50_000
	for name, c := range map[string]struct {
		files, hunkLines int
		before, after    func(i int) string
	}{
		"unchanged":         {500, 0, func(i int) string { return fmt.Sprint(i) }, func(i int) string { return fmt.Sprint(i) }},
		"all duplicates":    {1, 0, func(int) string { return "x" }, func(int) string { return "x" }},
		"every line edited": {500, 1, func(i int) string { return fmt.Sprint(i) }, func(i int) string { return fmt.Sprint(-i - 1) }},
		"one file replaced": {1, n, func(i int) string { return fmt.Sprint(i) }, func(i int) string { return fmt.Sprint(-i - 1) }},
	} {
		var before, after []track.Sighting
		edits := track.Edits{}
		for i := range n {
			path, line := fmt.Sprint("file", i%c.files), i/c.files+1
			before, after = append(before, at(fmt.Sprintf("%s:%d %s", path, line, c.before(i)))...), append(after, at(fmt.Sprintf("%s:%d %s", path, line, c.after(i)))...)
			if line == 1 {
				edits[path] = &git.FileDiff{Old: path, New: path}
			}
			if c.hunkLines > 0 && (line-1)%c.hunkLines == 0 {
				edits[path].Hunks = append(edits[path].Hunks, hunk(line, c.hunkLines, line, c.hunkLines))
			}
		}
		known := track.Baseline("scope", before, "then")
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if slices.Contains(track.Match("scope", known, after, func(string, []string) track.Edits { return edits }), "") {
					b.Fatal("a finding was not matched")
				}
			}
		})
	}
}
