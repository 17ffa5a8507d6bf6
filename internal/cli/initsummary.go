package cli

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/rota/rota/internal/cifile"
	"github.com/rota/rota/internal/escape"
)

// summary says what init wrote, and what to do next.
func (s *setup) summary() string {
	var b strings.Builder
	dir := escape.Line(*s.dir)
	switch {
	case s.plan != nil:
		fmt.Fprintf(&b, "Wrote %s: catalog.yaml, schedule.yaml and rota.yaml are yours to edit.\n\n", dir)
		s.describePlan(&b)
	case s.created:
		fmt.Fprintf(&b, "Wrote %s from the pack's examples. Its runs and approvals are the pack's, not yours.\n", dir)
	}
	if s.job.Present {
		fmt.Fprintf(&b, "%s already has this job.\n", s.job.Path)
	} else if s.ci != "" {
		fmt.Fprintf(&b, "Wrote %s.\n", s.job.Path)
	}

	b.WriteString("\nNext:\n")
	table := tabwriter.NewWriter(&b, 0, 0, 3, ' ', 0)
	for _, step := range s.nextSteps() {
		fmt.Fprintf(table, "  %s\n", step)
	}
	_ = table.Flush() // A Builder takes all.
	return b.String()
}

const eslintFormatter = "@microsoft/eslint-formatter-sarif"

func (s *setup) describePlan(b *strings.Builder) {
	plan := s.plan
	table := tabwriter.NewWriter(b, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  SCOPE\tFILES\tDAYS\tCHECKS")
	for _, scope := range plan.Catalog.Scopes {
		fmt.Fprintf(table, "  %s\t%d\t%d\t%s\n", escape.Line(scope.ID), plan.FileCounts[scope.ID], scope.Interval, strings.Join(scope.Checks, ", "))
	}
	_ = table.Flush() // A Builder takes all.

	if len(plan.Unscoped) > 0 {
		b.WriteString("\nIn no scope:\n")
	}
	for _, gap := range plan.Unscoped {
		if b.WriteString("  " + escape.Line(gap.Path)); gap.Files > 1 {
			fmt.Fprintf(b, " (%d files)", gap.Files)
		}
		b.WriteString("\n")
	}
	fmt.Fprintf(b, "\nScopes in each %d-day window, to keep up: %d.\n", plan.Schedule.Cadence.Days(), plan.Schedule.ScopesPerWindow)
	if plan.Stretched {
		b.WriteString("Some scopes are more than one sitting, or there would be too many. Consider a workspace for each part: rota init -C PART/.review\n")
	}
	for _, name := range slices.Sorted(maps.Keys(plan.Config.Checks)) {
		program := name
		if name == "govet" {
			program = "go"
		}
		_, own := exec.LookPath(filepath.Join(s.root, "node_modules", ".bin", program))
		if _, err := exec.LookPath(program); err != nil && own != nil {
			fmt.Fprintf(b, "%s is not on PATH. Until it is, runs list %s as not run.\n", program, name)
		}
		if _, err := os.Stat(filepath.Join(s.root, "node_modules", eslintFormatter)); name == "eslint" && err != nil {
			fmt.Fprintf(b, "eslint needs its SARIF formatter: npm install --save-dev %s\n", eslintFormatter)
		}
	}
}

// nextSteps are commands to copy, each with a remark after a tab, and remarks alone.
func (s *setup) nextSteps() (steps []string) {
	step := func(format string, args ...any) { steps = append(steps, fmt.Sprintf(format, args...)) }
	word := func(text string) string { return escape.Line(escape.Word(text)) }
	rota, dir := "rota", word(*s.dir)
	if *s.dir != ".review" {
		rota += " -C " + dir
	}
	if s.plan != nil {
		step("%s run --all\t# a first review of every scope", rota)
	}
	_, ours := os.Stat(filepath.Join("site", ".rota-files"))
	if _, err := os.Stat("site"); s.created && err == nil && ours != nil {
		step("%s build --out rota-site\t# then open rota-site/index.html", rota)
	} else if s.created {
		step("%s build\t# then open site/index.html", rota)
	}
	if s.ci == "" {
		if s.plan != nil {
			step("%s init --ci github\t# or gitlab, to keep it going", rota)
		}
		return steps
	}

	step("%s approve --expires DATE\t# the job runs nothing without a person's approval", rota)
	if _, err := os.Stat(filepath.Join(*s.dir, ".git")); s.recordsBranch != "" && err != nil {
		branch := word(s.recordsBranch)
		step("# Give the workspace its branch:")
		step("git --literal-pathspecs rm -r -q --cached --ignore-unmatch -- %s", dir)
		step("echo '/%s/' >> %s", strings.ReplaceAll(escape.Line(s.name), "'", `'\''`), word(filepath.Join(filepath.Dir(filepath.Clean(*s.dir)), ".gitignore")))
		step("git -C %s init -q -b %s", dir, branch)
		step(`git -C %s remote add origin "$(git remote get-url origin)"`, dir)
		step("git -C %s add -A", dir)
		step("git -C %s commit -q -m 'Start the review records'", dir)
		step("git -C %s push -u origin HEAD", dir)
	}
	if s.job.Included() {
		step("# In .gitlab-ci.yml, add to include: {local: %s}", s.job.Path)
	}
	step("# Commit what is new, and push it to the default branch.")
	switch service := cifile.Service(s.ci); {
	case service == cifile.GitLab:
		step("# Under Settings > CI/CD > Job token permissions, allow Git push requests.")
		step("# Under Build > Pipeline schedules, add a daily one for the default branch.")
	case s.pages:
		step("# Under Settings > Pages, choose GitHub Actions as the source.")
	}
	return steps
}
