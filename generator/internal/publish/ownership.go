package publish

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/rota/rota/internal/manifest"
)

func (o *output) readManifest() (ours map[string]bool, err error) {
	o.manifest, err = o.root.ReadFile(manifest.Name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return manifest.Parse(o.manifest)
}

// writeManifest makes the manifest list exactly these files.
func (o *output) writeManifest(files []string) error {
	text := manifest.Format(files)
	if bytes.Equal(text, o.manifest) {
		return nil
	}
	o.manifest = text
	return replace(o.root, manifest.Name, text)
}

// An output is the folder of a site, as found before writing.
type output struct {
	root     *os.Root
	manifest []byte
	existing map[string]fs.FileMode // of every entry in the folders that matter
	listed   map[string]bool        // those folders
	stale    []string               // ours, and no longer wanted
	folders  map[string]*os.Root    // those that hold a wanted file, once made

	wantedFolders []string
}

// inspect reads the folder, and fails if someone else's file is at a wanted path.
func inspect(root *os.Root, wanted []string) (*output, error) {
	o := &output{root: root, existing: map[string]fs.FileMode{".": fs.ModeDir}, listed: map[string]bool{}, folders: map[string]*os.Root{}}
	ours, err := o.readManifest()
	if err != nil {
		return nil, err
	}
	isWanted, isFolder := make(map[string]bool, len(wanted)), map[string]bool{}
	for _, file := range wanted {
		if isWanted[file] {
			return nil, fmt.Errorf("two sources would both be published as %s; rename one", file)
		}
		isWanted[file] = true
		if dir, _ := split(file); !isFolder[dir] {
			isFolder[dir], o.wantedFolders = true, append(o.wantedFolders, dir)
			if err := o.inspectFolder(dir); err != nil {
				return nil, err
			}
		}
		if mode, exists := o.existing[file]; exists && (!ours[file] || !mode.IsRegular()) {
			return nil, inTheWay(file)
		}
	}
	for file := range ours {
		dir, _ := split(file)
		if err := o.list(dir); err != nil {
			return nil, err
		}
	}
	for file, mode := range o.existing {
		if mode.IsRegular() && !isWanted[file] && ours[strings.TrimSuffix(file, manifest.TempSuffix)] {
			o.stale = append(o.stale, file)
		}
	}
	slices.Sort(o.stale)
	return o, nil
}

// inspectFolder lists a folder, and fails if something else is where it or a folder above it must be.
func (o *output) inspectFolder(dir string) error {
	if err := o.list(dir); err != nil {
		return err
	}
	for ; dir != "."; dir = path.Dir(dir) {
		if mode, exists := o.existing[dir]; exists && !mode.IsDir() {
			return inTheWay(dir)
		}
	}
	return nil
}

// split is path.Dir and path.Base for a path that is clean already.
func split(file string) (dir, name string) {
	dir, name = path.Split(file)
	return cmp.Or(strings.TrimSuffix(dir, "/"), "."), name
}

func inTheWay(file string) error {
	return fmt.Errorf("%s already exists, and rota did not write it; move it, or build into another folder", file)
}

// list records what is in dir, unless the path to it has a symbolic link.
func (o *output) list(dir string) error {
	if o.listed[dir] {
		return nil
	}
	o.listed[dir] = true
	if err := o.list(path.Dir(dir)); err != nil || !o.existing[dir].IsDir() {
		return err
	}
	entries, err := fs.ReadDir(o.root.FS(), dir)
	for _, entry := range entries {
		o.existing[path.Join(dir, entry.Name())] = entry.Type()
	}
	return err
}

func (o *output) makeFolder(dir string) (err error) {
	if err := o.root.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	folder, err := o.root.OpenRoot(dir)
	if err == nil {
		o.folders[dir] = folder
	}
	return err
}

func (o *output) close() {
	for _, folder := range o.folders {
		folder.Close()
	}
}
