package show

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/rules/audit"
)

// An Audit is the outcome of an audit, for a person, a program or GitHub Actions.
type Audit struct {
	Dir      string // goes before each file, so that it can be opened from where rota ran
	Problems []audit.Problem
	Strict   bool
	Building bool // it passes if a site may be built
}

// OK reports whether the audit passed.
func (r Audit) OK() bool {
	if r.Building {
		return !slices.ContainsFunc(r.Problems, func(p audit.Problem) bool { return p.StopsBuild(r.Strict) })
	}
	return audit.Passes(r.Problems, r.Strict)
}

func (r Audit) file(p audit.Problem) string {
	if r.Dir == "" {
		return p.File
	}
	return path.Join(filepath.ToSlash(r.Dir), p.File)
}

// Summary counts the problems in a line. It never calls an unproven audit a pass.
func (r Audit) Summary() string {
	count := map[audit.Severity]int{}
	for _, p := range r.Problems {
		count[p.Severity]++
	}
	verdict := "nothing blocks"
	switch {
	case len(r.Problems) == 0:
		return "the audit found no problem"
	case count[audit.Block] > 0:
		verdict = "the audit failed"
	case !r.OK():
		verdict = "the strict audit failed"
	}
	return fmt.Sprintf("%s (%d blocking, %d unproven, %d warned)", verdict, count[audit.Block], count[audit.Unproven], count[audit.Warn])
}

// Text writes "file:line: severity: rule: message", one line to a problem.
func (r Audit) Text(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, p := range r.Problems {
		fmt.Fprintf(out, "%s:%d: %s: %s: %s\n", escape.Line(r.file(p)), p.Line, p.Severity, p.Rule, escape.Line(p.Message))
	}
	return out.Flush()
}

// JSON writes the audit as one object.
func (r Audit) JSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(struct {
		OK       bool      `json:"ok"`
		Problems []Problem `json:"problems"`
	}{r.OK(), r.list()})
}

// A Problem is one that the audit found, as JSON has it.
type Problem struct {
	Rule     string         `json:"rule"`
	Severity audit.Severity `json:"severity"`
	File     string         `json:"file"`
	Line     int            `json:"line"`
	Message  string         `json:"message"`
}

func (r Audit) list() []Problem {
	problems := make([]Problem, len(r.Problems))
	for i, p := range r.Problems {
		problems[i] = Problem{p.Rule, p.Severity, r.file(p), p.Line, p.Message}
	}
	return problems
}

// GitHub writes workflow commands that annotate the files: errors for what
// fails the audit, and warnings for the rest.
func (r Audit) GitHub(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, p := range r.Problems {
		level := "warning"
		if p.Fails(r.Strict) {
			level = "error"
		}
		fmt.Fprintf(out, "%s", escape.Annotation(level, r.file(p), p.Line, p.Rule, string(p.Severity)+": "+p.Message))
	}
	return out.Flush()
}
