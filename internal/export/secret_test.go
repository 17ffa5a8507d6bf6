package export

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/sample"
	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

const password = "hunter2"

// quoting returns a finding whose title and marks give its line away.
func quoting(check, fingerprint, rule string, line int) sample.Finding {
	return sample.Finding{Check: check, Fingerprint: fingerprint, Details: rules.Details{
		Severity: rules.P1, Title: "key = " + password, Rule: rule, Path: "api/keys.py", Line: line, Marks: rules.Marks{Text: password},
	}}
}

func runs(w *sample.Workspace, reports ...[]sample.Finding) *sample.Workspace {
	for _, seen := range reports {
		w.Wait(1)
		w.Run("repo:api", sample.Report{Manual: true, Seen: seen})
	}
	return w
}

func withChecks(checks map[string]rules.CheckConfig) *sample.Workspace {
	w := sample.New(sample.Start, 1, sample.Catalog(sample.Folder("api", "leaks", "lint", "ruff")))
	w.Config = &rules.Config{Format: 2, Checks: checks}
	return w
}

// leaky has a check that was marked as secret after its runs. The last no longer sees the finding.
func leaky() *sample.Workspace {
	seen := append(sample.Lint("plain"), quoting("leaks", "key", "K1", 3))
	w := withChecks(map[string]rules.CheckConfig{"leaks": {Secret: true}})
	w.AllAsChanges = true
	return runs(w, seen, seen, sample.Lint("plain"))
}

func expectNoSecret(t *testing.T, dir string) {
	t.Helper()
	for name, text := range testenv.Files(t, dir) {
		if strings.Contains(text, password) {
			t.Errorf("%s has the secret", name)
		}
	}
}

func TestTheExportHidesWhatTheSiteHides(t *testing.T) {
	t.Parallel()
	key, marked, harmless := quoting("lint", "key", "K1", 3), quoting("lint", "key", "K1", 3), quoting("lint", "key", "K1", 9)
	marked.Title, marked.Marks = "Possible secret; the message is not recorded", rules.Marks{Secret: true, Test: "its name"}
	harmless.Title, harmless.Marks = "It is on another line now", rules.Marks{Text: "1234"}
	plain := sample.Lint("plain")[0]
	for name, c := range map[string]struct {
		workspace *sample.Workspace
		hidden    int
	}{
		"secret":       {leaky(), 2},
		"secret_rules": {runs(withChecks(map[string]rules.CheckConfig{"lint": {SecretRules: []string{"K*"}}}), []sample.Finding{key, plain}), 1},
		"a preset":     {runs(withChecks(nil), []sample.Finding{quoting("ruff", "key", "S105", 3), plain}), 1},
		"a later mark": {runs(withChecks(nil), []sample.Finding{key, plain}, []sample.Finding{marked}, []sample.Finding{harmless}), 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := testenv.Dir(t, c.workspace.Files())
			result, out := exported(t, dir)
			expectNoSecret(t, out)
			if result.HiddenTitles != c.hidden {
				t.Errorf("it hid %d titles, want %d", result.HiddenTitles, c.hidden)
			}
			if diff := cmp.Diff(siteOf(t, dir), siteOf(t, out)); diff != "" {
				t.Errorf("the site (-workspace +export):\n%s", diff)
			}
		})
	}
}

func TestTheNeighboursOfASecretDoNotGiveItAway(t *testing.T) {
	t.Parallel()
	nextLine := quoting("lint", "next", "L1", 4)
	nextLine.Title, nextLine.Marks = "The next line", rules.Marks{Text: "1234", Around: password}
	w := withChecks(map[string]rules.CheckConfig{"leaks": {Secret: true}})
	runs(w, []sample.Finding{quoting("leaks", "key", "K1", 3), quoting("lint", "long", "L2", 3), nextLine})
	result, out := exported(t, testenv.Dir(t, w.Files()))
	expectNoSecret(t, out)
	if got := parse[rules.Evidence](t, testenv.Read(t, out, "evidence/RR-1.json")).Details["next"]; got.Title != nextLine.Title || result.HiddenTitles != 2 {
		t.Errorf("it hid %d titles, and left %+v", result.HiddenTitles, got)
	}
}

func TestEvidenceThatTheHistoryLacksIsHiddenToo(t *testing.T) {
	t.Parallel()
	w := leaky()
	w.AllAsChanges = false
	w.Evidence["RR-9"] = w.Evidence["RR-1"]
	clear(w.Runs)
	_, out := exported(t, testenv.Dir(t, w.Files()))
	expectNoSecret(t, out)
	testenv.Read(t, out, "evidence/RR-9.json")
}
