package check

import (
	"context"
	"path/filepath"
	"slices"
)

// TellsSuppressed reports whether the check asks its tool what comments suppress.
func (c *Check) TellsSuppressed() bool {
	return len(c.entry.Run) > 0 && len(c.entry.IgnoreSuppressions) > 0
}

// runUnsuppressed calls the tool with the arguments of ignore_suppressions. The outcome
// has what the tool could report, even if it then failed.
func (c *Check) runUnsuppressed(ctx context.Context, t Target) Outcome {
	if !c.TellsSuppressed() || t.SkipSuppressed {
		return Outcome{Status: NotRun}
	}
	if c.suppressionMark != nil && t.Files != nil {
		t.Files = slices.DeleteFunc(slices.Clone(t.Files), func(file string) bool { return !c.maySuppress(t.Dir, file) })
		t.MayBeEmpty = true
	}
	t.Transcript = nil
	if t.Cache != "" { // With other arguments, the tool would replace what the first call has cached.
		t.Cache = filepath.Join(t.Cache, "unsuppressed")
	}
	second := *c
	second.unsuppressed = true
	second.entry.Run = withOptions(c.entry.Run, c.entry.IgnoreSuppressions)
	second.entry.Version = nil // The first call finds the version.
	if c.inCopy() == nil {
		second.configs = nil
	}
	return second.runOnce(ctx, t)
}

func (c *Check) maySuppress(dir, file string) bool {
	if !c.Takes(file) {
		return false
	}
	text, err := readFile(filepath.Join(dir, file))
	return err != nil || c.suppressionMark.Match(text)
}

// withOptions adds options to a command. Many tools read none after the first path, or after "--".
func withOptions(command, options []string) []string {
	at := slices.IndexFunc(command, func(arg string) bool { return arg == filesArg || arg == dirsArg })
	switch {
	case at < 0:
		at = len(command)
	case at > 0 && command[at-1] == "--":
		at--
	}
	return slices.Concat(command[:at], options, command[at:])
}

// addSuppressed adds those of the findings that the outcome does not have yet.
func (o *Outcome) addSuppressed(findings []Finding) {
	type key struct {
		path, rule, title, test string
		line                    int
	}
	keyOf := func(f Finding) key { return key{f.Path, f.Rule, f.Title, f.Test, f.Line} }
	known := map[key]int{} // One line can have the same finding twice.
	for _, f := range slices.Concat(o.Findings, o.Suppressed) {
		known[keyOf(f)]++
	}
	for _, f := range findings {
		known[keyOf(f)]--
		if known[keyOf(f)] < 0 {
			o.Suppressed = append(o.Suppressed, f)
		}
	}
}
