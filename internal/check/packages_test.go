package check

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rota/rota/internal/testenv"
)

func TestWhereANodeToolRuns(t *testing.T) {
	t.Parallel()
	const (
		lints     = `{"scripts": {"lint": "tsc && eslint ."}}`
		workspace = `{"workspaces": ["p/*", "!p/out"], "scripts": {"lint": "turbo lint"}}`
		lintsAll  = "\uFEFF" + `{"workspaces": {"packages": ["p/*"]}, "scripts": {"lint": "eslint ."}}`
	)
	type files = map[string]string
	for name, test := range map[string]struct {
		config
		files files
		want  string
	}{
		"only one folder has it":    {config{}, files{"p/a/eslint.config.js": ""}, "p/a"},
		"no folder has it":          {config{}, files{}, "."},
		"a fixture":                 {config{}, files{"eslint.config.js": "", "p/a/eslint.config.js": ""}, ". whole"},
		"a leftover .eslintrc":      {config{}, files{"eslint.config.js": "", "p/a/.eslintrc": ""}, "."},
		"eslintrc files cascade":    {config{}, files{"package.json": `{"eslintConfig": {}}`, "p/a/.eslintrc.yml": ""}, ". whole"},
		"a member":                  {config{}, files{"package.json": workspace, "eslint.config.js": "", "p/a/package.json": "{}", "p/a/eslint.config.js": ""}, ".; p/a"},
		"a member of pnpm":          {config{}, files{"pnpm-workspace.yaml": "packages: [./p/*/]", ".eslintrc": "", "p/a/package.json": "{}", "p/a/.eslintrc": ""}, ". whole; p/a whole"},
		"a folder that is left out": {config{}, files{"package.json": workspace, "eslint.config.js": "", "p/out/package.json": "{}", "p/out/eslint.config.js": ""}, ". whole"},
		"the top lints a member":    {config{}, files{"package.json": lintsAll, ".eslintrc": "", "p/a/package.json": "{}", "p/a/.eslintrc": ""}, ". whole"},
		"a member lints itself":     {config{}, files{"package.json": lintsAll, "eslint.config.js": "", "p/a/package.json": lints, "p/a/eslint.config.js": ""}, ".; p/a"},
		"a template":                {config{}, files{"package.json": lints, "eslint.config.js": "", "p/a/package.json": lints, "p/a/eslint.config.js": ""}, ". whole"},
		"arguments":                 {config{Args: []string{"-c", "x.js"}}, files{"package.json": workspace, "p/a/package.json": lints, "p/a/.eslintrc": ""}, "."},
		"a dir":                     {config{Dir: "./p/"}, files{"eslint.config.js": ""}, "p"},
		"tests need only a script":  {config{Use: "vitest"}, files{"package.json": workspace, "p/a/package.json": `{"scripts": {"test": "vitest run"}}`}, "p/a"},
	} {
		if test.Use == "" {
			test.Use = "eslint"
		}
		maps.Copy(test.files, files{"a.js": "", "p/a/a.js": "", "p/out/a.js": ""})
		c, target := resolve(t, test.config), project(t, test.files)
		var got []string
		for _, root := range c.roots(target, filter(target.Files, c.Takes)) {
			if _, whole := c.inRoot(target, root); whole {
				root.dir += " whole"
			}
			got = append(got, root.dir)
		}
		if strings.Join(got, "; ") != test.want {
			t.Errorf("%s: runs in %q, want %q", name, got, test.want)
		}
	}
}

func TestThePackageManagerIsTheProjects(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ file, content, want string }{
		{"package.json", "{}", "npm install --ignore-scripts"},
		{"package-lock.json", "{}", "npm ci --ignore-scripts"},
		{"pnpm-lock.yaml", "", "pnpm install --ignore-scripts"},
		{"package.json", `{"packageManager": "pnpm@10.1.0+sha512.abc"}`, "pnpm install --ignore-scripts"},
		{"yarn.lock", "# yarn lockfile v1\n", "yarn install --ignore-scripts"},
		{"package.json", `{"packageManager": "yarn@1.22.22"}`, "yarn install --ignore-scripts"},
		{"yarn.lock", "# Generated\r\n\r\n__metadata:\r\n", "yarn install --mode=skip-build"},
		{"package.json", `{"packageManager": "yarn@4.9.0"}`, "yarn install --mode=skip-build"},
	} {
		argv, _ := project(t, map[string]string{test.file: test.content}).installCommand(".")
		if got := strings.Join(argv[:3], " "); got != test.want {
			t.Errorf("with %s %q: %s", test.file, test.content, got)
		}
	}
}

// checkoutOf returns a temporary checkout with some files, for a work tree in which git ignores some paths.
func checkoutOf(t *testing.T, workTree Target, files map[string]string, ignored ...string) Target {
	t.Helper()
	checkout := project(t, files)
	var err error
	checkout.Redirect, err = NewRedirect(workTree.Dir, checkout.Dir, ignored, filepath.Join(t.TempDir(), "scratch"))
	must(err)
	return checkout
}

func TestACheckoutBorrowsTodaysPackages(t *testing.T) {
	t.Parallel()
	today := project(t, map[string]string{
		"node_modules/.store/left/index.js": "today", "node_modules/.cache/x": "", "p/app/node_modules/@a/b/index.js": "today",
		"p/lib/index.js": "today", "p/rules/index.js": "today",
	})
	for link, to := range map[string]string{"left": ".store/left", "lib": "../p/lib", "eslint-config-shop": "../p/rules", "dead": "gone"} {
		if err := os.Symlink(to, filepath.Join(today.Dir, nodeModules, link)); err != nil {
			t.Skip(err)
		}
	}
	past := checkoutOf(t, today, map[string]string{"p/lib/index.js": "past", "p/rules/index.js": "past"}, "node_modules/", "p/app/node_modules/")
	want := map[string]string{
		"node_modules/left": "today", "p/app/node_modules/@a/b": "today", "node_modules/lib": "past", "node_modules/eslint-config-shop": "today",
	}
	// The last would write into the work tree, if the links were there while it runs.
	writes := config{Run: []string{"x"}, Setup: fake{File: "changed"}.argv(t, "node_modules/left/index.js")}
	for _, config := range []config{{Use: "jest"}, {Use: "eslint"}, writes} {
		if err := resolve(t, config).Setup(t.Context(), past); (err != nil) != (config.Setup != nil) {
			t.Fatalf("%v: %v", config, err)
		}
	}
	for name, want := range want {
		if got := string(testenv.Read(t, past.Dir, name, "index.js")); got != want {
			t.Errorf("%s is from %s", name, got)
		}
	}
	if _, err := os.Lstat(filepath.Join(past.Dir, nodeModules, ".cache")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a tool could write to the work tree's cache: %v", err)
	}
}

func TestACheckoutKeepsItsPackageFileUnlessThatConfiguresTheTool(t *testing.T) {
	t.Parallel()
	const configured = `{"eslintConfig": {}}`
	today := project(t, map[string]string{"a/package.json": configured, "b/package.json": "{}"})
	past := checkoutOf(t, today, map[string]string{"a/package.json": "{}", "b/package.json": configured, "c/package.json": "{}"})
	c := resolve(t, config{Use: "eslint"})
	for _, target := range []Target{today, past} {
		if got := c.ConfigFiles(target); !slices.Equal(got, []string{"a/package.json"}) {
			t.Errorf("today's files would replace %v", got)
		}
	}
}

func TestAnImportThatTodaysPackagesLackIsNoFindingInOldCode(t *testing.T) {
	t.Parallel()
	tool := fake{Stdout: "a/a.ts(1,1): error TS2307: Cannot find module 'left'.\nCheck time: 1s\n", Code: 2}
	c := resolve(t, config{Use: "tsc", Run: tool.argv(t), Version: []string{}})
	files := map[string]string{"a/a.ts": "import 'left';\n", "b/b.ts": ""}
	today := project(t, files)
	past := checkoutOf(t, today, files)
	wantComplete(t, c.Run(t.Context(), today), "a/a.ts:1 TS2307")
	wantNotRun(t, c.Run(t.Context(), within(past, "a")), "today's packages and configuration: a/a.ts: Cannot find module 'left'")
	wantComplete(t, c.Run(t.Context(), within(past, "b")))
}

// useNodeCaches keeps what the package managers download below .cache, and gives Yarn npm's registry.
func useNodeCaches(t *testing.T) {
	t.Helper()
	registry, err := exec.CommandContext(t.Context(), testenv.Program(t, "npm"), "config", "get", "registry").Output() //nolint:gosec // It is npm.
	must(err)
	cache := testenv.Root(t, ".cache", "node")
	must(os.MkdirAll(cache, 0o777))
	cache, err = filepath.EvalSymlinks(cache) // Plug'n'Play knows a package by its real path.
	must(err)
	for name, value := range map[string]string{
		"npm_config_cache": filepath.Join(cache, "npm"), "npm_config_prefer_offline": "true",
		"npm_config_store_dir": filepath.Join(cache, "pnpm"), "npm_config_cache_dir": filepath.Join(cache, "pnpm-metadata"),
		"YARN_GLOBAL_FOLDER": filepath.Join(cache, "yarn"), "YARN_NPM_REGISTRY_SERVER": strings.TrimSpace(string(registry)),
		"YARN_ENABLE_TELEMETRY": "0", "YARN_ENABLE_IMMUTABLE_INSTALLS": "0",
	} {
		t.Setenv(name, value)
	}
}

// An eslintProject is installed by its own package manager, and then checked in its work tree and in a temporary checkout.
type eslintProject struct {
	version          string
	install          []string
	files            map[string]string
	ignored          []string
	want, suppressed []string
}

var eslintProjects = map[string]eslintProject{
	"npm without a lock file, and eslintrc": {
		version: "8.47.0", install: []string{"npm", "install", "--ignore-scripts", "--no-package-lock", "--no-audit"},
		files: map[string]string{
			"package.json":  `{"devDependencies": {"eslint": "8.47.0"}}`,
			".eslintrc.yml": "root: true\nrules: {eqeqeq: error}\noverrides: [{files: ['*.cjs']}]\n", ".eslintignore": "made\n",
			"a.js": "a == b;\na == b; // eslint-disable-line\n", "b.cjs": "a == b;\n", "made/a.js": "a == b;\n", ".hidden/a.js": "a == b;\n",
			"types.ts": "let a: number;\n", "test/.eslintrc.json": `{"rules": {"no-empty": "warn"}}`, "test/a.js": "if (a) {}\n",
		},
		ignored: []string{"node_modules/"},
		want:    []string{"a.js:1 eqeqeq", "b.cjs:1 eqeqeq", "test/a.js:1 no-empty"}, suppressed: []string{"a.js:2 eqeqeq"},
	},
	"a pnpm workspace with bulk suppressions": {
		version: "10.17.0", install: []string{"pnpm", "install", "--ignore-scripts"},
		files: map[string]string{
			"package.json": "{}", "pnpm-workspace.yaml": "packages: [p/*]\n", "script.js": "a == b;\n",
			"p/rules/package.json": `{"name": "eslint-config-shop", "main": "index.mjs"}`, "p/rules/index.mjs": flatConfig,
			"p/app/package.json":      `{"name": "app", "devDependencies": {"eslint": "10.17.0", "eslint-config-shop": "workspace:*"}}`,
			"p/app/eslint.config.mjs": "export {default} from 'eslint-config-shop';\n",
			// The first has one more than it may, and the last has none left.
			"p/app/eslint-suppressions.json": `{"a.js": {"eqeqeq": {"count": 1}}, "b.js": {"eqeqeq": {"count": 1}}, "c.js": {"eqeqeq": {"count": 1}}}`,
			"p/app/a.js":                     "a == b;\nb == c;\n", "p/app/b.js": "a == b;\n", "p/app/c.js": "",
			"p/app/made/eslint.config.mjs": "import 'gone';\n", "p/app/made/a.js": "a == b;\n",
		},
		ignored: []string{"node_modules/", "p/app/node_modules/"},
		want:    []string{"p/app/a.js:1 eqeqeq", "p/app/a.js:2 eqeqeq"}, suppressed: []string{"p/app/b.js:1 eqeqeq"},
	},
	"Yarn with Plug'n'Play": {
		version: "9.39.1", install: []string{"yarn", "install", "--mode=skip-build"},
		files: map[string]string{
			"package.json": `{"workspaces": ["p/*"], "scripts": {"postinstall": "exit 1"}, "devDependencies": {"eslint": "9.39.1", "@eslint/js": "9.39.1"}}`,
			"yarn.lock":    "", ".yarnrc.yml": "nodeLinker: pnp\n",
			"eslint.config.mjs": "import js from '@eslint/js';\nexport default [js.configs.recommended];\n", "a.js": "debugger;\n",
			"p/app/package.json": `{"name": "app"}`, "p/app/eslint.config.mjs": flatConfig, "p/app/a.js": "a == b;\n",
		},
		ignored: []string{".yarn/", ".pnp.cjs", ".pnp.loader.mjs"},
		want:    []string{"a.js:1 no-debugger", "p/app/a.js:1 eqeqeq"},
	},
}

func TestSlowESLintAsProjectsHaveIt(t *testing.T) {
	useInstalledTools(t)
	useNodeCaches(t)
	for name, test := range eslintProjects {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testenv.Program(t, test.install[0])
			c, today := resolve(t, config{Use: "eslint"}), project(t, test.files)
			if err := c.prepare(t.Context(), test.install, today); err != nil {
				t.Fatal(err)
			}
			past := checkoutOf(t, today, test.files, test.ignored...)
			if err := c.Setup(t.Context(), past); err != nil {
				t.Fatal(err)
			}
			var versions []string
			for _, target := range []Target{today, past} {
				got := c.Run(t.Context(), target)
				wantComplete(t, got, test.want...)
				if diff := cmp.Diff(test.suppressed, places(Outcome{Findings: got.Suppressed})); diff != "" {
					t.Errorf("suppressed, -want +got:\n%s", diff)
				}
				versions = append(versions, got.Version)
			}
			if versions[0] != versions[1] || !strings.HasPrefix(versions[0], "eslint v"+test.version+", ") {
				t.Errorf("the versions are %q", versions)
			}
			for file, want := range test.files {
				if got := string(testenv.Read(t, past.Dir, file)); got != want {
					t.Errorf("%s became %q", file, got)
				}
			}
		})
	}
}

func TestSlowACheckoutGetsPackagesThatTheWorkTreeLacks(t *testing.T) {
	useInstalledTools(t)
	useNodeCaches(t)
	testenv.Program(t, "pnpm")
	test := eslintProjects["a pnpm workspace with bulk suppressions"]
	today := project(t, test.files)
	past := checkoutOf(t, today, test.files)
	if err := resolve(t, config{Use: "eslint", Run: []string{"not-on-path"}}).Setup(t.Context(), past); err != nil {
		t.Fatal(err)
	}
	got := resolve(t, config{Use: "eslint"}).Run(t.Context(), past)
	wantComplete(t, got, test.want...)
	if diff := cmp.Diff(test.files, testenv.Files(t, today.Dir)); diff != "" || !strings.Contains(got.Version, test.version) {
		t.Errorf("ran %s, and changed the work tree:\n%s", got.Version, diff)
	}
}

func TestSlowAFailedSetupShowsItsCause(t *testing.T) {
	useInstalledTools(t)
	useNodeCaches(t)
	const dependsOnNothing = `{"dependencies": {"left": "file:gone.tgz"}}`
	for manager, files := range map[string]map[string]string{
		"npm":  {"package.json": dependsOnNothing},
		"pnpm": {"package.json": dependsOnNothing, "pnpm-workspace.yaml": ""},
		"yarn": {"package.json": dependsOnNothing, "yarn.lock": "", ".yarnrc.yml": ""},
	} {
		t.Run(manager, func(t *testing.T) {
			t.Parallel()
			testenv.Program(t, manager)
			c := resolve(t, config{Use: "eslint", Run: []string{"not-installed"}})
			err := c.Setup(t.Context(), checkoutOf(t, project(t, files), files))
			if err == nil || !strings.Contains(err.Error(), ": "+manager+" ended") || !strings.Contains(err.Error(), "gone.tgz") ||
				strings.Contains(err.Error(), ".log") {
				t.Errorf("got %v", err)
			}
			t.Log(err)
		})
	}
}
