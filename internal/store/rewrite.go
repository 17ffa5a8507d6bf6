package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/rota/rota/generator/workspace"
	"github.com/rota/rota/internal/disk"
	"github.com/rota/rota/internal/pending"
	"github.com/rota/rota/internal/policy"
	"github.com/rota/rota/rules"
)

// Aside is the folder for records that a repair took out of the history. No other command reads it.
const Aside = "aside"

// Files are those of a workspace, by slash-separated path. Their contents are shared, and never changed.
type Files map[string][]byte

// Holds reports whether [Files] include this path: the audit may read it, or it is kept aside.
func Holds(file string) bool {
	if dir := path.Dir(file); dir != "." {
		return holdsFolder(dir)
	}
	return slices.Contains([]string{".json", ".jsonl", ".yaml", ".yml"}, strings.ToLower(path.Ext(file)))
}

func holdsFolder(dir string) bool {
	return workspace.Reads(dir) || strings.HasPrefix(dir+"/", Aside+"/")
}

// A rewrite replaces files, so it cannot be undone as a group can. It is finished instead: all the new
// files are made in rewriteDir, and the move of the plan into place commits them.
const (
	rewriteDir  = pending.Dir + "/new"
	rewritePlan = pending.Dir + "/rewrite.json"
)

// A replacement is a step of the plan. The digest of a file that is absent is "".
type replacement struct {
	Path string `json:"path"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

// CheckNotRewriting refuses a workspace in which some files are replaced, and others not yet.
func CheckNotRewriting(dir string) error {
	if _, err := os.Lstat(path.Join(dir, rewritePlan)); err == nil {
		return policy.Refuse("repair_interrupted", "a repair of %s was interrupted; run rota repair to finish it", dir)
	}
	return nil
}

// Rewrite locks a workspace, which may fail the audit, and gives it the files that change returns. It first
// finishes a rewrite that was killed, and reports that. A dry run only reports it, and writes nothing.
func Rewrite(ctx context.Context, dir string, dryRun bool, change func(Files) (Files, error)) (interrupted bool, err error) {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return false, fmt.Errorf("%w: there is no folder %s", workspace.ErrNoCatalog, dir)
	}
	err = exclusively(ctx, dir, func(root *os.Root) error {
		interrupted = CheckNotRewriting(dir) != nil
		if interrupted && dryRun {
			return nil
		} else if interrupted {
			if err := finishRewrite(root); err != nil {
				return fmt.Errorf("cannot finish an interrupted repair of %s: %w", dir, err)
			}
		}
		before, err := readFiles(root)
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", dir, err)
		}
		after, err := change(before)
		if err != nil || dryRun || maps.EqualFunc(before, after, bytes.Equal) {
			return err
		}
		if err := rewrite(root, before, after); err != nil {
			return fmt.Errorf("cannot write to %s: %w; fix that, then run rota repair again", dir, err)
		}
		return nil
	})
	return interrupted, err
}

// readFiles leaves out what a killed command was still writing.
func readFiles(root *os.Root) (Files, error) {
	leftovers, err := pending.Leftovers(root.ReadFile)
	if err != nil {
		return nil, err
	}
	files := Files{}
	return files, fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && !holdsFolder(name):
			return fs.SkipDir
		case !entry.IsDir() && name != "." && holdsFolder(name) && path.Dir(name) == ".":
			return fmt.Errorf("%s must be a folder, and not a link or a file", name)
		case entry.IsDir() || !Holds(name) || slices.Contains(leftovers, name):
			return nil
		}
		if info, err := root.Stat(name); err != nil || !info.Mode().IsRegular() {
			return err
		}
		files[name], err = root.ReadFile(name)
		return err
	})
}

func rewrite(root *os.Root, before, after Files) error {
	if err := undoPending(root); err != nil {
		return err
	}
	if err := stageRewrite(root, before, after); err != nil {
		if _, uncommitted := root.Lstat(rewritePlan); uncommitted != nil {
			return errors.Join(err, undoPending(root))
		}
		return err
	}
	return finishRewrite(root)
}

func stageRewrite(root *os.Root, before, after Files) error {
	both := maps.Clone(before)
	maps.Copy(both, after)
	var plan []replacement
	folders := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(both)) {
		step := replacement{name, before.digest(name), after.digest(name)}
		if step.Old == step.New {
			continue
		}
		plan = append(plan, step)
		if step.New == "" {
			continue
		}
		staged := path.Join(rewriteDir, name)
		if err := disk.Write(root, staged, after[name]); err != nil {
			return err
		}
		for dir := staged; dir != "."; {
			dir = path.Dir(dir)
			folders[dir] = true
		}
	}
	for dir := range folders {
		if err := disk.SyncDir(root, dir); err != nil {
			return err
		}
	}
	text, err := json.Marshal(plan)
	if err != nil {
		return err
	}
	if err := disk.Write(root, pending.Last, text); err != nil {
		return err
	}
	return disk.Move(root, pending.Last, rewritePlan)
}

func (f Files) digest(name string) string {
	if content, ok := f[name]; ok {
		return fmt.Sprintf("%x", sha256.Sum256(content))
	}
	return ""
}

// finishRewrite takes the steps that are left. If someone has changed the files since, as git merge --abort
// does, it takes none, and keeps the new files aside.
func finishRewrite(root *os.Root) error {
	text, err := root.ReadFile(rewritePlan)
	if err != nil {
		return err
	}
	left, ok := stepsLeft(root, text)
	if !ok {
		return disk.Move(root, pending.Dir, path.Join(Aside, "interrupted-"+rules.Digest(text)[:12]))
	}
	for _, step := range left {
		if step.New != "" {
			err = disk.Move(root, path.Join(rewriteDir, step.Path), step.Path)
		} else if err = disk.Remove(root, step.Path); err == nil {
			err = disk.SyncDir(root, path.Dir(step.Path))
		}
		if err != nil {
			return err
		}
	}
	return disk.Remove(root, pending.Dir)
}

func stepsLeft(root *os.Root, planText []byte) (left []replacement, ok bool) {
	var plan []replacement
	if json.Unmarshal(planText, &plan) != nil {
		return nil, false
	}
	digest := func(name string) string {
		if content, err := root.ReadFile(name); err == nil {
			return Files{name: content}.digest(name)
		}
		return ""
	}
	for _, step := range plan {
		switch now := digest(step.Path); {
		case now == step.New:
		case now == step.Old && digest(path.Join(rewriteDir, step.Path)) == step.New:
			left = append(left, step)
		default:
			return nil, false
		}
	}
	return left, true
}
