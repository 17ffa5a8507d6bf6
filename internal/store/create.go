package store

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/rota/rota/internal/disk"
	"github.com/rota/rota/internal/format"
)

// Create makes a workspace of the files, which are keyed by slash-separated
// path, at dir, which must be absent or empty.
func Create(dir string, files map[string][]byte) error {
	return CreateWith(dir, func(d *Draft) error {
		for name, content := range files {
			if err := d.Write(name, content); err != nil {
				return err
			}
		}
		return nil
	})
}

// DraftPrefix starts the name of the folder in which a workspace is made. A kill leaves it behind, and git ignores it.
const DraftPrefix = ".rota-draft-"

// CreateWith makes a workspace at dir, which must be absent or empty, of the files that fill adds.
// They are written beside it and moved into place at once, so dir never holds only some of them.
func CreateWith(dir string, fill func(*Draft) error) error {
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
	stage, err := os.MkdirTemp(parent, DraftPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage) //nolint:errcheck // What is left there, git ignores.
	if err := writeDraft(stage, fill); err != nil {
		return err
	}
	// Neither call can take away a folder that another command has filled since.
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

func writeDraft(stage string, fill func(*Draft) error) error {
	root, err := os.OpenRoot(stage)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := disk.Write(root, ".gitignore", []byte("*\n")); err != nil {
		return err
	}
	d := &Draft{root, map[string]bool{}}
	if err := fill(d); err != nil {
		return err
	}
	for folder := range d.folders {
		err = errors.Join(err, disk.SyncDir(root, folder))
	}
	return err
}

// A Draft is a workspace that [CreateWith] is making. Its methods take slash-separated paths.
type Draft struct {
	root    *os.Root
	folders map[string]bool // to sync
}

// Copy adds a file with these permissions, less the umask.
func (d *Draft) Copy(name string, content io.Reader, perm fs.FileMode) error {
	name = path.Join(stagedWorkspace, name)
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		d.folders[dir] = true
	}
	return disk.Copy(d.root, name, content, perm)
}

// Write adds an ordinary file.
func (d *Draft) Write(name string, content []byte) error {
	return d.Copy(name, bytes.NewReader(content), 0o666)
}

// WriteRecord adds a record as JSON, in the layout that a [Tx] gives it.
func (d *Draft) WriteRecord(name string, record any) error {
	content, err := Encode(record)
	if err != nil {
		return err
	}
	if len(content) > format.MaxJSONBytes {
		return fmt.Errorf("%s %w", name, format.TooLarge(format.MaxJSONBytes))
	}
	return d.Write(name, content)
}

// RequireEmpty returns an error that wraps [ErrInTheWay] unless dir is absent or an empty folder.
func RequireEmpty(dir string) error {
	info, err := os.Lstat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 || !info.IsDir() {
		return fmt.Errorf("%s %w", dir, ErrInTheWay)
	}
	return nil
}

// ErrInTheWay says that the path for a new workspace is taken.
var ErrInTheWay = errors.New("is in the way")
