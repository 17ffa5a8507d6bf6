package check

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// InCopy makes a tool that takes only a folder run in a temporary one, which has the scope's files and the tool's configuration.
type InCopy struct {
	// Suppressions is a file that lists findings to hide. The call that asks what is suppressed does not get it.
	Suppressions string `json:"suppressions"`
}

// inCopy returns nil for a check that runs where its files are.
func (c *Check) inCopy() *InCopy {
	if !c.ownCommand {
		return nil
	}
	return PresetNamed(c.entry.Use).InCopy
}

// copyFiles copies what the tool is to read into dir.
func (c *Check) copyFiles(t Target, in root, dir string) error {
	included, err := c.IncludedFiles(t)
	if err != nil {
		return err
	}
	suppressions := path.Join(in.dir, c.inCopy().Suppressions)
	all := slices.Concat(c.ConfigFiles(t), included, []string{suppressions})
	for _, file := range in.files {
		all = append(all, path.Join(in.dir, file))
	}
	for _, file := range slices.Compact(slices.Sorted(slices.Values(all))) {
		if !filepath.IsLocal(file) || c.unsuppressed && file == suppressions {
			continue
		}
		// A link among the scope's files is not followed, since what it leads to is another scope's, or not the project's.
		if info, err := os.Lstat(t.Path(file)); err == nil && info.Mode()&fs.ModeSymlink != 0 && !c.Configures(file) {
			continue
		}
		if err := copyRegularFile(t.Path(file), filepath.Join(dir, file)); err != nil {
			return fmt.Errorf("%s could not be copied: %w", file, err)
		}
	}
	return os.MkdirAll(filepath.Join(dir, in.dir), 0o700)
}

func copyRegularFile(from, to string) error {
	if info, err := os.Stat(from); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close() //nolint:errcheck // It was only read.
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	copied, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}
