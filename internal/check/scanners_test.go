package check

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rota/rota/internal/testenv"
)

// useLocalAdvisories gives osv-scanner a database for npm, and none for any other ecosystem.
func useLocalAdvisories(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	testenv.NpmAdvisories(t, filepath.Join(dir, "osv-scanner"), "left")
	t.Setenv("OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY", dir)
}

// offlineArgs keep a scanner from asking any service.
func offlineArgs(t *testing.T, preset string) []string {
	t.Helper()
	switch preset {
	case "govulncheck":
		return []string{"-db", testenv.GoAdvisories(t, t.TempDir(), "example.com/lib")}
	case "osv-scanner":
		return []string{"--offline"}
	}
	return nil
}

// calling returns a module in a folder, which calls a function of the vulnerable example.com/lib.
func calling(dir, function string) map[string]string {
	return map[string]string{
		dir + "go.mod":                        goMod + "\nrequire example.com/lib v1.0.0\n",
		dir + "main.go":                       "package main\n\nimport \"example.com/lib\"\n\nfunc main() { lib." + function + "() }\n",
		dir + "vendor/modules.txt":            "# example.com/lib v1.0.0\n## explicit\nexample.com/lib\n",
		dir + "vendor/example.com/lib/lib.go": "package lib\n\nfunc Bad() {}\n\nfunc Good() {}\n",
	}
}

func npmLock(version string) string {
	return fmt.Sprintf(`{"lockfileVersion": 3, "packages": {"": {}, "node_modules/left": {"version": %q}}}`, version)
}

func workflow(command string) string {
	return "on: issues\npermissions: {}\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - run: " + command + "\n"
}

// madeUpToken has the shape of a GitHub token. It is in two parts, so that no scanner finds it here.
const madeUpToken = "ghp" + "_Zq8rT2mKx7VbN4cLw9YhD3sFj6GpA1uEo5Ri"

func scannerCases() map[string]presetCase {
	type files = map[string]string
	injection, leak := workflow("echo ${{ github.event.issue.title }}"), "token = "+madeUpToken+"\n"
	leaks, want := oddNames(".txt", leak, ":1 github-pat", files{
		".gitleaks.toml": "[extend]\npath = 'conf/base.toml'\n", "conf/base.toml": "[extend]\nuseDefault = true\n[allowlist]\npaths = ['^made/']\n",
		".gitleaksignore": "known.txt:github-pat:1\n", "known.txt": leak, "made/x.txt": leak, "allowed.txt": madeUpToken + " # gitleaks:allow\n",
	})
	return map[string]presetCase{
		"gitleaks": {toolCase{leaks, want, files{".gitleaks.toml": "[["}}, files{"a.txt": "Text.\n"}},
		"zizmor": {toolCase{
			files{
				".github/workflows/café x.yml": injection, ".github/workflows/known.yml": injection, "other.yml": "a: 1\n",
				".github/zizmor.yml": "rules:\n  template-injection:\n    ignore: [known.yml]\n",
			},
			[]string{".github/workflows/café x.yml:7 zizmor/template-injection"},
			files{".github/workflows/bad.yml": "on: [\n"},
		}, files{".github/workflows/a.yml": workflow("echo")}},
		"govulncheck": {toolCase{
			with(with(calling("", "Bad"), calling("nested/", "Bad")), calling("unaffected/", "Good")),
			[]string{"go.mod:0 GO-2026-0001", "nested/go.mod:0 GO-2026-0001"},
			files{"bad.go": "package main\nvar _ = missing"},
		}, calling("", "Good")},
		"osv-scanner": {toolCase{
			files{
				"package-lock.json": npmLock("1.0.0"), "café x/package-lock.json": npmLock("1.1.0"), "empty/requirements.txt": "",
				"known/package-lock.json": npmLock("1.0.0"), "known/osv-scanner.toml": "[[IgnoredVulns]]\nid = 'TEST-2026-1'\n",
			},
			[]string{"café x/package-lock.json:0 TEST-2026-1", "package-lock.json:0 TEST-2026-1"},
			files{"bad/package-lock.json": "{"},
		}, files{"package-lock.json": npmLock("1.5.0")}},
	}
}

func TestSlowAScannerWithoutItsDatabaseIsNotComplete(t *testing.T) {
	useInstalledTools(t)
	useLocalAdvisories(t)
	cases := scannerCases()
	gone := testenv.GoAdvisories(t, t.TempDir(), "example.com/lib") + "/gone"
	if got := realTool(t, "govulncheck", "-db", gone).Run(t.Context(), project(t, cases["govulncheck"].clean)); got.Status != NotRun {
		t.Errorf("govulncheck is %s", got.Status)
	}
	// It ends as it does when all went well, with the findings of the ecosystems that it has.
	files := with(cases["osv-scanner"].files, map[string]string{"requirements.txt": "right==1.0.0\n"})
	if got := realTool(t, "osv-scanner").Run(t.Context(), project(t, files)); got.Status != Partial || !strings.Contains(got.Reason, "PyPI") {
		t.Errorf("osv-scanner is %s: %s", got.Status, got.Reason)
	}
}

func TestSlowGitleaksReadsOnlyTheScopeAndTellsWhatIsSuppressed(t *testing.T) {
	useInstalledTools(t)
	target := project(t, scannerCases()["gitleaks"].files)
	target.Files, target.Everywhere = []string{"allowed.txt", "café.txt", "known.txt", "made/x.txt"}, true
	got := realTool(t, "gitleaks").Run(t.Context(), target)
	const want = "[café.txt:1 github-pat] [allowed.txt:1 github-pat known.txt:1 github-pat]"
	if have := fmt.Sprint(places(got), places(Outcome{Findings: got.Suppressed})); have != want || !got.AllSuppressed {
		t.Errorf("is %s (%s), with %s", got.Status, got.Reason, have)
	}
	below := resolve(t, config{Use: "gitleaks", Dir: "[id]"}).Run(t.Context(), targetIn(t, target.Dir))
	if have := fmt.Sprint(places(below)); have != "[[id]/page.txt:1 github-pat]" {
		t.Errorf("in a folder it is %s (%s), with %s", below.Status, below.Reason, have)
	}
}
