package detect

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rota/rota/internal/testenv"
)

func read(prefix string, files map[string]string) *Project {
	top := fstest.MapFS{}
	var names []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		top[name] = &fstest.MapFile{Data: []byte(files[name])}
		if rest, inside := strings.CutPrefix(name, prefix); inside {
			names = append(names, rest)
		}
	}
	return Read(top, prefix, names)
}

// describe writes all that was found, in the form of the comment of a file in testdata.
func describe(p *Project) string {
	var text strings.Builder
	for _, c := range p.Checks {
		fmt.Fprintf(&text, "%s in %s", c.Name, c.Source)
		entry := c.Config
		for _, key := range [][]string{
			{"dir", entry.Dir}, {"files", entry.Files}, append([]string{"exclude"}, entry.Exclude...),
			append([]string{"args"}, entry.Args...), append([]string{"env"}, entry.Env...),
		} {
			if value := strings.Join(key[1:], " "); value != "" {
				fmt.Fprintf(&text, "; %s %s", key[0], value)
			}
		}
		for _, installed := range c.Copies {
			fmt.Fprintf(&text, "\n  %s", strings.TrimSpace(installed.version()+" $ "+installed.Advice))
		}
		text.WriteString("\n")
	}
	if p.NoPreset != nil {
		fmt.Fprintln(&text, "no preset:", strings.Join(p.NoPreset, " "))
	}
	for _, note := range p.Notes {
		fmt.Fprintln(&text, "note:", note)
	}
	return text.String()
}

func inUTF16(text string) string {
	encoded := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = append(encoded, byte(unit&0xff), byte(unit>>8))
	}
	return string(encoded)
}

// Each file in testdata is a repository. Its comment has a line that says what it is about, and then what is to be found.
func TestRead(t *testing.T) {
	saved := map[string]func(string) string{
		"plain":     func(text string) string { return text },
		"Windows":   func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"CR":        func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"UTF-16":    inUTF16,
		"no ending": func(text string) string { return strings.TrimSuffix(text, "\n") },
	}
	for name, text := range testenv.Files(t, "testdata") {
		archive := txtar.Parse([]byte(text))
		_, want, _ := strings.Cut(string(archive.Comment), "\n")
		for how, save := range saved {
			files, prefix := map[string]string{}, ""
			for _, file := range archive.Files {
				files[file.Name] = save(string(file.Data))
				if dir, ok := strings.CutSuffix(file.Name, "WORKSPACE"); ok {
					prefix = dir
				}
			}
			if diff := cmp.Diff(want, describe(read(prefix, files))); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", name, how, diff)
				break
			}
		}
	}
}

func TestCommands(t *testing.T) {
	for script, want := range map[string]string{
		`echo ruff check src`:                            "",
		`# ruff check src`:                               "",
		`python tool.py ruff`:                            "",
		`python -m other ruff`:                           "",
		`ruff --version; which ruff`:                     "",
		`uv run --with ruff python x.py`:                 "",
		`pip install ruff && ruff format src`:            "",
		`pip uninstall ruff`:                             "",
		`ruff check .`:                                   "ruff in lint.sh",
		`ruff check src $(git ls-files)`:                 "ruff in lint.sh",
		`ruff check --cache-dir src --fix`:               "ruff in lint.sh",
		`ruff check --config {temp} --select "$(x)"`:     "ruff in lint.sh",
		`uv run --group lint -- ruff check ./src/`:       "ruff in lint.sh; files src/**/*.{py,pyi}",
		`python3.12 -W error -m ruff check src a.py`:     "ruff in lint.sh; files {src/**/*.{py,pyi},a.py}",
		`D=src; if true; then .venv/bin/ruff "$D"; fi`:   "ruff in lint.sh; files src/**/*.{py,pyi}",
		`ruff check src; ruff check '[id]'`:              `ruff in lint.sh; files {src,\[id\]}/**/*.{py,pyi}`,
		`ruff check 'src/*.py' missing`:                  "ruff in lint.sh; files src/*.py",
		`(cd src && true); sh -c 'ruff --select=S'`:      "ruff in lint.sh; args --select S",
		`cd src && ruff check`:                           "ruff in lint.sh; dir src",
		`cd .. && cd /tmp && ruff check`:                 "ruff in lint.sh",
		`ruff --preview --select E; ruff --preview`:      "ruff in lint.sh; args --preview",
		`MYPYPATH=src OTHER=thing1 mypy --strict -p src`: "mypy in lint.sh; dir .; args --strict -p src; env MYPYPATH=src",
	} {
		got, _, _ := strings.Cut(describe(read("", map[string]string{"lint.sh": script, "a.py": "", "src/b.py": "", "[id]/c.py": ""})), "\n")
		if got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestLockFilesOfNode(t *testing.T) {
	for _, test := range []struct{ file, text, command string }{
		{"package-lock.json", `{"packages": {"node_modules/x/node_modules/mocha": {"version": "9.0.0"}, "node_modules/mocha": {"version": "11.1.0"}}}`,
			"npm ci"},
		{"package-lock.json", `{"dependencies": {"mocha": {"version": "11.1.0"}}}`, "npm ci"},
		{"pnpm-lock.yaml", "a: 1\n---\nimporters:\n  .:\n    devDependencies:\n      mocha: {version: 11.1.0(x@1.0.0)}\n",
			"pnpm install --frozen-lockfile"},
		{"yarn.lock", "mocha@^9:\n  version \"9.0.0\"\n\nmocha@*, mocha@^11:\n  version \"11.1.0\"\n", "yarn install --frozen-lockfile"},
		{"yarn.lock", "# A comment\n__metadata:\n  version: 8\n\n\"mocha@npm:^11, mocha@npm:^11.1\":\n  version: 11.1.0\n", "yarn install --immutable"},
		{"bun.lock", "{\n  \"packages\": {\n    \"mocha\": [\"mocha@11.1.0\", \"\"],\n  },\n}", "bun install --frozen-lockfile"},
	} {
		p := read("", map[string]string{"package.json": `{"devDependencies": {"mocha": "^11"}}`, "a.js": "", test.file: test.text})
		if got, want := describe(p), "mocha in package.json\n  11.1.0 $ "+test.command+"\n"; got != want {
			t.Errorf("%s: got %q, want %q", test.file, got, want)
		}
	}
}

func TestMismatch(t *testing.T) {
	installed := Copy{pin: sign{file: "uv.lock", versions: []string{"1.9.3", "1.10"}}, lowest: "1.2"}
	for printed, want := range map[string]string{
		"tool 1.9.3": "", "v1.10.7 (compiled)": "", "dev": "",
		"tool 1.9.4": "it is 1.9.4, but uv.lock has 1.10", "1.1.0": "it is 1.1.0, but its preset needs 1.2 or later",
	} {
		if got := installed.Mismatch(printed); got != want {
			t.Errorf("%s: got %q, want %q", printed, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"A=$A$A; A = $(A)$(A)\nlint:\n\truff $(A) <(x) ${B:=c} $((1/0))", "[testenv]\ncommands = mypy -", "a: &a [*a]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		files := map[string]string{"a.py": ""}
		for name := range strings.FieldsSeq(`lint.sh Makefile justfile tox.ini noxfile.py pyproject.toml package.json go.mod requirements.txt
			.gitlab-ci.yml .pre-commit-config.yaml`) {
			files[name] = text
		}
		if got := describe(read("", files)); strings.Contains(got, "args "+unknown) {
			t.Errorf("an unknown argument was kept: %s", got)
		}
	})
}
