package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

// A reader opens one workspace. It keeps its first error, so that Open need not check after each step.
type reader struct {
	dir  string
	root *os.Root
	mu   sync.Mutex
	err  error
}

func (r *reader) fail(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err == nil {
		r.err = err
	}
}

// A folder lists the record files of one folder.
type folder struct {
	*reader
	own   *os.Root            // nil if it has no files
	files map[string][]string // name without its extension → paths in the workspace
}

func (f folder) names() []string { return slices.SortedFunc(maps.Keys(f.files), rules.CompareIDs) }

// list returns the records in dir, which need not exist.
func (r *reader) list(dir string) folder {
	f := folder{reader: r, files: map[string][]string{}}
	for _, file := range r.filesIn(dir, ".json", ".yaml", ".yml") {
		f.files[stem(file)] = append(f.files[stem(file)], file)
	}
	if len(f.files) > 0 {
		var err error
		if f.own, err = r.root.OpenRoot(dir); err != nil {
			r.fail(r.describe(dir, err))
			f.files = nil
		}
	}
	return f
}

func (r *reader) filesIn(dir string, extensions ...string) []string {
	names, err := r.namesIn(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.fail(r.describe(dir, err))
	}
	var files []string
	for _, name := range names {
		if !hidden(name) && slices.Contains(extensions, extension(name)) {
			files = append(files, path.Join(dir, name))
		}
	}
	return files
}

// namesIn reads only names, since below a root ReadDir would stat every file.
func (r *reader) namesIn(dir string) ([]string, error) {
	f, err := r.root.OpenFile(dir, readFlags, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // It was only read.
	names, err := f.Readdirnames(0)
	slices.Sort(names)
	return names, err
}

// hidden matches the lock and resource files that editors and macOS leave beside a
// record, with the same extension.
func hidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") }

func extension(file string) string { return strings.ToLower(path.Ext(file)) }

func syntaxOf(file string) format.Syntax {
	if e := extension(file); e == ".yaml" || e == ".yml" {
		return format.YAML
	}
	return format.JSON
}

func sizeLimit(file string) int64 {
	if strings.HasPrefix(file, standardsDir+"/cases.") {
		return format.MaxStandardsBytes
	}
	if syntaxOf(file) == format.YAML || extension(file) == ".md" {
		return format.MaxYAMLBytes
	}
	return format.MaxJSONBytes
}

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK

// content returns the bytes of a file in the workspace.
func (r *reader) content(file string) ([]byte, error) {
	f, err := r.root.OpenFile(file, readFlags, 0)
	if err != nil {
		return nil, err
	}
	return readAndClose(f, sizeLimit(file), new(bytes.Buffer))
}

// readInto reads one of the folder's files through the folder's own handle, which is
// faster. A symbolic link may point outside the folder, so it falls back to the workspace's.
func (f folder) readInto(buffer *bytes.Buffer, file string) ([]byte, error) {
	opened, err := f.own.OpenFile(path.Base(file), readFlags, 0)
	if err != nil {
		return f.content(file)
	}
	return readAndClose(opened, sizeLimit(file), buffer)
}

// readAndClose returns the bytes of f, which it keeps in the buffer.
func readAndClose(f *os.File, limit int64, buffer *bytes.Buffer) ([]byte, error) {
	defer f.Close() //nolint:errcheck // It was only read.
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > limit {
		return nil, format.TooLarge(limit)
	}
	buffer.Reset()
	buffer.Grow(int(info.Size()) + bytes.MinRead)
	if info.Mode().IsRegular() && info.Size() > 0 { // One call nearly always reads it all, and shows that there is no more.
		room := buffer.AvailableBuffer()[:buffer.Available()]
		n, _ := f.Read(room) // The next call would give any error again.
		buffer.Write(room[:n])
		if int64(n) == info.Size() {
			return buffer.Bytes(), nil
		}
	}
	if _, err := buffer.ReadFrom(io.LimitReader(f, limit+1)); err != nil {
		return nil, err
	}
	if int64(buffer.Len()) > limit {
		return nil, format.TooLarge(limit)
	}
	return buffer.Bytes(), nil
}

func (r *reader) describe(file string, err error) error {
	return describe(filepath.Join(r.dir, filepath.FromSlash(file)), err)
}

// describe names the file in an error, once and as the user would type it.
func describe(file string, err error) error {
	if limit, ok := errors.AsType[*format.LimitError](err); ok {
		if limit.Line > 0 {
			file = fmt.Sprintf("%s:%d", file, limit.Line)
		}
		return fmt.Errorf("%s: the file %w", file, err)
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("cannot read %s: %w", file, err)
}
