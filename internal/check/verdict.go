package check

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rota/rota/internal/report"
	"github.com/rota/rota/rules"
)

// A verdict gathers what a check's commands said, and the first sign that the
// tool failed.
type verdict struct {
	check    *Check
	locator  *locator
	hidden   []string // pairs: a path of this run, and what stands for it
	output   hash.Hash
	unseen   []*regexp.Regexp // of expect_output
	reported string           // the tool's version, by its report
	version  string
	failure  string
	read     bool // a report was parsed
	tested   bool // a test ran
	findings []Finding
	passed   []string
	numbers  map[string]float64
}

func (c *Check) newVerdict(t Target) *verdict {
	v := &verdict{check: c, locator: newLocator(t), output: sha256.New(), unseen: slices.Clone(c.expect)}
	v.hide(t.Dir, ".")
	return v
}

// hide keeps a folder's absolute path out of titles and reasons.
func (v *verdict) hide(dir, as string) {
	if filepath.Dir(dir) == dir {
		return
	}
	resolved, _ := filepath.EvalSymlinks(dir)
	for _, spelling := range []string{resolved, dir} {
		if spelling != "" {
			v.hidden = append(v.hidden, spelling+string(filepath.Separator), strings.TrimPrefix(as+"/", "./"), spelling, as)
		}
	}
}

// plain makes a tool's words the same in any checkout and on any terminal.
func (v *verdict) plain(text string) string {
	text = string(report.Plain([]byte(text)))
	for pair := range slices.Chunk(v.hidden, 2) {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return text
}

func (v *verdict) transcribe(streams ...[]byte) {
	for _, text := range streams {
		if to := v.locator.Transcript; to != nil {
			fmt.Fprintln(to, v.plain(string(text)))
		}
	}
}

// tidy makes a tool's words one short line.
func (v *verdict) tidy(text string) string {
	blank := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	text = strings.Join(strings.FieldsFunc(strings.ToValidUTF8(v.plain(text), "\uFFFD"), blank), " ")
	const maxBytes = 400
	if len(text) > maxBytes {
		return strings.ToValidUTF8(text[:maxBytes], "") + "…"
	}
	return text
}

func (v *verdict) fail(reason string) { v.failure = cmp.Or(v.failure, reason) }

// judge takes one command and its report, whose paths may start from base. The
// signs of failure are tried in the order that gives the most telling reason.
func (v *verdict) judge(p process, content []byte, base string) {
	c, format := v.check, report.Format(v.check.entry.Format)
	v.unseen = slices.DeleteFunc(v.unseen, func(re *regexp.Regexp) bool {
		return matchingLine(re, p.stderr) != nil || matchingLine(re, p.stdout) != nil
	})
	listed := slices.Contains(c.entry.ExitCodes, p.code)
	broken := cmp.Or(c.brokenOutput(p.stderr), c.brokenOutput(p.stdout))
	if format == report.Exit {
		v.output.Write(p.stdout)
		v.output.Write(p.stderr)
		switch {
		case broken != "" || !listed:
			v.fail(cmp.Or(broken, p.ending()))
		case p.code != 0 && v.findings == nil: // one finding, however many batches fail
			v.add(report.Report{Findings: []report.Finding{{Title: p.ending(), Rule: "exit", Severity: rules.P2}}})
		}
		return
	}
	v.output.Write(content)
	found, err := c.parse(content)
	if err == nil {
		v.add(rebase(found, base))
	}
	switch {
	case broken != "" || !listed:
		v.fail(cmp.Or(broken, p.ending()))
	case errors.Is(err, report.ErrEmpty) && format == report.Lines && p.code == 0:
	case err != nil:
		v.fail(err.Error() + "; " + p.ending())
	case p.code != 0 && len(found.Findings) == 0:
		v.fail("it reported nothing, yet " + p.ending())
	}
}

// parse reads a report. A line that says that the tool failed is no finding,
// however much it looks like one.
func (c *Check) parse(content []byte) (report.Report, error) {
	found, err := report.Parse(report.Format(c.entry.Format), content)
	found.Findings = slices.DeleteFunc(found.Findings, func(f report.Finding) bool {
		return !c.brokenRule(f.Rule) && slices.ContainsFunc(c.broken, func(re *regexp.Regexp) bool {
			return f.Printed != "" && re.MatchString(f.Printed) || f.Heading != "" && re.MatchString(f.Heading)
		})
	})
	return found, err
}

func rebase(r report.Report, base string) report.Report {
	for i, f := range r.Findings {
		if base != "" && f.Places != nil {
			r.Findings[i].Places = slices.Insert(f.Places, 0, report.Place{Path: path.Join(base, f.Places[0].Path), Line: f.Places[0].Line})
		}
	}
	return r
}

func (v *verdict) expectOutput() {
	if len(v.unseen) > 0 {
		v.fail(fmt.Sprintf("it did not print %s, as a real run does", v.unseen[0]))
	}
}

// brokenOutput quotes a line that says that the tool failed, or returns "".
func (c *Check) brokenOutput(text []byte) string {
	for _, re := range c.broken {
		if line := matchingLine(re, text); line != nil {
			if bytes.HasPrefix(line, []byte("# ")) { // a heading, so the news is below it
				_, below, _ := bytes.Cut(text, line)
				line, _, _ = bytes.Cut(slices.Concat(bytes.TrimSpace(line), []byte(" "), below), []byte("\n"))
			}
			return "it printed: " + string(line)
		}
	}
	return ""
}

func matchingLine(re *regexp.Regexp, text []byte) []byte {
	for line := range bytes.Lines(report.Plain(text)) {
		if re.Match(bytes.TrimSuffix(line, []byte("\n"))) {
			return line
		}
	}
	return nil
}

func (v *verdict) add(r report.Report) {
	v.fail(r.Failure)
	v.reported = cmp.Or(v.reported, r.Version)
	v.passed = append(v.passed, r.Passed...)
	if r.Numbers != nil {
		v.numbers = r.Numbers
	}
	v.read, v.tested = true, v.tested || len(r.Passed)+len(r.Findings) > 0
	for _, f := range r.Findings {
		place, where := v.locator.locate(f)
		if v.check.brokenRule(f.Rule) {
			v.fail(strings.TrimPrefix(place.Path+": ", ": ") + f.Rule + ": " + f.Title)
			continue
		}
		switch where {
		case outside:
			if !v.locator.Everywhere {
				continue
			}
		case nowhere:
			v.fail(fmt.Sprintf("the report names %s, which matches no one file here", place.Path))
			f.Title, place = place.Path+": "+f.Title, report.Place{}
		case inside:
		}
		rule := v.tidy(f.Rule)
		v.findings = append(v.findings, Finding{
			Title: cmp.Or(v.tidy(f.Title), rule, v.check.Name), Rule: rule, Path: place.Path, Line: place.Line,
			Severity: cmp.Or(v.check.severity(rule), f.Severity), Test: f.Test, Fingerprint: f.Fingerprint,
		})
	}
}

func afterLastDot(rule string) string { return rule[strings.LastIndexByte(rule, '.')+1:] }

func (c *Check) brokenRule(rule string) bool {
	return slices.Contains(c.entry.BrokenRules, rule) || slices.Contains(c.entry.BrokenRules, afterLastDot(rule))
}

// severity returns what the entry gives a rule, or "".
func (c *Check) severity(rule string) rules.Severity {
	// A rule is no path, so a star also matches its slashes.
	flat := func(s string) string { return strings.ReplaceAll(s, "/", "\x00") }
	for _, glob := range c.ranked {
		if doublestar.MatchUnvalidated(flat(glob), flat(rule)) || doublestar.MatchUnvalidated(flat(glob), flat(afterLastDot(rule))) {
			return c.entry.Severity[glob]
		}
	}
	return ""
}

func (v *verdict) setVersion(tool, config string) {
	v.version = v.tidy(cmp.Or(tool, v.reported, v.check.Name)) + ", config " + config
}

func (v *verdict) notRun(err error) Outcome {
	return Outcome{Status: NotRun, Reason: v.tidy(err.Error()), ToolMissing: errors.Is(err, ErrNoTool)}
}

func (v *verdict) outcome() Outcome {
	if e := v.check.entry; report.Format(e.Format) == report.JUnit && v.read && !v.tested && !*e.NoTestsOK {
		v.fail("no test ran")
	}
	o := Outcome{Status: Complete, Version: v.version, Output: hex.EncodeToString(v.output.Sum(nil)), Findings: v.findings, Numbers: v.numbers}
	if v.failure != "" {
		if len(v.findings) == 0 {
			return v.notRun(errors.New(v.failure))
		}
		o.Status, o.Reason = Partial, v.tidy(v.failure)
	}
	slices.SortStableFunc(o.Findings, func(a, b Finding) int {
		if order := cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.Rule, b.Rule), strings.Compare(a.Test, b.Test), strings.Compare(a.Title, b.Title))
	})
	failed := map[string]bool{} // a test that was tried again can be both
	for _, f := range o.Findings {
		failed[f.Test] = true
	}
	slices.Sort(v.passed)
	o.Passed = slices.DeleteFunc(slices.Compact(v.passed), func(test string) bool { return failed[test] })
	return o
}
