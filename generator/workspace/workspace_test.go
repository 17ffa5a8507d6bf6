package workspace_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

const (
	catalogYAML = `catalog_id: SC-1
target: Tides é
version: 1.10
scopes:
  - scope_id: no
    kind: repo_path
    selector: api
    checks: [lint, 0123]
    max_interval_days: 14
    churn: {measure: lines, cap: 0.5}
`
	catalogJSON = `{"catalog_id": "SC-1", "target": "Tides é", "version": "1.10",
"scopes": [
  {"scope_id": "no", "kind": "repo_path", "selector": "api",
   "checks": ["lint", "0123"],
   "max_interval_days": 14,
   "churn": {"measure": "lines", "cap": 0.5}}]}
`
)

func open(t *testing.T, files map[string]string) *rules.Records {
	t.Helper()
	records, err := workspace.Open(testenv.Dir(t, files))
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func edited(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func utf16(text string, order unicode.Endianness) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestEveryWayOfSavingReadsTheSame(t *testing.T) {
	want := rules.Catalog{ID: "SC-1", Target: "Tides é", Version: "1.10", Scopes: []rules.Scope{{
		ID: "no", Kind: rules.RepoPath, Selector: "api", Checks: []string{"lint", "0123"}, Interval: 14, Churn: rules.Churn{Measure: "lines", Cap: 0.5},
	}}}
	ways := map[string][]string{
		"catalog.json": {
			edited(catalogJSON, "14", "14.0", "0.5", "5e-1", `"target"`, `"t\u0061rget"`),
			edited(catalogJSON, `{"catalog_id"`, `{"$schema": "catalog.schema.json", "catalog_id"`, "repo_path", "Repo_Path"),
		},
		"catalog.yaml": {
			"# A comment.\n---\n" + catalogYAML + "---\n",
			"$schema: catalog.schema.json\n" + edited(catalogYAML, "14", "014", "repo_path", "REPO_PATH", "0.5", ".5"),
			edited(catalogYAML, "catalog_id", "$schema: &shared {measure: other, cap: 0.5}\ncatalog_id", "{measure: lines, cap: 0.5}", "{<<: *shared, measure: lines}"),
			edited(catalogYAML, "catalog_id", "$schema: &checks [lint, 0123]\ncatalog_id", "checks: [lint, 0123]", "checks: *checks"),
		},
		"catalog.YML": {catalogJSON},
	}
	for name, clean := range map[string]string{"catalog.json": catalogJSON, "catalog.yaml": catalogYAML} {
		crlf := edited(clean, "\n", "\r\n")
		ways[name] = append(ways[name], clean, crlf, edited(clean, "\n", "\r"), "\ufeff"+clean, strings.TrimSpace(clean), utf16(crlf, unicode.LittleEndian), utf16(clean, unicode.BigEndian))
	}
	for name, texts := range ways {
		for _, text := range texts {
			if got := open(t, map[string]string{name: text}).Catalog; got.Valid() == nil || rules.Digest(got.Record) != rules.Digest(want) {
				t.Errorf("%s reads as %+v with %+v:\n%s", name, got.Record, got.Faults, text)
			}
		}
	}
}

func TestYAMLKeepsTheTextOfDatesAndDigests(t *testing.T) {
	digits := strings.Repeat("1", 61) + "e12"
	records := open(t, map[string]string{
		"catalog.yaml": catalogYAML,
		"approvals/a.yml": "approval_id: 7\nplan_ref: " + digits + "\ndecision: Approved\nscope: [no]\nallowance: none\nchanges:\n" +
			"decided_by_role: owner\ndecided_at: 2026-03-09 14:30:00+02:00\nexpires: 2026-12-31\n",
		"rota.yaml": "# Nothing yet.\ntitle:\nchecks:\n",
	})
	a := records.Approvals[0].Valid()
	if a == nil || a.PlanRef != digits || a.DecidedAt.String() != "2026-03-09 14:30:00+02:00" || a.Expires.End().Hour() != 23 || records.Config.Valid() == nil {
		t.Errorf("%+v, %+v", records.Approvals[0], records.Config)
	}
}

func describe(faults []rules.Fault) string {
	var lines []string
	for _, f := range faults {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintf("%d: %s %s", f.Line, f.Field, f.Message)), " "))
	}
	return strings.Join(lines, "\n")
}

func TestFaultsHaveTheirLineAndCause(t *testing.T) {
	json := func(pairs ...string) [2]string { return [2]string{"catalog.json", edited(catalogJSON, pairs...)} }
	yaml := func(pairs ...string) [2]string { return [2]string{"catalog.yaml", edited(catalogYAML, pairs...)} }
	for _, c := range []struct {
		file [2]string
		want []string // the start of each fault
	}{
		{json("14", `"14"`), []string{"5: scopes[0].max_interval_days must be a whole number, not text"}},
		{json("14", "null"), []string{"5: scopes[0].max_interval_days must be a whole number, not null"}},
		{json("14", "1e999"), []string{"5: scopes[0].max_interval_days is 1e999, but must be at most 365"}},
		{json(`"1.10"`, "1.10"), []string{"1: version must be text, not a number"}},
		{json(`"selector"`, `"Selector"`), []string{"3: scopes[0].Selector is an unknown field; the fields here are scope_id,", "3: scopes[0].selector is missing"}},
		{json(`"cap"`, `"cap": 1,`+"\n"+`"cap"`), []string{"7: scopes[0].churn.cap is given twice"}},
		{json(`"0123"`, "\n7"), []string{"5: scopes[0].checks[1] must be text"}},
		{json(`"0123"`, `"skipped"`), []string{`4: scopes[0].checks[1] is "skipped"`}},
		{json(`"0123"]`, `"0123",]`), []string{"4: is not valid JSON: invalid character ',' at start of value; look for a trailing comma"}},
		{json(`"scopes"`, "// mine\n"+`"scopes"`), []string{"2: is not valid JSON: invalid character '/' at start of value; JSON has no comments"}},
		{json("}]}", ""), []string{"6: is not valid JSON: it ends in the middle"}},
		{json("}]}", "}]}\n\n{}"), []string{"8: has more text after the record"}},
		{json("é", "\xe9"), []string{"1: is not UTF-8"}},
		{json(`"scopes"`, "<<<<<<< HEAD\n"+`"scopes"`), []string{"2: has git's conflict markers"}},
		{[2]string{"catalog.json", " \n"}, []string{"1: is empty"}},
		{[2]string{"catalog.json", "[]"}, []string{"1: must be an object"}},
		{yaml("14", "1.9", "repo_path", "folder"), []string{`6: scopes[0].kind is "folder", but must be repo_path or`, "9: scopes[0].max_interval_days is 1.9, but must be a whole number"}},
		{yaml("0.5", ".nan"), []string{"10: scopes[0].churn.cap must be a number"}},
		{yaml("selector: api", "selector:"), []string{"7: scopes[0].selector must be text, not null"}},
		{yaml("    selector: api\n", ""), []string{"5: scopes[0].selector is missing"}},
		{yaml("version: 1.10", "version: 1\nversion: 2"), []string{"4: version is given twice"}},
		{yaml("Tides é", strings.Repeat("é", 201)), []string{"2: target has 201 characters; shorten it to 200"}},
		{yaml("selector: api", "selector: **/*.go"), []string{"7: is not valid YAML: did not find expected alphabetic or numeric character; quote a value that starts with *"}},
		{yaml("Tides é", "Tides: the sequel"), []string{"2: is not valid YAML: mapping values are not allowed"}},
		{yaml("catalog_id: ", "catalog_id:\u00a0"), []string{`2: is not valid YAML: mapping values are not allowed in this context; check the indentation, and quote a value that contains ": "; line 1 has a no-break space`}},
		{json(`{"catalog_id"`, "```json\n"+`{"catalog_id"`), []string{"1: is not valid JSON: invalid character '`' at start of value; remove the Markdown fence"}},
		{yaml("Tides é", "{{name}}"), []string{"2: has a key that is not text"}},
		{[2]string{"catalog.yaml", catalogYAML + "---\na: b\n"}, []string{"11: has a second YAML document"}},
	} {
		got := strings.Split(describe(open(t, map[string]string{c.file[0]: c.file[1]}).Catalog.Faults), "\n")
		if !slices.EqualFunc(got, c.want, strings.HasPrefix) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestLedgerLinesKnowTheirPlace(t *testing.T) {
	const fix = `{"id": "FX-1", "type": "fix", "fingerprint": "f", "at": "2026-03-09", "by": "me", "ref": "abc"}`
	records := open(t, map[string]string{
		"catalog.yaml":   catalogYAML,
		"ledger.jsonl":   "\ufeff" + fix + "\r\n\r\n  \r\n" + edited(fix, "2026-03-09", "2026-03-09T10:00") + "\r\n" + fix[:30],
		"ledger/b.jsonl": "\n" + edited(fix, `"ref"`, `"note"`),
	})
	var got []string
	for _, line := range records.Ledger {
		got = append(got, fmt.Sprintf("%s:%d %s", line.Path, line.Line, describe(line.Faults)))
	}
	want := []string{
		"ledger.jsonl:1 ",
		`ledger.jsonl:4 4: at "2026-03-09T10:00" has no time zone`,
		"ledger.jsonl:5 5: is not valid JSON",
		"ledger/b.jsonl:2 2: ref is missing; add it\n2: note belongs only where type is decision",
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got %q", got)
	}
}

func TestPages(t *testing.T) {
	records := open(t, map[string]string{
		"catalog.yaml":         catalogYAML,
		"content/a/b.md":       "\ufeff---\r\ntitle: 1.10\r\ntags: [x]\r\n---\r\nBody\r\n",
		"content/bad.md":       "---\ntags: x\ntitle: [a]\n---\n",
		"content/rule.md":      "---\n\nNo front matter.\n\n---\n",
		"content/.drafts/c.md": "", "content/logo.png": "",
	})
	var got []string
	for _, page := range records.Pages {
		got = append(got, fmt.Sprintf("%q %s", *page.Record, describe(page.Faults)))
	}
	want := []string{`{"a/b" "1.10" "Body\n"} `, `{"bad" "" ""} 3: title must be text, not a list`, `{"rule" "" "---\n\nNo front matter.\n\n---\n"} `}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestOtherFilesAreIgnored(t *testing.T) {
	files := map[string]string{"catalog.yaml": catalogYAML}
	for name := range strings.FieldsSeq(`README.md notes.json catalog.yaml~ catalog.json.bak runs/.gitkeep runs/README.md runs/.#RR-1.json
		runs/._RR-1.json runs/RR-1.json.swp runs/RR-1.json.orig runs/old/RR-1.json picks/SP-1.json~ ledger/notes.txt`) {
		files[name] = "not a record"
	}
	if r := open(t, files); len(r.RunNames)+len(r.Picks)+len(r.Ledger)+len(r.Catalog.Twins) > 0 || r.Log.Present() {
		t.Errorf("%+v", r)
	}
}

func TestRunsStreamInTheOrderAskedAndStopWhenLeft(t *testing.T) {
	records, err := workspace.Open(testenv.Dir(t, sample.Large(1, 3, 3, 200).Files()))
	if err != nil {
		t.Fatal(err)
	}
	names := slices.Clone(records.RunNames)
	slices.Reverse(names)
	var got []string
	for files, err := range records.Runs(names) {
		if err != nil || files.Evidence.Valid() == nil {
			t.Fatal(err, files.Evidence.Faults)
		}
		got = append(got, files.Run.Valid().ID)
		if len(got) == 90 {
			break
		}
	}
	if !slices.Equal(got, names[:90]) {
		t.Errorf("got %v", got)
	}
}

func TestLimitsAreRefusedByName(t *testing.T) {
	laughs, merges := "a0: &a0 [ha, ha, ha, ha]\n", "a0: &a0 {}\n"
	for i := 1; i < 25; i++ {
		before := strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9)
		laughs += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, before)
		merges += fmt.Sprintf("a%d: &a%d {<<: [%s]}\n", i, i, before)
	}
	nest := func(n int) string { return `{"a": ` + strings.Repeat("[", n) + strings.Repeat("]", n) + "}" }
	for _, c := range [][3]string{
		{"catalog.yaml", laughs, "YAML aliases"},
		{"catalog.yaml", merges, "YAML aliases"},
		{"catalog.yaml", "a: &a [*a]", "64 levels"},
		{"catalog.yaml", nest(100), "64 levels"},
		{"catalog.yaml", nest(20000), "64 levels"},
		{"catalog.json", nest(20000), "64 levels"},
		{"catalog.yaml", strings.Repeat("#", 8<<20+1), "8 MiB"},
	} {
		_, err := workspace.Open(testenv.Dir(t, map[string]string{c[0]: c[1]}))
		if err == nil || !strings.Contains(err.Error(), c[2]) || !strings.Contains(err.Error(), c[0]) {
			t.Errorf("%.40q: got %v, want the limit %q", c[1], err, c[2])
		}
	}
}

func TestNoLinkLeadsOutside(t *testing.T) {
	outside := testenv.Dir(t, map[string]string{"secret.md": "secret", "SP-1.json": "{}"})
	for link, target := range map[string]string{"content/secret.md": "secret.md", "picks": ".", "log.json": "SP-1.json"} {
		dir := testenv.Dir(t, map[string]string{"catalog.yaml": catalogYAML, "content/a.md": ""})
		if err := os.Symlink(filepath.Join(outside, target), filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
		if _, err := workspace.Open(dir); err == nil || !strings.Contains(err.Error(), filepath.FromSlash(link)) {
			t.Errorf("%s: got %v", link, err)
		}
	}
}

func TestAFolderInPlaceOfARecordIsNotAnAbsentRecord(t *testing.T) {
	_, err := workspace.Open(testenv.Dir(t, map[string]string{"catalog.yaml": catalogYAML, "log.json/x": ""}))
	if err == nil || !strings.Contains(err.Error(), "log.json") {
		t.Error(err)
	}
}

func TestAFolderWithNoCatalog(t *testing.T) {
	for _, dir := range []string{t.TempDir(), filepath.Join(t.TempDir(), "absent")} {
		if _, err := workspace.Open(dir); !errors.Is(err, workspace.ErrNoCatalog) {
			t.Errorf("%s: got %v", dir, err)
		}
	}
}
