package publish

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rota/rota/internal/disk"
	"github.com/rota/rota/internal/manifest"
)

// The places of what is staged, within the output folder. No site's folder may start with a dot.
const (
	stageFolder     = ".rota-stage"
	stagedTop       = stageFolder + "/.top"
	interimManifest = manifest.Name + manifest.TempSuffix // lists both the old files and the new, while they are moved
)

// A Stage gathers sites for the folders of a directory, and changes none of those until all are ready.
// It holds only the files that differ from what is published, and holds them on disk.
type Stage struct {
	root   *os.Root
	unlock func() error

	mu    sync.Mutex
	sites map[string]staged // by folder
}

// A staged site waits to be moved into place.
type staged struct {
	from, to string
	isNew    bool // its folder does not exist yet
	stale    []string
	written  int
}

// NewStage waits for any other stage of the directory to be closed.
func NewStage(ctx context.Context, dir string) (*Stage, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	unlock, err := disk.Lock(ctx, dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, errors.Join(err, unlock())
	}
	return &Stage{root: root, unlock: unlock, sites: map[string]staged{}}, nil
}

// Close drops what has not been published, also by a build that was killed.
func (s *Stage) Close() error {
	defer s.root.Close()
	return errors.Join(s.root.RemoveAll(stageFolder), s.unlock())
}

// Add stages the site of a folder, in place of any that it had. It may be called concurrently for different folders.
func (s *Stage) Add(folder string, files []File) error {
	site, err := s.stage(path.Join(stageFolder, folder), folder, files, nil)
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.sites[folder] = site
	}
	return err
}

// stage writes the files that differ from those in the folder "to" into the folder "from".
// The nested manifests are those of the sites below it.
func (s *Stage) stage(from, to string, files []File, nested []string) (site staged, err error) {
	site = staged{from: from, to: to}
	if err := errors.Join(s.root.RemoveAll(from), s.root.MkdirAll(from, 0o777)); err != nil {
		return site, err
	}
	switch info, err := s.root.Lstat(to); {
	case errors.Is(err, fs.ErrNotExist):
		result, err := Write(filepath.Join(s.root.Name(), from), files)
		site.isNew, site.written = true, result.Written
		return site, err
	case err != nil:
		return site, err
	case !info.IsDir():
		return site, inTheWay(to)
	}
	published, err := s.root.OpenRoot(to)
	if err != nil {
		return site, err
	}
	defer published.Close()
	wanted := pathsOf(files)
	out, err := inspect(published, wanted, nested)
	if err != nil {
		return site, err
	}
	defer out.close()
	if out.stage, err = s.root.OpenRoot(from); err != nil {
		return site, err
	}
	defer out.stage.Close()
	if site.written, err = out.writeAll(files); err != nil {
		return site, err
	}
	site.stale = out.toRemove()
	return site, out.stageManifests(slices.Concat(wanted, nested))
}

// stageManifests stages the manifest for during the move, and the one for after it. It leaves out those that change nothing.
func (o *output) stageManifests(wanted []string) error {
	during := manifest.Format(slices.Concat(wanted, o.stale))
	if !slices.Equal(during, o.manifest) {
		if err := disk.Create(o.stage, interimManifest, during); err != nil {
			return err
		}
	}
	if len(o.stale) == 0 {
		return nil
	}
	return disk.Create(o.stage, manifest.Name, manifest.Format(wanted))
}

// Publish moves the staged sites into place, and then the files at the top, which lead to them.
// It removes the sites that an earlier stage published, and this one does not have.
func (s *Stage) Publish(files []File) (Result, error) {
	folders := slices.Sorted(maps.Keys(s.sites))
	nested := make([]string, len(folders))
	for i, folder := range folders {
		nested[i] = path.Join(folder, manifest.Name)
	}
	top, err := s.stage(stagedTop, ".", files, nested)
	if err != nil {
		return Result{}, err
	}
	// The top's manifest lists each site from before it is there.
	if err := s.moveIfStaged(top, interimManifest, manifest.Name); err != nil {
		return Result{}, err
	}
	s.sites["."] = top
	var result Result
	for _, folder := range append(folders, ".") {
		site := s.sites[folder]
		if err := s.publish(site); err != nil {
			return result, err
		}
		result.Written += site.written
		result.Removed += len(site.stale)
	}
	return result, nil
}

func (s *Stage) publish(site staged) error {
	if site.isNew {
		return s.move(site.from, site.to)
	}
	if err := s.moveIfStaged(site, interimManifest, manifest.Name); err != nil {
		return err
	}
	if site.written > 0 {
		if err := s.moveFiles(site); err != nil {
			return err
		}
	}
	published, err := s.root.OpenRoot(site.to)
	if err != nil {
		return err
	}
	defer published.Close()
	if err := remove(published, site.stale); err != nil {
		return err
	}
	return s.moveIfStaged(site, manifest.Name, manifest.Name)
}

func (s *Stage) moveFiles(site staged) error {
	return fs.WalkDir(s.root.FS(), site.from, func(file string, entry fs.DirEntry, err error) error {
		target := site.to + file[len(site.from):]
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return s.root.MkdirAll(target, 0o777)
		case entry.Name() == manifest.Name:
			return nil
		}
		return s.move(file, target)
	})
}

func (s *Stage) moveIfStaged(site staged, from, to string) error {
	if err := s.move(path.Join(site.from, from), path.Join(site.to, to)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (s *Stage) move(from, to string) error {
	return disk.Do(func() error { return s.root.Rename(from, to) })
}
