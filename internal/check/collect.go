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

// A collector builds an [Outcome] from the output of a check's commands. It keeps
// the first sign that the tool failed.
type collector struct {
	Outcome       // so far
	check         *Check
	locator       *locator
	replacements  []string // pairs of an absolute path and the text that replaces it
	reports       hash.Hash
	unseen        []*regexp.Regexp // the patterns of expect_output that have not matched yet
	reportVersion string           // the tool's version, as its report gives it
	failure       string
	parsed        bool // a report was parsed
	tested        bool // a test ran
}

func (c *Check) newCollector(t Target) *collector {
	col := &collector{check: c, locator: newLocator(t), reports: sha256.New(), unseen: slices.Clone(c.expect)}
	col.abbreviate(t.Dir, ".")
	return col
}

// abbreviate keeps a folder's absolute path out of titles and reasons.
func (col *collector) abbreviate(dir, as string) {
	if filepath.Dir(dir) == dir {
		return
	}
	resolved, _ := filepath.EvalSymlinks(dir)
	for _, spelling := range []string{resolved, dir} {
		if spelling != "" {
			col.replacements = append(col.replacements, spelling+string(filepath.Separator), strings.TrimPrefix(as+"/", "./"), spelling, as)
		}
	}
}

// normalize makes a tool's text the same in any checkout and on any terminal.
func (col *collector) normalize(text string) string {
	text = string(report.Plain([]byte(text)))
	for pair := range slices.Chunk(col.replacements, 2) {
		text = strings.ReplaceAll(text, pair[0], pair[1])
	}
	return text
}

func (col *collector) transcribe(streams ...[]byte) {
	for _, text := range streams {
		if to := col.locator.Transcript; to != nil {
			fmt.Fprintln(to, col.normalize(string(text)))
		}
	}
}

// oneLine turns a tool's text into one short line.
func (col *collector) oneLine(text string) string {
	blank := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	text = strings.Join(strings.FieldsFunc(strings.ToValidUTF8(col.normalize(text), "\uFFFD"), blank), " ")
	const maxBytes = 400
	if len(text) > maxBytes {
		return strings.ToValidUTF8(text[:maxBytes], "") + "…"
	}
	return text
}

func (col *collector) fail(reason string) { col.failure = cmp.Or(col.failure, reason) }

// addCommand takes one command and its report, whose paths may be relative to base.
// It looks for signs of failure in the order that gives the most helpful reason.
func (col *collector) addCommand(p process, content []byte, base string) {
	c := col.check
	col.unseen = slices.DeleteFunc(col.unseen, func(re *regexp.Regexp) bool {
		return matchingLine(re, p.stderr) != nil || matchingLine(re, p.stdout) != nil
	})
	broken := cmp.Or(c.brokenOutput(p.stderr), c.brokenOutput(p.stdout))
	if broken == "" && !slices.Contains(c.entry.ExitCodes, p.code) {
		broken = p.describeExit()
	}
	if c.ExitOnly() {
		col.reports.Write(p.stdout)
		col.reports.Write(p.stderr)
		col.fail(broken)
		if broken == "" && p.code != 0 && col.Findings == nil { // one finding, however many batches fail
			col.add(report.Report{Findings: []report.Finding{{Title: p.describeExit(), Rule: "exit", Severity: rules.P2}}})
		}
		return
	}
	col.reports.Write(content)
	found, err := c.parse(content)
	if err == nil {
		col.add(rebase(found, base))
	}
	col.fail(broken)
	switch {
	case errors.Is(err, report.ErrEmpty) && c.format == report.Lines && p.code == 0:
	case err != nil:
		col.fail(err.Error() + "; " + p.describeExit())
	case p.code != 0 && len(found.Findings) == 0:
		col.fail("it reported nothing, but " + p.describeExit())
	}
}

// parse reads a report. A line that says that the tool failed is not a
// finding, even if it looks like one.
func (c *Check) parse(content []byte) (report.Report, error) {
	found, err := report.Parse(c.format, content)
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

// brokenOutput quotes a line that says that the tool failed, or returns "".
func (c *Check) brokenOutput(text []byte) string {
	for _, re := range c.broken {
		if line := matchingLine(re, text); line != nil {
			if bytes.HasPrefix(line, []byte("# ")) { // a heading, so the error is on the next line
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

func (col *collector) add(r report.Report) {
	col.fail(r.Failure)
	col.reportVersion = cmp.Or(col.reportVersion, r.Version)
	col.Passed = append(col.Passed, r.Passed...)
	if r.Numbers != nil {
		col.Numbers = r.Numbers
	}
	col.parsed = true
	col.tested = col.tested || len(r.Passed)+len(r.Findings) > 0
	for _, f := range r.Findings {
		place, where := col.locator.locate(f)
		switch {
		case col.check.brokenRule(f.Rule):
			col.fail(strings.TrimPrefix(place.Path+": ", ": ") + f.Rule + ": " + f.Title)
			continue
		case where == outside && !col.locator.Everywhere:
			continue
		case where == unknown:
			col.fail(fmt.Sprintf("the report names %s, which does not match exactly one file here", place.Path))
			f.Title = place.Path + ": " + f.Title
			place = report.Place{}
		}
		rule := col.oneLine(f.Rule)
		details := rules.Details{
			Title: cmp.Or(col.oneLine(f.Title), rule, col.check.Name), Rule: rule, Path: place.Path, Line: place.Line,
			Severity: cmp.Or(col.check.severity(rule), f.Severity),
		}
		col.Findings = append(col.Findings, Finding{details, f.Test, f.Fingerprint})
	}
}

func afterLastDot(rule string) string { return rule[strings.LastIndexByte(rule, '.')+1:] }

func (c *Check) brokenRule(rule string) bool {
	return slices.Contains(c.entry.BrokenRules, rule) || slices.Contains(c.entry.BrokenRules, afterLastDot(rule))
}

// severity returns what the entry gives a rule, or "".
func (c *Check) severity(rule string) rules.Severity {
	// A rule is not a path, so a star also matches its slashes.
	flat := func(s string) string { return strings.ReplaceAll(s, "/", "\x00") }
	for _, glob := range c.severityGlobs {
		if doublestar.MatchUnvalidated(flat(glob), flat(rule)) || doublestar.MatchUnvalidated(flat(glob), flat(afterLastDot(rule))) {
			return c.entry.Severity[glob]
		}
	}
	return ""
}

func (col *collector) setVersion(tool, config string) {
	col.Version = col.oneLine(cmp.Or(tool, col.reportVersion, col.check.Name)) + ", config " + config
}

func (col *collector) notRun(err error) Outcome {
	return Outcome{Status: NotRun, Reason: col.oneLine(err.Error()), ToolMissing: errors.Is(err, ErrNoTool)}
}

func (col *collector) outcome() Outcome {
	if c := col.check; c.format == report.JUnit && col.parsed && !col.tested && !*c.entry.NoTestsOK {
		col.fail("no test ran")
	}
	o := col.Outcome
	o.Status = Complete
	o.Output = hex.EncodeToString(col.reports.Sum(nil))
	if col.failure != "" {
		if len(col.Findings) == 0 {
			return col.notRun(errors.New(col.failure))
		}
		o.Status, o.Reason = Partial, col.oneLine(col.failure)
	}
	slices.SortStableFunc(o.Findings, func(a, b Finding) int {
		if order := cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.Rule, b.Rule), strings.Compare(a.Test, b.Test), strings.Compare(a.Title, b.Title))
	})
	failed := map[string]bool{} // a test that was retried can both fail and pass
	for _, f := range o.Findings {
		failed[f.Test] = true
	}
	slices.Sort(o.Passed)
	o.Passed = slices.DeleteFunc(slices.Compact(o.Passed), func(test string) bool { return failed[test] })
	return o
}
