package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/rota/rota/internal/disk"
)

// Create makes a workspace of the files, which are keyed by slash-separated
// path, at dir, which must be absent or empty. They are staged beside it and
// moved into place at once, so dir never holds only some of them.
func Create(dir string, files map[string][]byte) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if err := RequireEmpty(dir); err != nil {
		return err
	}
	parent := filepath.Dir(dir)
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(parent, ".rota-init-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage) //nolint:errcheck // What is left there, git ignores.
	if err := fill(stage, files); err != nil {
		return err
	}
	// Neither call can take away a folder that another init has filled since.
	if info, err := os.Lstat(dir); err == nil && info.IsDir() {
		if err := os.Remove(dir); err != nil {
			return err
		}
	}
	root, err := os.OpenRoot(parent)
	if err != nil {
		return err
	}
	defer root.Close()
	return disk.Move(root, path.Join(filepath.Base(stage), stagedWorkspace), filepath.Base(dir))
}

const stagedWorkspace = "workspace"

func fill(stage string, files map[string][]byte) error {
	root, err := os.OpenRoot(stage)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := disk.Write(root, ".gitignore", []byte("*\n")); err != nil {
		return err
	}
	folders := map[string]bool{stagedWorkspace: true}
	for name, content := range files {
		name = path.Join(stagedWorkspace, name)
		folders[path.Dir(name)] = true
		if err := disk.Write(root, name, content); err != nil {
			return err
		}
	}
	for folder := range folders {
		err = errors.Join(err, disk.SyncDir(root, folder))
	}
	return err
}

// RequireEmpty returns an error unless dir is absent or an empty folder.
func RequireEmpty(dir string) error {
	info, err := os.Lstat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 || !info.IsDir() {
		return fmt.Errorf("%s is in the way, and init overwrites nothing; name a new folder with -C DIR", dir)
	}
	return nil
}
