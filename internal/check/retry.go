package check

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/rota/rota/internal/report"
)

// Quirks are the keys of a preset that make up for how its tool takes its input. They are not part of a check's version.
type Quirks struct {
	Retry  []Retry `json:"retry"`
	InCopy *InCopy `json:"in_copy"`
	// CoarseCache says that the tool's cache takes a file as unchanged if its size is the same, and its time to the second.
	// Settling can write such a file twice within one second.
	CoarseCache bool `json:"coarse_cache"`
}

// A Retry says how to call a tool again when it refuses its arguments. It is for what only the
// tool can tell, such as whether its configuration names the files to check.
type Retry struct {
	IfOutput   string   `json:"if_output"` // a regular expression, tried on both streams; ^ and $ match at each line
	IfExitCode *int     `json:"if_exit_code"`
	Drop       string   `json:"drop"` // an argument to leave out; a command without it is not tried again
	Add        []string `json:"add"`  // arguments to put at the end

	// DropFolder takes the folder that the expression's group names out of {dirs}.
	DropFolder bool `json:"drop_folder"`
	// WritesFile says that the tool will write the file that the group names. That is allowed only if
	// the repository does not have the file, and a new one is removed afterwards.
	WritesFile bool `json:"writes_file"`
}

// A plan is a command, and what to run it on.
type plan struct {
	run       []string
	batch     batch
	temporary []string // files that the command leaves behind
}

// callInRoot runs the tool on a batch of a root's files, and again for as long as the preset knows better arguments.
// It returns nil if the tool has nothing to check there.
func (c *Check) callInRoot(ctx context.Context, t Target, in root, b batch, temp, output string) (*call, error) {
	here := t.in(in.dir)
	if c.inCopy() != nil {
		here.Memory, here.workDir = nil, filepath.Join(temp, "files", in.dir)
		if err := c.copyFiles(t, in, filepath.Join(temp, "files")); err != nil {
			return nil, err
		}
	}
	if PresetNamed(c.entry.Use).CoarseCache && t.Redirect != nil {
		later := time.After(mtimeStep)
		defer func() { <-later }()
	}
	p, again := plan{run: c.entry.Run, batch: b}, *c
	defer func() { p.cleanUp() }()
	for {
		again.entry.Run = p.run
		made, err := again.call(ctx, here, p.batch, temp, output)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(PresetNamed(c.entry.Use).Retry, func(r Retry) bool { return c.amend(&p, r, t, in, made.process) }) {
			return &made, nil
		}
		if len(b.dirs) > 0 && len(p.batch.dirs) == 0 {
			return nil, nil //nolint:nilnil // It is no error that nothing is left.
		}
		_ = os.Remove(output) // The next call must not be credited with this one's report, if there is any.
	}
}

// mtimeStep is the time after which a file that is written has a later time in whole seconds, even if the file system's clock lags.
const mtimeStep = 1020 * time.Millisecond

// amend changes a plan if a retry applies to what the tool printed, and reports whether it did.
func (c *Check) amend(p *plan, r Retry, t Target, in root, made process) bool {
	done := r.Drop != "" && !slices.Contains(p.run, r.Drop) || r.Add != nil && slices.Contains(p.run, r.Add[0])
	if done || !c.ownCommand && !r.DropFolder {
		return false
	}
	named := r.matches(t, made)
	switch {
	case named == nil, r.IfExitCode != nil && *r.IfExitCode != made.code:
		return false
	case r.DropFolder:
		all := p.batch.dirs
		p.batch.dirs = filter(all, func(dir string) bool { return !slices.Contains(named, path.Join(in.dir, dir)) })
		return len(p.batch.dirs) < len(all)
	case r.WritesFile && !p.allowWriting(t, named[0]):
		return false
	}
	p.run = append(filter(p.run, func(arg string) bool { return r.Drop == "" || arg != r.Drop }), r.Add...)
	if slices.Contains(r.Add, filesArg) {
		for _, file := range in.files {
			p.batch.files = append(p.batch.files, c.fileArg(file))
		}
	}
	return true
}

// matches returns the last group of each match, as a path from the target's folder if it is one below that.
func (r Retry) matches(t Target, made process) (named []string) {
	pattern := regexp.MustCompile("(?m)" + r.IfOutput) // A test validates it.
	for _, stream := range [][]byte{made.stderr, made.stdout} {
		for _, m := range pattern.FindAllSubmatch(report.Plain(stream), -1) {
			named = append(named, string(m[len(m)-1]))
		}
	}
	if named != nil {
		locator := newLocator(t, "")
		for i, name := range named {
			named[i] = locator.relative(slashed(name))
		}
	}
	return named
}

// allowWriting reports whether the tool may write a file: one that is not there yet, or that git ignores.
func (p *plan) allowWriting(t Target, name string) bool {
	file := filepath.FromSlash(name)
	if !filepath.IsAbs(file) {
		file = t.Path(name)
	}
	if _, err := os.Lstat(file); errors.Is(err, fs.ErrNotExist) {
		p.temporary = append(p.temporary, file)
		return true
	}
	return filepath.IsLocal(name) && !contains(t.Tree, name)
}

func (p *plan) cleanUp() {
	for _, file := range p.temporary {
		_ = os.Remove(file) // The tool may not have written it, or another call has removed it.
	}
}
