package show

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/rules"
)

// Init is what rota init wrote, and what the user has to do next.
type Init struct {
	Dir, Name string // the workspace as the user typed it, and the name of its folder
	Created   bool
	SiteTaken bool // ./site is not rota's

	Scopes     []rules.Scope // nil unless init divided the repository
	Schedule   rules.Schedule
	FileCounts map[string]int // by scope id
	Unscoped   map[string]int // the number of files in no scope, by file or folder
	Oversized  bool           // some scopes are too large for one review
	Missing    []string       // what to install, as sentences

	CIFile                  string // "" if none was asked for
	CIPresent, NeedsInclude bool
	GitLab, Pages           bool
	RecordsBranch           string
	OwnRepository           bool // the workspace is already a git checkout of its own
}

// Text writes it for a terminal.
func (r Init) Text(w io.Writer) error {
	out := bufio.NewWriter(w)
	switch dir := escape.Line(r.Dir); {
	case r.Scopes != nil:
		fmt.Fprintf(out, "Wrote %s. You can edit catalog.yaml, schedule.yaml and rota.yaml there.\n\n", dir)
		r.writePlan(out)
	case r.Created:
		fmt.Fprintf(out, "Wrote %s from the pack's examples. Its runs and approvals are the pack's, not yours.\n", dir)
	}
	if r.CIPresent {
		fmt.Fprintf(out, "%s already has this job.\n", r.CIFile)
	} else if r.CIFile != "" {
		fmt.Fprintf(out, "Wrote %s.\n", r.CIFile)
	}
	fmt.Fprintln(out, "\nNext:")
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	r.writeNextSteps(table)
	_ = table.Flush() // out keeps any error.
	return out.Flush()
}

func (r Init) writePlan(out io.Writer) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  SCOPE\tFILES\tDAYS\tCHECKS")
	for _, scope := range r.Scopes {
		checks := strings.Join(scope.Checks, ", ")
		fmt.Fprintf(table, "  %s\t%d\t%d\t%s\n", escape.Line(scope.ID), r.FileCounts[scope.ID], scope.Interval, checks)
	}
	_ = table.Flush() // out keeps any error.

	if len(r.Unscoped) > 0 {
		fmt.Fprintln(out, "\nIn no scope:")
	}
	for _, path := range slices.Sorted(maps.Keys(r.Unscoped)) {
		line := "  " + escape.Line(path)
		if n := r.Unscoped[path]; n > 1 {
			line += fmt.Sprintf(" (%d files)", n)
		}
		fmt.Fprintln(out, line)
	}
	fmt.Fprintf(out, "\nScopes to review in each %d-day window: %d.\n", r.Schedule.Cadence.Days(), r.Schedule.ScopesPerWindow)
	if r.Oversized {
		fmt.Fprintln(out, "Some scopes are too large for one review, because smaller ones would be too many.")
		fmt.Fprintln(out, "Consider a workspace for each part of the repository: rota init -C PART/.review")
	}
	for _, advice := range r.Missing {
		fmt.Fprintln(out, advice)
	}
}

// writeNextSteps writes shell commands to copy, with comments after a tab or on their own lines.
func (r Init) writeNextSteps(out io.Writer) {
	step := func(format string, args ...any) { fmt.Fprintf(out, "  "+format+"\n", args...) }
	word := func(text string) string { return escape.Line(escape.Word(text)) }
	dir := word(r.Dir)
	rota := "rota"
	if r.Dir != ".review" {
		rota += " -C " + dir
	}
	if r.Scopes != nil {
		step("%s run --all\t# a first review of every scope", rota)
	}
	if r.Created && r.SiteTaken {
		step("%s build --out rota-site\t# then open rota-site/index.html", rota)
	} else if r.Created {
		step("%s build\t# then open site/index.html", rota)
	}
	if r.CIFile == "" {
		if r.Scopes != nil {
			step("%s init --ci github\t# or gitlab, to run the reviews on a schedule", rota)
		}
		return
	}

	step("%s approve --expires DATE\t# the job runs nothing without a person's approval", rota)
	if r.RecordsBranch != "" && !r.OwnRepository {
		gitignore := filepath.Join(filepath.Dir(filepath.Clean(r.Dir)), ".gitignore")
		step("# Move the workspace to its own branch:")
		step("git --literal-pathspecs rm -r -q --cached --ignore-unmatch -- %s", dir)
		step("echo %s >> %s", word("/"+r.Name+"/"), word(gitignore))
		step("git -C %s init -q -b %s", dir, word(r.RecordsBranch))
		step(`git -C %s remote add origin "$(git remote get-url origin)"`, dir)
		step("git -C %s add -A", dir)
		step("git -C %s commit -q -m 'Start the review records'", dir)
		step("git -C %s push -u origin HEAD", dir)
	}
	if r.NeedsInclude {
		step("# In .gitlab-ci.yml, add to include: {local: %s}", r.CIFile)
	}
	step("# Commit the new files, and push them to the default branch.")
	if r.GitLab {
		step("# Under Settings > CI/CD > Job token permissions, allow Git push requests.")
		step("# Under Build > Pipeline schedules, add a daily schedule for the default branch.")
	} else if r.Pages {
		step("# Under Settings > Pages, choose GitHub Actions as the source.")
	}
}
