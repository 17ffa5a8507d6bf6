package store

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strconv"

	"github.com/rota/rota/internal/disk"
	"github.com/rota/rota/internal/pending"
)

type file struct {
	path    string
	content []byte
}

// write puts a group of files in place, whole or not at all. See package pending.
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
	staged := func(i int) string { return path.Join(pending.Dir, strconv.Itoa(i)) }
	if err := disk.Write(root, pending.Last, last.content); err != nil {
		return err
	}
	var plan []byte
	for i, f := range others {
		plan = append(plan, pending.PlanLine(f.path, f.content)...)
		if err := disk.Write(root, staged(i), f.content); err != nil {
			return err
		}
	}
	if plan != nil {
		if err := errors.Join(disk.Write(root, pending.Plan, plan), disk.SyncDir(root, pending.Dir)); err != nil {
			return err
		}
	}
	for i, f := range others {
		if err := disk.Move(root, staged(i), f.path); err != nil {
			return err
		}
	}
	return disk.Move(root, pending.Last, last.path)
}

// undoPending removes what an unfinished group left.
func undoPending(root *os.Root) error {
	if _, err := root.Lstat(pending.Dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	leftovers, err := pending.Leftovers(root.ReadFile)
	if err != nil {
		return err
	}
	for _, name := range leftovers {
		if err := disk.Remove(root, name); err != nil {
			return err
		}
	}
	return disk.Remove(root, pending.Dir)
}
