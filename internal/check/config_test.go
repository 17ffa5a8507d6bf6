package check

import (
	"maps"
	"path/filepath"
	"testing"

	"github.com/rota/rota/internal/testenv"
	"github.com/rota/rota/rules"
)

// digestBelow returns a check's digest in the folder apps/svc of a repository. The files are named from that folder.
func digestBelow(t *testing.T, c *Check, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "repo", "apps", "svc")
	testenv.Write(t, filepath.Join(dir, "README"), "")
	for name, content := range files {
		testenv.Write(t, filepath.Join(dir, name), content)
	}
	target := targetIn(t, dir)
	target.Prefix = "apps/svc/"
	digest, err := c.configDigest(target)
	must(err)
	return digest
}

func TestConfigCountsWhereverTheToolLooks(t *testing.T) {
	type files = map[string]string
	ruff, pytest, markdownlint := config{Use: "ruff"}, config{Use: "pytest"}, config{Use: "markdownlint"}
	own := config{Config: []string{".lintrc", "../shared/*.yml", "../../../far", "conf/lint"}}
	tox := files{"tox.ini": "[tox]\nenvlist = a\n[pytest]\naddopts =\n  -x\n"}
	for _, test := range []struct {
		entry         config
		before        files
		file, content string
		changes       bool
	}{
		{ruff, nil, "../ruff.toml", "", true},
		{ruff, nil, "../../pyproject.toml", "[tool.ruff]\n", true},
		{ruff, nil, "../../pyproject.toml", "[tool.other]\n", false},
		{ruff, nil, "../other/ruff.toml", "", false},
		{ruff, nil, "../../../ruff.toml", "", false},
		{ruff, files{"a/ruff.toml": "extend = '../base.toml'"}, "base.toml", "", true},
		{ruff, files{"ruff.toml": "# extend = 'base.toml'"}, "base.toml", "", false},
		{ruff, files{"ruff.toml": "extend = '../../../base.toml'"}, "../../../base.toml", "", false},
		{ruff, files{"../../pyproject.toml": "[tool.ruff]\nextend = \"lint/a.toml\"", "../../lint/a.toml": "extend = 'b.toml'"}, "../../lint/b.toml", "extend = 'a.toml'", true},
		{pytest, nil, "../../pytest.ini", "", true},
		{pytest, nil, "setup.cfg", "[metadata]\nname = a\n", false},
		{pytest, nil, "../setup.cfg", "[tool:pytest]\n", true},
		{pytest, tox, "tox.ini", "[pytest] ; tests\r\n# Stop early.\r\naddopts =\r\n  -x\r\n\r\n[tox]\r\nenvlist = b\r\n", false},
		{pytest, tox, "tox.ini", "[pytest]\naddopts =\n  -x\n  -k slow\n", true},
		{config{Use: "pytest", Config: []string{}}, nil, "tox.ini", "[pytest]\n", false},
		{config{Use: "golangci-lint"}, nil, "a/.golangci.yml", "", true},
		{config{Use: "golangci-lint"}, nil, "../../.golangci.toml", "", true},
		{config{Use: "staticcheck"}, nil, "../staticcheck.conf", "", true},
		{config{Use: "shellcheck"}, nil, "../../.shellcheckrc", "", true},
		{config{Use: "eslint"}, nil, "../../eslint.config.mjs", "", true},
		{config{Use: "eslint"}, files{"eslint.config.js": "import base from '../base.mjs';"}, "../base.mjs", "", true},
		{config{Use: "eslint"}, files{"eslint.config.js": "require('./package.json')"}, "package.json", "{}", false},
		{markdownlint, nil, "../.markdownlintrc", "", true},
		{markdownlint, nil, "../.markdownlint.json", "", false},
		{markdownlint, files{".markdownlint.json": `{"extends": "../style.json"}`}, "../style.json", "", true},
		{markdownlint, files{".markdownlint.yml": "extends: style.yml\n"}, "style.yml", "", true},
		{own, nil, "../../.lintrc", "", true},
		{own, nil, "../shared/a.yml", "", true},
		{own, nil, "../../shared/a.yml", "", false},
		{own, nil, "../conf/lint", "", false},
		{own, nil, "../../../far", "", false},
	} {
		c, after := resolve(t, test.entry), files{}
		maps.Copy(after, test.before)
		after[test.file] = test.content
		if changed := digestBelow(t, c, test.before) != digestBelow(t, c, after); changed != test.changes {
			t.Errorf("%s with %v, then %s as %q: changed is %t", test.entry.Use, test.before, test.file, test.content, changed)
		}
	}
}

func TestAFileThatAlsoConfigRepeatsCountsOnce(t *testing.T) {
	for name, file := range map[string]string{"golangci-lint": ".golangci.yml", "markdownlint": ".markdownlintrc"} {
		c := resolve(t, config{Use: name})
		listed := resolve(t, config{Use: name, Config: c.entry.Config}) // This leaves out also_config.
		if files := map[string]string{file: "{}"}; digestBelow(t, c, files) != digestBelow(t, listed, files) {
			t.Errorf("also_config changes the digest of %s", name)
		}
	}
}

func TestKeysThatDoNotChangeACheck(t *testing.T) {
	plain := rules.CheckConfig{Run: []string{"scan"}}
	marked := rules.CheckConfig{Run: plain.Run, Secret: true, SecretRules: []string{"S*"}, IgnoreSuppressions: []string{"--all"}}
	if digestBelow(t, resolve(t, plain), nil) != digestBelow(t, resolve(t, marked), nil) {
		t.Error("they change the digest")
	}
}
