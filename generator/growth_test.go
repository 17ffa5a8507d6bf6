package generator_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/generator"
	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/presets"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// A backlog is one scope with many findings, reviewed daily.
type backlog struct {
	*sample.Workspace
	seen   []sample.Finding
	doubts map[string]rules.Unsettled
}

func newBacklog(findings int) *backlog {
	b := &backlog{Workspace: sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "lint"))), doubts: map[string]rules.Unsettled{}}
	b.Config = &rules.Config{Format: 2, RepoURL: "https://github.com/o/r"}
	for i := range findings {
		b.seen = append(b.seen, sample.Lint(fmt.Sprint("f", i))...)
	}
	b.nextDay()
	return b
}

// nextDay records a run at a new commit.
func (b *backlog) nextDay() {
	b.Wait(1)
	run := b.Run("repo:api", sample.Report{Manual: true, Seen: b.seen})
	b.Evidence[run.ID].Unsettled = maps.Clone(b.doubts)
}

// suppress takes the last findings out of the reports.
func (b *backlog) suppress(n int) {
	for _, f := range b.seen[len(b.seen)-n:] {
		b.doubts[f.Fingerprint] = rules.Unsettled{Doubt: rules.Suppressed, Detail: "api/main.go gained a nolint.", Commit: "1234567"}
	}
	b.seen = b.seen[:len(b.seen)-n]
}

// update builds a workspace over the site. It returns the files that are new or different, and the bytes that were added.
func (s *site) update(w *sample.Workspace) (written []string, added int) {
	s.t.Helper()
	before := s.files
	s.history = audited(s.t, testenv.Dir(s.t, w.Files()), audit.Options{AsOf: w.Now, SpansOnly: true})
	for file, text := range s.rebuild(generator.Options{}).files {
		if text != before[file] {
			written, added = append(written, file), added+len(text)-len(before[file])
		}
	}
	slices.Sort(written)
	return written, added
}

func TestARunThatChangesNothingAddsLittle(t *testing.T) {
	t.Parallel()
	b := newBacklog(530)
	s := build(t, b.Workspace)
	requireLittle := func(what string, mostBytes int, mayChange ...string) {
		t.Helper()
		b.nextDay()
		written, added := s.update(b.Workspace)
		if len(written) > 40 || added > mostBytes {
			t.Errorf("%s added %d bytes, and wrote %v", what, added, written)
		}
		for _, file := range written {
			if strings.HasPrefix(file, "runs/") && strings.Contains(file, "~") {
				t.Errorf("%s wrote %s, though it is stored as its changes", what, file)
			}
			folder, _, _ := strings.Cut(file, "/")
			ofFindings := slices.Contains([]string{"findings", "carried", "index"}, folder) || strings.Contains(file, "findings-")
			if ofFindings && !slices.ContainsFunc(mayChange, func(part string) bool { return strings.Contains(file, part) }) {
				t.Errorf("%s wrote %s", what, file)
			}
		}
	}
	// The tables of findings and the exports now say "Still open" in place of "New".
	requireLittle("the second run", 25_000+200*len(b.seen), "~findings-", "index/")

	b.suppress(20)
	b.Close("f0", rules.WontFix, "It is harmless.", 0)
	b.seen = b.seen[:len(b.seen)-1]
	b.nextDay()
	s.update(b.Workspace)
	s.count("runs/RR-3.html", "#vanished .doubt", 20)
	s.equal("its changes", s.texts("runs/RR-3.html", "h1"), "21 findings vanished, 1 waived")
	requireLittle("a run after some changes", 25_000)

	doubts := b.doubts
	b.doubts = nil
	requireLittle("a run that does not settle", 25_000)
	b.doubts = doubts
	requireLittle("a run that settles again", 25_000)

	s.count("runs/RR-6.html", "tr[id]", 0)
	s.has("runs/RR-6.html", "#findings", "carried 530 findings", "open in repo:api", "rota show RR-6")
	s.requireValid()
}

func TestARunListsWhatChangedAndAFewCarriedRows(t *testing.T) {
	b := newBacklog(52)
	b.seen[0].Line, b.seen[1].Severity, b.seen[2].Title = 77, rules.P0, "Reworded"
	b.nextDay()
	b.seen[0].Path, b.seen[1].Rule = "api/other.go", "L2"
	b.suppress(2)
	b.nextDay()
	s := build(t, b.Workspace)
	s.equal("the changes", s.texts("runs/RR-2.html", "tr[id]"),
		"Still open P0 The f1 finding L1 api/main.go:10 baseline "+rules.FindingID("f1")+" Before: P2",
		"Still open P2 Reworded L1 api/main.go:10 baseline "+rules.FindingID("f2")+" Before: The f2 finding")
	s.has("runs/RR-2.html", "#findings", "carried 50 findings")
	s.equal("what was before", s.texts("runs/RR-3.html", "#moved .note, #changed .note"), "Before: api/main.go", "Before: L1")
	s.count("runs/RR-3.html", "#findings tbody tr", 48)
}

func TestTheOldNumberedPagesOfARunLeadToIt(t *testing.T) {
	b := newBacklog(450)
	b.Config.Format = 0
	b.suppress(201)
	b.nextDay()
	b.nextDay()
	s := build(t, b.Workspace)
	numbered := slices.DeleteFunc(slices.Sorted(maps.Keys(s.files)), func(file string) bool {
		return !strings.HasPrefix(file, "runs/RR-3~") && !strings.HasPrefix(file, "runs/RR-2~diff")
	})
	s.equal("the pages", numbered, "runs/RR-2~diff-1.html", "runs/RR-2~diff-2.html",
		"runs/RR-3~diff-1.html", "runs/RR-3~diff-2.html", "runs/RR-3~unsettled-1.html", "runs/RR-3~unsettled-2.html")
	s.equal("the link", s.attributes("runs/RR-3~diff-2.html", "a", "href"), "../runs/RR-3.html")
	s.equal("the baseline's link", s.attributes("runs/RR-1~arrived-3.html", "a", "href"), "../runs/RR-1.html")
	s.count("runs/RR-2~vanished-2.html", "tbody tr", 1)

	for file, text := range s.rebuild(generator.Options{Public: true}).files {
		if strings.Contains(file, "~") || strings.HasPrefix(file, "carried/") || strings.Contains(text, rules.FindingID("f0")) {
			t.Error("the public site has", file)
		}
	}
}

// rowsOf returns the rows of a run by id, as "class severity title place", from its pages and from the scripts that its page names.
func (s *site) rowsOf(run string) map[string]string {
	s.t.Helper()
	rows := map[string]string{}
	add := func(all *goquery.Selection, line int) {
		for _, row := range all.Find("tr[id]").EachIter() {
			id, place := row.AttrOr("id", ""), row.Find(".finding code").Text()
			if line > 0 {
				place = strings.TrimRight(place, "0123456789") + strconv.Itoa(line)
			}
			if rows[id] != "" {
				s.t.Errorf("%s has %s twice", run, id)
			}
			rows[id] = fmt.Sprintln(row.Find(".tag").First().Text(), row.Find(".severity").Text(), row.Find(".finding > a").Text(), place)
		}
	}
	page := s.page(permalink.Run(run))
	add(page.Selection, 0)
	table := page.Find("[data-rows]")
	nth, _ := strconv.Atoi(table.AttrOr("data-run", ""))
	parts, _ := strconv.Atoi(table.AttrOr("data-parts", ""))
	for n := 1; n <= parts; n++ {
		var carried []struct {
			HTML        string
			From, Until int
			Lines       [][2]int
		}
		script := s.files[path.Join("runs", fmt.Sprint(table.AttrOr("data-rows", ""), n, ".js"))]
		if err := json.Unmarshal([]byte(strings.TrimSuffix(strings.TrimPrefix(script, presets.Hide().Script+"rota.receive("), ");\n")), &carried); err != nil {
			s.t.Fatal(err)
		}
		for _, row := range carried {
			if nth < row.From || row.Until > 0 && nth >= row.Until {
				continue
			}
			line := 0
			for _, shift := range row.Lines {
				if shift[0] <= nth {
					line = shift[1]
				}
			}
			doc, err := goquery.NewDocumentFromReader(strings.NewReader("<table>" + row.HTML))
			if err != nil {
				s.t.Fatal(err)
			}
			add(doc.Selection, line)
		}
	}
	return rows
}

func TestEveryFindingOfEveryRunHasOneRowAsOfThatRun(t *testing.T) {
	t.Parallel()
	r := sample.Large(5, 2, 2, 0)
	r.Typical = 70
	r.Approve(400)
	for week := range 16 {
		r.Window()
		if week < 8 {
			r.Move(r.Catalog.Scopes[week%2].ID, r.Catalog.Scopes[1-week%2].ID)
		}
	}
	delete(r.Runs, "RR-25")
	s := buildDir(t, testenv.Dir(t, r.Files()), audit.Options{SpansOnly: true})
	unlisted := 0
	for _, review := range s.history.Reviews() {
		want := map[string]string{}
		for _, step := range review.AllSteps() {
			class, d := words.Class(step.Class), step.Details
			if step.Class == rules.Fixed && !review.Proven() {
				class += ", unproven"
			}
			want[step.Finding.ID] = fmt.Sprintln(class, d.Severity, words.Title(step), phrase.Location(d.Path, d.Line))
		}
		if diff := cmp.Diff(want, s.rowsOf(review.RunID)); diff != "" {
			t.Fatal(review.RunID, diff)
		}
		unlisted += s.page(permalink.Run(review.RunID)).Find("[data-rows]").Length()
	}
	if unlisted < 10 {
		t.Errorf("only %d runs have too many rows to list", unlisted)
	}
}
