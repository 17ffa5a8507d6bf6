package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/rota/rota/internal/testenv"
)

// A forge imitates GitHub or GitLab: a bare remote, a developer's clone of it, and
// runners that follow the CI file in that clone.
type forge struct {
	*testing.T
	service     string
	remote, dev string
	env         []string
	seconds     int // on its clock
}

// These names break a shell command that does not quote them.
const (
	ciWorkspace = "my app/it's $HOME"
	ciBranch    = "records/$(false);'x"
)

// This fake go command installs nothing, because rota is on the PATH. It lets a test
// push while a job is running.
const fakeGo = `#!/bin/sh
echo "go $*"
[ -z "$MEANWHILE" ] || git -C "$MEANWHILE" push -q origin HEAD
`

func newForge(t *testing.T, service string) *forge {
	t.Helper()
	testenv.Program(t, "git")
	testenv.Program(t, "bash")
	f := &forge{T: t, service: service, remote: t.TempDir(), dev: testenv.Dir(t, map[string]string{
		"my app/notes.txt": "", "my app/src/a.txt": "# TODO: one\n", "my app/docs/a.md": "[gone](b.md)\n",
	})}
	home := testenv.Dir(t, map[string]string{".gitconfig": "[user]\nname = dev\nemail = dev@example.org\n[init]\ndefaultBranch = main\n"})
	if err := os.WriteFile(filepath.Join(home, "go"), []byte(fakeGo), 0o777); err != nil {
		t.Fatal(err)
	}
	f.env = []string{
		"PATH=" + home + string(filepath.ListSeparator) + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1",
		"REMOTE=" + f.remote, "W=" + ciWorkspace,
	}
	f.must(`git init -q --bare "$REMOTE"; git init -q; git remote add origin "$REMOTE"`)
	return f
}

func (f *forge) shell(dir, script string, env ...string) (out string, code int) {
	f.Helper()
	cmd := exec.CommandContext(f.Context(), "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script) //nolint:gosec // The scripts are what is tested.
	f.seconds++
	cmd.Dir, cmd.Env = dir, append(slices.Concat(f.env, env), fmt.Sprint("SOURCE_DATE_EPOCH=", 1_800_000_000+f.seconds))
	text, err := cmd.CombinedOutput()
	if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
		f.Fatal(err)
	}
	return string(text), cmd.ProcessState.ExitCode()
}

// must runs a script as the developer.
func (f *forge) must(script string, env ...string) string {
	f.Helper()
	out, code := f.shell(f.dev, script, env...)
	if code != 0 {
		f.Fatalf("%s: exit %d\n%s", script, code, out)
	}
	return strings.TrimSpace(out)
}

func (f *forge) parse(path string, file any) {
	f.Helper()
	if err := yaml.Unmarshal(testenv.Read(f, f.dev, path), file); err != nil {
		f.Fatal(err)
	}
}

func (f *forge) clone() string {
	dir := f.TempDir()
	f.must(`git clone -q "$REMOTE" "$TO"`, "TO="+dir)
	return dir
}

// job runs the CI file's own lines in a fresh clone, and checks how it ends.
func (f *forge) job(wantCode int, wantSite bool, wantOutput string, env ...string) {
	f.Helper()
	dir, temp := f.clone(), f.TempDir()
	env = append(env, "CI=true", "HOME="+temp)
	run, site := f.gitHubJob, filepath.Join(temp, "site")
	if f.service == "gitlab" {
		run, site = f.gitLabJob, filepath.Join(dir, "rota-site")
	}
	out, code := run(dir, temp, env)
	_, err := os.Stat(filepath.Join(site, "index.html"))
	if code != wantCode || (err == nil) != wantSite || !strings.Contains(out, wantOutput) || !strings.Contains(out, "cmd/rota@latest") {
		f.Fatalf("exit %d and site %t, want %d, %t and %q in:\n%s", code, err == nil, wantCode, wantSite, wantOutput, out)
	}
}

type workflow struct {
	Env  map[string]string
	Jobs map[string]struct {
		Env   map[string]string
		Steps []struct{ Run string }
	}
}

func (f *forge) gitHubJob(dir, temp string, env []string) (log string, code int) {
	var file workflow
	f.parse(".github/workflows/rota.yml", &file)
	return f.steps(file, "review", dir, temp, env)
}

// steps runs those of a job's steps that are shell lines, up to the first that fails.
func (f *forge) steps(file workflow, job, dir, temp string, env []string) (log string, code int) {
	env = append(env, "RUNNER_TEMP="+temp, "GITHUB_REF=refs/heads/main",
		"GITHUB_ENV="+temp+"/env", "GITHUB_PATH="+temp+"/path", "GITHUB_OUTPUT="+temp+"/output")
	for _, variables := range []map[string]string{file.Env, file.Jobs[job].Env} {
		for name, value := range variables {
			env = append(env, name+"="+value)
		}
	}
	testenv.Write(f, temp+"/env", "")
	for _, step := range file.Jobs[job].Steps {
		if step.Run == "" {
			continue
		}
		var out string
		out, code = f.shell(dir, step.Run, slices.Concat(env, strings.Fields(string(testenv.Read(f, temp, "env"))))...)
		log += out
		if code != 0 {
			break
		}
	}
	return log, code
}

func (f *forge) gitLabJob(dir, _ string, env []string) (log string, code int) {
	return f.gitLabLines("rota", dir, env)
}

func (f *forge) gitLabLines(job, dir string, env []string) (log string, code int) {
	var file map[string]struct {
		Variables map[string]yaml.Node
		Before    []string `yaml:"before_script"`
		Script    []string
	}
	f.parse(".gitlab-ci.yml", &file)
	env = append(env, "CI_PROJECT_DIR="+dir, "CI_REPOSITORY_URL="+f.remote, "CI_DEFAULT_BRANCH=main", "CI_SERVER_HOST=example.org")
	for name, node := range file[job].Variables {
		long := struct{ Value string }{node.Value}
		_ = node.Decode(&long) // A plain value stays.
		env = append(env, name+"="+long.Value)
	}
	return f.shell(dir, strings.Join(slices.Concat(file[job].Before, file[job].Script), "\n"), env...)
}

// begin runs init, and copies the commands that it prints to move the workspace.
func (f *forge) begin(flags string) {
	f.Helper()
	for line := range strings.Lines(f.must(`rota init -C "$W" ` + flags)) {
		if strings.HasPrefix(line, "  git ") || strings.HasPrefix(line, "  echo ") {
			f.must(line)
		}
	}
	f.must(`git add -A; git commit -qm start; git push -q origin main`)
}

func TestSlowCIJob(t *testing.T) {
	t.Parallel()
	for _, service := range []string{"github", "gitlab"} {
		for _, branch := range []string{"main", ciBranch} {
			t.Run(fmt.Sprint(service, " ", branch == ciBranch), func(t *testing.T) {
				t.Parallel()
				f := newForge(t, service)
				f.env = append(f.env, "B="+branch)
				flags := "--ci " + service
				if branch != "main" {
					flags += ` --records-branch "$B"`
				}
				f.begin(flags)
				tip := func(branch string) string { return f.must(`git -C "$REMOTE" rev-parse "$B"`, "B="+branch) }
				const commit = `git -C "$W" add -A; git -C "$W" commit -qm edit; `

				before := tip(branch)
				f.job(1, true, "approval_needed")
				if tip(branch) != before {
					t.Fatal("a blocked job pushed")
				}

				// All three scopes are due, and nothing can check one of them.
				catalog, schedule := filepath.Join(f.dev, ciWorkspace, "catalog.yaml"), filepath.Join(f.dev, ciWorkspace, "schedule.yaml")
				valid := string(testenv.Read(t, catalog))
				top, rest, _ := strings.Cut(valid, "repo:docs")
				testenv.Write(t, catalog, top+"repo:docs"+strings.Replace(rest, "[todos, links]", "[by-hand]", 1))
				testenv.Write(t, schedule, regexp.MustCompile(`window: \d`).ReplaceAll(testenv.Read(t, schedule), []byte("window: 3")))
				const approve = `rota -C "$W" approve --role person --expires 2030-01-01; ` + commit + `git -C "$W" push -q origin HEAD`
				f.must(approve)

				f.must(`touch "$W/notes"; ` + commit)
				f.job(1, false, "rejected", "MEANWHILE="+filepath.Join(f.dev, ciWorkspace))
				if tip(branch) != f.must(`git -C "$W" rev-parse HEAD`) {
					t.Fatal("the job pushed over the developer")
				}

				code := tip("main")
				const pull = `git -C "$W" pull -q --ff-only origin "$B"; rota -C "$W" check --strict 2>/dev/null; ls "$W/runs"`
				f.job(2, true, "repo:docs")
				if runs := f.must(pull); runs != "RR-1.json\nRR-2.json" || branch != "main" && tip("main") != code {
					t.Fatalf("after exit 2 the runs are %q, or the code's branch moved", runs)
				}

				testenv.Write(t, catalog, valid)
				f.must(approve)
				f.job(0, true, "")
				if runs := f.must(pull); runs != "RR-1.json\nRR-2.json\nRR-3.json" {
					t.Fatalf("the rest of the pick was not pushed: %q", runs)
				}
				before = tip(branch)
				f.job(0, true, "")
				if tip(branch) != before {
					t.Error("a job with nothing due pushed")
				}
			})
		}
	}
}

// request runs the job of a pull request from the developer's branch to main.
func (f *forge) request(wantCode int, wantOutput string) {
	f.Helper()
	f.must(`git add -A; git commit -qm work --allow-empty; git push -q origin HEAD:refs/heads/work`)
	dir, temp := f.clone(), f.TempDir()
	f.must(`git -C "$CLONE" checkout -q --detach origin/work; touch "$CLONE/left-by-an-installer"`, "CLONE="+dir)
	env := []string{"CI=true", "BASE=main", "GITHUB_STEP_SUMMARY=" + temp + "/summary", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main"}
	var out string
	var code int
	if f.service == "github" {
		var file workflow
		f.parse(".github/workflows/rota.yml", &file)
		out, code = f.steps(file, "change", dir, temp, env)
	} else {
		out, code = f.gitLabLines("rota-change", dir, env)
	}
	if code != wantCode || !strings.Contains(out, wantOutput) {
		f.Fatalf("exit %d, want %d and %q in:\n%s", code, wantCode, wantOutput, out)
	}
}

func TestSlowPullRequestJobIsSwitchedOnByRisk(t *testing.T) {
	t.Parallel()
	for _, flags := range []string{"github", "gitlab", `github --records-branch "$B"`, `gitlab --records-branch "$B"`} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			f := newForge(t, flags[:6])
			f.env = append(f.env, "B="+ciBranch)
			f.begin("--ci " + flags)
			const push = `git -C "$W" add -A; git -C "$W" commit -qm edit; git -C "$W" push -q origin HEAD; `
			f.must(`echo more >> "my app/src/a.txt"; git checkout -q -b work`)
			f.request(0, "has no risk")
			f.must(`git checkout -q main; echo 'risk: [{files: src, novelty: medium}]' >> "$W/rota.yaml"; ` + push + `git checkout -q work`)
			f.request(1, "needs_review")
			f.must(`rota -C "$W" change open --claim More.; rota -C "$W" change review --by other@example.org --verdict approved; ` + push)
			f.request(0, ": complete")
		})
	}
}

func TestTheParallelWorkflowInTheManual(t *testing.T) {
	t.Parallel()
	_, example, _ := strings.Cut(string(testenv.Read(t, testenv.Root(t, "docs", "ci.md"))), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	var file workflow
	if err := yaml.Unmarshal([]byte(example), &file); err != nil {
		t.Fatal(err)
	}
	f := newForge(t, "github")
	testenv.Write(t, filepath.Join(f.dev, "README.md"), "Read me.\n")
	f.must(`rota init; sed -i.old 's/window: 1/window: 2/' .review/schedule.yaml; rm .review/*.old
		rota approve --role person --expires 2030-01-01; git add -A; git commit -qm start; git push -q origin main`)

	temp := t.TempDir() // The jobs share it, in place of artifacts.
	job := func(name string, env ...string) {
		t.Helper()
		if out, code := f.steps(file, name, f.clone(), temp, append(env, "CI=true")); code != 0 {
			t.Fatalf("%s: exit %d\n%s", name, code, out)
		}
	}
	job("pick")
	var picked struct{ Include []struct{ Scope string } }
	output := strings.TrimPrefix(string(testenv.Read(t, temp, "output")), "matrix=")
	if err := json.Unmarshal([]byte(output), &picked); err != nil || len(picked.Include) != 2 {
		t.Fatal(output, err)
	}
	for _, entry := range picked.Include {
		job("check", "SCOPE="+entry.Scope)
	}
	job("record")
	if runs := f.must(`git pull -q --ff-only origin main; rota check --strict 2>/dev/null; ls .review/runs`); runs != "RR-1.json\nRR-2.json" {
		t.Errorf("the runs are %q", runs)
	}
}
