package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/rota/rota/internal/disk"
)

// A group of files is made in pendingDir, then moved into place one by one. The
// move of the last commits the group. The plan lists the others, as lines of
// "DIGEST PATH", so that the next writer can remove them if we die before then.
const (
	pendingDir  = ".pending"
	pendingPlan = pendingDir + "/plan"
	pendingLast = pendingDir + "/last"
)

type file struct {
	path    string
	content []byte
}

func write(root *os.Root, group []file) error {
	err := stageAndMove(root, group)
	// After a failure this removes what was moved; after success it only cleans up.
	if cleared := undoPending(root); err != nil {
		return errors.Join(err, cleared)
	}
	return nil
}

func stageAndMove(root *os.Root, group []file) error {
	others, last := group[:len(group)-1], group[len(group)-1]
	staged := func(i int) string { return path.Join(pendingDir, strconv.Itoa(i)) }
	if err := disk.Write(root, pendingLast, last.content); err != nil {
		return err
	}
	var plan []byte
	for i, f := range others {
		plan = fmt.Appendf(plan, "%x %s\n", sha256.Sum256(f.content), f.path)
		if err := disk.Write(root, staged(i), f.content); err != nil {
			return err
		}
	}
	if plan != nil {
		if err := errors.Join(disk.Write(root, pendingPlan, plan), disk.SyncDir(root, pendingDir)); err != nil {
			return err
		}
	}
	for i, f := range others {
		if err := disk.Move(root, staged(i), f.path); err != nil {
			return err
		}
	}
	return disk.Move(root, pendingLast, last.path)
}

// undoPending removes what an unfinished group left. A file that is not byte for
// byte what the plan says has come from someone else since, and stays.
func undoPending(root *os.Root) error {
	if _, err := root.Lstat(pendingDir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	plan, err := root.ReadFile(pendingPlan)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if _, err := root.Lstat(pendingLast); err == nil {
		for line := range strings.Lines(string(plan)) {
			digest, name, _ := strings.Cut(strings.TrimSpace(line), " ")
			if content, err := root.ReadFile(name); err != nil || fmt.Sprintf("%x", sha256.Sum256(content)) != digest {
				continue
			}
			if err := disk.Remove(root, name); err != nil {
				return err
			}
		}
	}
	return disk.Remove(root, pendingDir)
}
