package owners

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

const (
	onGitHub = "https://github.com/acme/shop"
	onGitLab = "https://gitlab.com/acme/shop"
)

func read(address string, files map[string]string) (ByFile, []string) {
	repository := fstest.MapFS{}
	for name, text := range files {
		repository[name] = &fstest.MapFile{Data: []byte(text)}
	}
	file := Read(repository, "", rules.Config{RepoURL: address})
	return file.ByFile, file.Warnings
}

func expectOwners(t *testing.T, byFile ByFile, want map[string]string) {
	t.Helper()
	for file, owners := range want {
		if got := strings.Join(byFile(file), " "); got != owners {
			t.Errorf("%s has the owners %q, want %q", file, got, owners)
		}
	}
}

func TestPatterns(t *testing.T) {
	for _, c := range []struct {
		pattern, file  string
		gitHub, gitLab bool
	}{
		{"*", "a/.b", true, true},
		{"/*", "a/b", false, false},
		{"/", "a/b", false, true},
		{"*.js", "a/b.js", true, true},
		{"*.js", "a/b.JS", false, false},
		{"?.js", "é.js", true, true},
		{"ab*ba", "aba", false, false},
		{"docs/*", "docs/a.md", true, true},
		{"docs/*", "docs/api/a.md", false, false},
		{"docs/*", "lib/docs/a.md", false, true},
		{"docs/*/", "docs/api/v1/a.md", true, true},
		{"apps/", "lib/apps/a/b", true, true},
		{"apps/", "apps", false, false},
		{"/apps/", "lib/apps/a", false, false},
		{"/apps", "apps/a", true, false},
		{"**/logs", "a/logs/b/c", true, false},
		{"/docs/**", "docs/a", true, true},
		{"/docs/**", "docs/a/b", true, false},
		{"/docs/**", "docs", false, false},
		{"/docs/**/index.md", "docs/index.md", true, true},
		{"/docs/**/**/index.md", "docs/a/b/index.md", true, true},
		{`my\ files/`, "my files/a", true, true},
		{`/app/\[id\]/`, "app/[id]/page.tsx", true, true},
		{`a\*`, "ab", false, false},
		{"/{a,b}.go", "a.go", false, false},
		{"/{a,b}.go", "{a,b}.go", true, true},
		{"c#/", "c#/a", true, true},
		{`\#notes`, "#notes", false, true},
		{"*.[ch]", "a.h", false, true},
		{"*.[!ch]", "a.h", false, false},
		{"*.[!ch]", "a.o", false, true},
	} {
		for address, want := range map[string]bool{onGitHub: c.gitHub, onGitLab: c.gitLab} {
			byFile, _ := read(address, map[string]string{"CODEOWNERS": c.pattern + " @a\n"})
			if got := byFile(c.file) != nil; got != want {
				t.Errorf("at %s, %s matches %s: %t", address, c.pattern, c.file, got)
			}
		}
	}
}

const gitHubFile = `# Who owns what
*            @acme/all
*.py         @Ada dev@example.org @ada # and not @bob
/vendor/
/api/        @ADA	@acme/api
/api/old/    acme/api
!/api/new/   @bob
[Docs]       @bob
`

func TestGitHub(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(gitHubFile)
	for name, text := range map[string]string{
		"plain": gitHubFile, "BOM and CRLF": "\ufeff" + strings.ReplaceAll(gitHubFile, "\n", "\r\n"), "UTF-16": utf16,
		"a comment in Latin-1": strings.Replace(gitHubFile, "Who", "Wh\xf6", 1),
	} {
		t.Run(name, func(t *testing.T) {
			byFile, warnings := read(onGitHub, map[string]string{"CODEOWNERS": text})
			expectOwners(t, byFile, map[string]string{
				"README": "@acme/all", "lib/a.py": "@Ada dev@example.org", "vendor/a.py": "",
				"api/a.py": "@Ada @acme/api", "api/old/a.py": "@Ada @acme/api", "api/new/a.py": "@Ada @acme/api",
				"../outside.py": "", "/etc/a.py": "",
			})
			if len(warnings) != 3 || !strings.HasPrefix(warnings[0], `CODEOWNERS:6: this line is skipped: "acme/api" is not`) {
				t.Errorf("the warnings are %q", warnings)
			}
		})
	}
}

func TestGitLab(t *testing.T) {
	byFile, warnings := read(onGitLab, map[string]string{"CODEOWNERS": `* @all
!*.lock
/keep.lock @too-late

[Docs][2] @writers @acme/docs/leads
docs/
*.txt # plain text
/docs/api/ @api nobody @@Maintainers # ask @ada.
/docs/typo/ writers

^[Database] @dba
db/
!/db/seeds/

[DOCS]
/docs/old/
/docs/db/ @ALL,dev@example.org
[Broken heading
`})
	expectOwners(t, byFile, map[string]string{
		"a.go": "@all", "keep.lock": "", "db/a.lock": "@dba", "db/seeds/a.sql": "@all",
		"db/a.txt": "@all @writers @acme/docs/leads @dba", "docs/api/a.md": "@all @api @@Maintainer @ada",
		"docs/old/a.md": "@all", "docs/typo/a.md": "@all", "docs/db/a.md": "@all dev@example.org @dba",
	})
	for _, line := range []string{`:8: "nobody" is skipped`, `:9: "writers" is skipped`, ":18: this line is skipped"} {
		if !strings.Contains(strings.Join(warnings, "\n"), line) {
			t.Errorf("no warning has %q: %q", line, warnings)
		}
	}
}

func TestWhichFileIsReadAndHow(t *testing.T) {
	for _, c := range []struct {
		address, files, want string
		asGitLab             bool
	}{
		{onGitHub, "docs/CODEOWNERS CODEOWNERS .github/CODEOWNERS .gitlab/CODEOWNERS", ".github/CODEOWNERS", false},
		{onGitHub, "docs/CODEOWNERS CODEOWNERS .gitlab-ci.yml", "CODEOWNERS", false},
		{onGitHub, ".gitlab/CODEOWNERS", ".gitlab/CODEOWNERS", true},
		{onGitLab, "docs/CODEOWNERS CODEOWNERS .github/CODEOWNERS .gitlab/CODEOWNERS", "CODEOWNERS", true},
		{onGitLab, "docs/CODEOWNERS .gitlab/CODEOWNERS", "docs/CODEOWNERS", true},
		{onGitLab, ".github/CODEOWNERS", ".github/CODEOWNERS", false},
		{"https://git.example.org/a/b/-/tree/main/app", "CODEOWNERS", "CODEOWNERS", true},
		{"", "CODEOWNERS .gitlab/CODEOWNERS", "CODEOWNERS", true},
		{"", "docs/CODEOWNERS .gitlab-ci.yml", "docs/CODEOWNERS", true},
		{"", "docs/CODEOWNERS CODEOWNERS/a", "docs/CODEOWNERS", false},
	} {
		files := map[string]string{}
		for name := range strings.FieldsSeq(c.files) {
			files[name] = "* " + strings.ReplaceAll(name, "/", ".") + "@example.org\nb/c @anywhere\n"
		}
		byFile, _ := read(c.address, files)
		if got := byFile("x"); !slices.Equal(got, []string{strings.ReplaceAll(c.want, "/", ".") + "@example.org"}) {
			t.Errorf("%+v: the owners are %s", c, got)
		}
		if asGitLab := byFile("a/b/c")[0] == "@anywhere"; asGitLab != c.asGitLab {
			t.Errorf("%+v: read as GitLab does: %t", c, asGitLab)
		}
	}
	byFile, _ := read("", map[string]string{"CODEOWNERS": "* @a\n[Docs] @b\n*.md\n"})
	expectOwners(t, byFile, map[string]string{"a.md": "@a @b"})
	if byFile, warnings := read(onGitHub, map[string]string{"lib/CODEOWNERS": "* @a"}); byFile != nil || warnings != nil {
		t.Errorf("a file in another folder is read, with the warnings %q", warnings)
	}
}

func TestLimits(t *testing.T) {
	byFile, warnings := read(onGitHub, map[string]string{".github/CODEOWNERS": strings.Repeat("* @a\n", sizeLimit/5+1), "CODEOWNERS": "* @b"})
	if byFile != nil || len(warnings) != 1 || !strings.Contains(warnings[0], ".github/CODEOWNERS is not used: it must be under 3 MB") {
		t.Errorf("the warnings of a large file are %q", warnings)
	}
	_, warnings = read(onGitHub, map[string]string{"CODEOWNERS": strings.Repeat("*\u00a0@a\n", 500)})
	if len(warnings) != maxWarnings+1 || warnings[maxWarnings] != "CODEOWNERS has 490 more problems" {
		t.Errorf("the warnings of many bad lines are %q", warnings)
	}
	// Backtracking would never finish this.
	byFile, _ = read(onGitHub, map[string]string{"CODEOWNERS": strings.Repeat("**/a/", 50) + "b @a"})
	expectOwners(t, byFile, map[string]string{strings.Repeat("a/", 200) + "c": "", strings.Repeat("a/", 200) + "b": "@a"})
}

func TestPathsStartAtTheFolderAndNamesFollowTheSettings(t *testing.T) {
	config := rules.Config{Scopes: map[string]rules.ScopeConfig{"repo:api": {Owner: "@Acme/API"}, "repo:web": {}}}
	file := Read(fstest.MapFS{"CODEOWNERS": {Data: []byte("/api/ @top\n/shop/api/ @acme/api\n")}}, "shop/", config)
	expectOwners(t, file.ByFile, map[string]string{"api/a.go": "@Acme/API", "../api/a.go": "@top"})
	if !slices.Equal(file.Names, []string{"@Acme/API", "@top"}) {
		t.Errorf("the names are %q", file.Names)
	}
}

// GitHub says that its patterns are those of .gitignore, so git is the judge of all but the exception, docs/*.
func TestGitHubsPatternsMatchWhatGitIgnores(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(parts ...string) string {
		chosen := make([]string, 1+random.IntN(3))
		for i := range chosen {
			chosen[i] = parts[random.IntN(len(parts))]
		}
		return strings.Join(chosen, "/")
	}
	var files []string
	for range 60 {
		files = append(files, join("a", "b", "ab", "a.go", ".b"))
	}
	dir := t.TempDir()
	if err := exec.CommandContext(t.Context(), "git", "init", "-q", dir).Run(); err != nil { //nolint:gosec // The test makes the arguments.
		t.Fatal(err)
	}
	for range 150 {
		pattern := []string{"", "/"}[random.IntN(2)] + join("a", "b", "*", "**", "a*", "*b", "?", "*.go") + []string{"", "/"}[random.IntN(2)]
		if strings.HasSuffix(pattern, "/*") {
			continue
		}
		testenv.Write(t, dir+"/.gitignore", pattern+"\n")
		args := append([]string{"-C", dir, "-c", "core.excludesFile=", "check-ignore"}, files...)
		git := exec.CommandContext(t.Context(), "git", args...) //nolint:gosec // The test makes the arguments.
		out, _ := git.Output()                                  // It fails if nothing is ignored.
		byFile, _ := read(onGitHub, map[string]string{"CODEOWNERS": pattern + " @a"})
		for _, file := range files {
			if ignored := slices.Contains(strings.Fields(string(out)), file); ignored != (byFile(file) != nil) {
				t.Fatalf("for git, %s matches %s: %t", pattern, file, ignored)
			}
		}
	}
}

// BenchmarkOwners reads 5,000 patterns, and finds the owners of 50,000 files.
func BenchmarkOwners(b *testing.B) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, "/src/p%d/ @t%[1]d\nm%[1]d/ @m\n*.e%[1]d @e\n/src/**/f%[1]d_*.go @f\n**/p%[1]d/*/test* @q\n", i)
	}
	files := make([]string, 50_000)
	for i := range files {
		files[i] = fmt.Sprintf("src/p%d/m%d/f%d_x.go", i%1000, i%1700, i)
	}
	for b.Loop() {
		byFile, _ := read(onGitHub, map[string]string{"CODEOWNERS": text.String()})
		for _, file := range files {
			if byFile(file) == nil {
				b.Fatal(file, "has no owner")
			}
		}
	}
}
