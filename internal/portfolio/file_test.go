package portfolio

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/disk"
	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/internal/testenv"
)

func read(t *testing.T, text string) (dir string, f *File, err error) {
	t.Helper()
	dir = disk.RealPath(testenv.Dir(t, map[string]string{"all/portfolio.yaml": text}))
	f, err = Read(filepath.Join(dir, "all", "portfolio.yaml"))
	return dir, f, err
}

func TestAFileIsReadAsPeopleSaveIt(t *testing.T) {
	const text = `projects:
  - {name: api, path: ..\api\.review\}
  - {name: 2048, git: "https://example.org/acme/web.git", group: 1.10, dir: ./apps/web/.review/}
  - {name: jobs, git: "git@example.org:acme/jobs.git", branch: rota-records, dir: ., group: Tools}
  - {name: near, git: ../near.git, group: tools}
`
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		dir, got, err := read(t, saved)
		want := &File{Projects: []Project{
			{Name: "api", Path: filepath.Join(dir, "api", ".review")},
			{Name: "2048", Git: "https://example.org/acme/web.git", Group: "1.10", Dir: "apps/web/.review"},
			{Name: "jobs", Git: "git@example.org:acme/jobs.git", Branch: "rota-records", Dir: ".", CheckoutAt: ".review", Group: "Tools"},
			{Name: "near", Git: filepath.Join(dir, "near.git"), Dir: ".review", Group: "Tools"},
		}}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
}

func TestABadFileIsRefusedWithItsLineAndNoCredential(t *testing.T) {
	const start = "projects:\n  - {name: api, path: a}\n  - "
	for text, want := range map[string]string{
		"":                                                                    ":1: ",
		"projects: []":                                                        ":1: projects must have at least one item",
		start + "{name: API, path: b}":                                        `:3: projects[1].name is "API", which is taken by the project api`,
		start + "{name: ../up, path: b}":                                      `:3: projects[1].name is "../up", but must be`,
		start + "{name: Assets, path: b}":                                     "would collide",
		start + "{name: b}":                                                   ":3: projects[1] needs path",
		start + "{name: b, pth: b}":                                           ":3: projects[1].pth",
		start + "{name: b, path: b, git: c}":                                  "has both",
		start + "{name: b, path: b, dir: c}":                                  "only with git",
		start + "{name: b, git: --upload-pack=x}":                             "hyphen",
		start + "{name: b, git: c, branch: 'x:y'}":                            "not the name of a branch",
		start + "{name: b, git: c, dir: a/../../x}":                           "must be a folder of the repository",
		start + "{name: b, git: c, dir: /etc}":                                "must be a folder of the repository",
		start + "{name: b, git: c, dir: .git}":                                "must be a folder of the repository",
		start + "{name: b, git: c, checkout_at: x}":                           "goes only with",
		start + "{name: b, git: c, dir: ., checkout_at: ..}":                  "must be a folder of the repository",
		start + "{name: b, path: 'https://s3cret@example.org/b'}":             "write git in place of path",
		start + "{name: b, git: s3cret@example.org/b}":                        "is neither like",
		start + "{name: 'https://s3cret" + strings.Repeat("x", 99) + "@a/b'}": "projects[1].name",
		start + "https://s3cret@example.org/b":                                ":3: projects[1] ",
		start + "{name: b, 'https://s3cret@example.org/b'}":                   ":3: projects[1]",
		start + "{name: b, path: b}\nbase_url: https://s3cret@example.org":    ":4: base_url is published",
		start + strings.Repeat("{name: b}\n  - ", mostProjects) + "{name: c}": "lists over 5000",
		start + "{name: b, path: ~/b}":                                        "only a shell expands",
		strings.Repeat("#", format.MaxYAMLBytes+1):                            "portfolio.yaml: the file ",
	} {
		if _, _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%.100q gives %v, want %q", text, err, want)
		}
	}
}
