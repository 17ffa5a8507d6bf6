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
	dropped  []string               // the files of the nested sites that are no longer wanted
	folders  map[string]*os.Root    // those that hold a wanted file, once made

	wantedFolders []string

	stage         *os.Root // if it is set, what differs is written there instead
	stagedFolders map[string]*os.Root
}

// inspect reads the folder, and fails if someone else's file is at a wanted path.
// The nested manifests are those of the sites below it that stay.
func inspect(root *os.Root, wanted, nested []string) (*output, error) {
	o := &output{
		root: root, existing: map[string]fs.FileMode{".": fs.ModeDir}, listed: map[string]bool{},
		folders: map[string]*os.Root{}, stagedFolders: map[string]*os.Root{},
	}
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
	for list := range ours {
		if !strings.HasSuffix(list, "/"+manifest.Name) {
			continue
		}
		if slices.ContainsFunc(nested, func(other string) bool { return o.sameFile(list, other) }) {
			delete(ours, list) // That site stays, and looks after its own files.
		} else if err := o.drop(list, isWanted); err != nil {
			return nil, err
		}
	}
	o.stale, err = o.unwanted(ours, isWanted)
	return o, err
}

// unwanted returns those of our files that are there and not wanted, with any that a killed build was writing.
func (o *output) unwanted(ours, isWanted map[string]bool) (files []string, err error) {
	for file := range ours {
		dir, _ := split(file)
		if err := o.list(dir); err != nil {
			return nil, err
		}
		if mode, exists := o.existing[file]; exists && mode.IsRegular() && !isWanted[file] {
			files = append(files, file)
		}
		if mode, exists := o.existing[file+manifest.TempSuffix]; exists && mode.IsRegular() {
			files = append(files, file+manifest.TempSuffix)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(files))), nil
}

// drop notes that the files of a nested site are to be removed.
func (o *output) drop(list string, isWanted map[string]bool) error {
	text, err := o.root.ReadFile(list)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	names, err := manifest.Parse(text)
	if err != nil {
		return fmt.Errorf("%s/%w", path.Dir(list), err)
	}
	its := map[string]bool{}
	for name := range names {
		its[path.Join(path.Dir(list), name)] = true
	}
	files, err := o.unwanted(its, isWanted)
	o.dropped = append(o.dropped, files...)
	return err
}

// toRemove has the files of a dropped site before its manifest, which is stale, so that a kill leaves none unlisted.
func (o *output) toRemove() []string { return slices.Concat(o.dropped, o.stale) }

// sameFile allows for a file system that ignores case.
func (o *output) sameFile(a, b string) bool {
	if a == b || !strings.EqualFold(a, b) {
		return a == b
	}
	first, _ := o.root.Stat(a) // A file that is missing is the same as no other.
	second, _ := o.root.Stat(b)
	return os.SameFile(first, second)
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

// makeFolder opens a wanted folder. On a stage it creates it there, and leaves the site as it is.
func (o *output) makeFolder(dir string) error {
	if o.stage == nil {
		return openFolder(o.root, dir, o.folders)
	}
	if o.existing[dir].IsDir() {
		if err := openFolder(o.root, dir, o.folders); err != nil {
			return err
		}
	}
	return openFolder(o.stage, dir, o.stagedFolders)
}

func openFolder(root *os.Root, dir string, opened map[string]*os.Root) error {
	if err := root.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	folder, err := root.OpenRoot(dir)
	if err == nil {
		opened[dir] = folder
	}
	return err
}

func (o *output) close() {
	for _, opened := range []map[string]*os.Root{o.folders, o.stagedFolders} {
		for _, folder := range opened {
			folder.Close()
		}
	}
}
