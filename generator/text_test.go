package generator_test

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/rules"
)

const hostile = `../</script><x-y a="'">{{.}} *b* &amp; __f__pwn()__f__ ]]>`

func hostileStory() *sample.Workspace { return storyOf(hostile) }

// storyOf has one text in every field that a person or a tool can write.
func storyOf(text string) *sample.Workspace {
	scope := sample.Folder(text, text, "b"+text)
	scope.ID, scope.Churn.Measure = text, text
	control := sample.Folder("\x01\u2028", "lint")
	catalog := sample.Catalog(scope, control)
	catalog.Target = text
	w := sample.New(sample.Start, 1, catalog)
	w.Config = &rules.Config{Title: text, RepoURL: `https://example.org/"><x-y>`, Scopes: map[string]rules.ScopeConfig{text: {Owner: text}}}
	w.Schedule.ActivationPath = text
	approval := w.Approve(100)
	approval.Allowance, approval.Changes, approval.DecidedByRole = text, []string{text}, text

	seen := []sample.Finding{{Check: text, Fingerprint: text, Details: rules.Details{Severity: rules.P0, Title: text, Rule: text, Path: text}}}
	w.Run(text, sample.Report{Manual: true, Seen: seen, Version: text}).RequestedBy = text
	w.Run(control.ID, sample.Report{Manual: true, Seen: sample.Lint("plain")})
	gone := w.Run(control.ID, sample.Report{Manual: true, Partial: []string{"lint"}})
	w.Evidence[gone.ID].CheckNotes = map[string]string{"lint": text}
	w.Evidence[w.Run(control.ID, sample.Report{Manual: true}).ID].Unsettled = map[string]rules.Unsettled{"plain": {Doubt: rules.Moved, Detail: text}}
	w.Pick(map[string]float64{text: 5})
	w.Record(rules.Line{Type: rules.Fix, Fingerprint: text, By: text, Ref: text})
	w.Close(text, rules.WontFix, text, 0)
	w.Run(text, sample.Report{Seen: seen, NotRun: map[string]string{"b" + text: text}})
	w.ReviewCoverage(30)
	w.ReviewOwnChange(text, text, text, text)
	w.SelfReviews[0].ScopesTouched = []string{text}
	return w
}

func TestRecordTextStaysText(t *testing.T) {
	s := build(t, hostileStory())
	s.requireValid()
	if beside, err := os.ReadDir(path.Dir(s.dir)); err != nil || len(beside) != 1 {
		t.Errorf("beside the site: %v, %v", beside, err)
	}
	plainPath := regexp.MustCompile(`^[\w/-]*\.?[\w.-]+$`)
	for file, text := range s.files {
		if !plainPath.MatchString(file) || strings.Contains(text, "<x-y") && file != permalink.CSV {
			t.Errorf("%s has an odd name, or raw markup", file)
		}
		switch path.Ext(file) {
		case ".html":
			s.count(file, `x-y, em, script:not([src]):not([type="application/json"])`, 0)
		case ".json", ".sarif":
			if !json.Valid([]byte(text)) {
				t.Errorf("%s is not JSON", file)
			}
		case ".svg", ".xml":
			xmlText(t, text)
		}
	}

	s.has(permalink.Scope(hostile), "h1", hostile)
	s.has(findingPage(hostile), "h1", hostile)
	s.has(findingPage(hostile), "#timeline", "owner: "+hostile)
	s.has("picks/SP-1.html", "svg", hostile[:30])
	s.has("scopes.html", "svg", hostile[:30])
	var status struct{ Scopes []rules.Scope }
	if err := json.Unmarshal([]byte(s.files["status.json"]), &status); err != nil || status.Scopes[0].ID != hostile {
		t.Errorf("status.json has %+v, %v", status, err)
	}
	for _, file := range []string{"feed.xml", permalink.ScopeFeed(hostile), permalink.ScopeBadge(hostile) + ".svg"} {
		if !strings.Contains(xmlText(t, s.files[file]), hostile) {
			t.Errorf("%s lost the scope's id", file)
		}
	}
}

func xmlText(t *testing.T, document string) string {
	t.Helper()
	var text strings.Builder
	for decoder := xml.NewDecoder(strings.NewReader(document)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text.String()
		} else if err != nil {
			t.Fatalf("%v in %s", err, document)
		}
		if data, ok := token.(xml.CharData); ok {
			text.Write(data)
		}
	}
}

func TestMarkdown(t *testing.T) {
	const notes = `---
title: Our <notes>
---
## Part one

| a | b |
|---|--:|
| 1 | 2 |

<script>alert(1)</script>

Inline <img src=x onerror=alert(1)> markup.

- [script](javascript:alert(1)) [cased](JaVaScRiPt:alert(1)) [coded](&#106;avascript:alert(1)) <javascript:alert(1)> [data](data:text/html,x)
- ![remote](https://example.org/a.png) ![bare](//example.org/a.png) ![inline](data:image/png;base64,AA==) [host](//example.org)
- [missing](nowhere.md) [outside](../../../etc/passwd) [ref][r]
- [web](https://example.org/?a=1&b=2) [sibling](<../50% #1.md>) [spaced](../50%25%20%231.md#top) [run](/runs/RR-1.html#nothing) [here](#part-one) [![logo](l.png)](../../index.html)

[r]: javascript:alert(1)
`
	s := build(t, sample.Story(), "content/team/notes.md", notes, "content/50% #1.md", "# Top\n", "content/how-to-read.md", "Our own.")
	s.requireValid()
	const page = "pages/team/notes.html"
	s.has(page, "h1, td", "Our <notes> | 1 | 2")
	s.count(page, "article script, article img", 0)
	s.has(page, "li", "script cased coded javascript:alert(1) data", "remote bare inline host", "missing outside ref")

	var links []string
	for _, a := range s.page(page).Find("article a").EachIter() {
		links = append(links, a.Text()+"="+a.AttrOr("href", ""))
	}
	want := "web=https://example.org/?a=1&b=2 spaced=../../pages/50%25%20%231.html#top run=../../runs/RR-1.html " +
		"here=../../pages/team/notes.html#part-one logo=../../index.html"
	if got := strings.Join(links, " "); got != want {
		t.Errorf("the links are\n%s, want\n%s", got, want)
	}
	s.has("pages.html", "tbody", "How to read this site", "Top", "Our <notes>")
	s.has("pages/how-to-read.html", "article", "Our own.")
}
