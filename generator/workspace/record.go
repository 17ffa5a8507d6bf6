package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rota/rota/internal/compact"
	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

// A record keeps none of its file's bytes, so the buffers are reused.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

type decoder[T any] = func(text []byte, syntax format.Syntax, firstLine int) (rules.File[T], error)

// read returns the record of a name in the folder, or an absent file if there is none.
func read[T any](f folder, name string, decode decoder[T]) (rules.File[T], error) {
	return readNow(f, name, decode)()
}

// readNow is [read] in two steps. It reads the file, and returns a function that decodes it once.
func readNow[T any](f folder, name string, decode decoder[T]) func() (rules.File[T], error) {
	paths := f.files[name]
	if paths == nil {
		return func() (absent rules.File[T], _ error) { return absent, nil }
	}
	buffer := buffers.Get().(*bytes.Buffer)
	content, err := f.readInto(buffer, paths[0])
	return func() (file rules.File[T], _ error) {
		defer buffers.Put(buffer)
		if err == nil {
			file, err = parse(content, paths[0], decode)
		}
		if err != nil {
			return file, f.describe(paths[0], err)
		}
		file.Path, file.Twins = paths[0], paths[1:]
		return file, nil
	}
}

func parse[T any](content []byte, path string, decode decoder[T]) (rules.File[T], error) {
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	buffer.Grow(len(content))
	text, err := format.RecordText(buffer.AvailableBuffer(), content)
	if err != nil {
		return format.Unreadable[T](err), nil
	}
	return decode(text, syntaxOf(path), 1)
}

func readFolder[T any](f folder, decode decoder[T]) []rules.File[T] {
	var files []rules.File[T]
	for file, err := range inOrder(f.names(), func(name string) (rules.File[T], error) { return read(f, name, decode) }) {
		f.fail(err)
		files = append(files, file)
	}
	return files
}

// locate reads a file again to find line numbers, so that only a file with problems costs that time.
func (r *reader) locate(path string, fields []string) []int {
	content, _ := r.content(path) // If it was deleted meanwhile, every field is at line 1.
	return locateIn(content, path, fields)
}

func locateIn(content []byte, path string, fields []string) []int {
	text, err := format.Text(content)
	if err != nil {
		return slices.Repeat([]int{1}, len(fields))
	}
	return format.Locate(text, syntaxOf(path), fields)
}

// ReadRun reads a run file outside a workspace. Its Path is the path as given, and locate is as
// in [rules.Records]. A run that is stored as its changes is made whole from the files beside it.
func ReadRun(path string) (file rules.File[rules.Run], locate func(path string, fields []string) []int, err error) {
	file, content, err := readStandalone(path, runs)
	if err == nil && file.Valid() != nil && file.Record.Changes != nil {
		file, err = makeWhole(filepath.Dir(path), file)
	}
	return file, func(_ string, fields []string) []int { return locateIn(content, path, fields) }, err
}

func makeWhole(dir string, file rules.File[rules.Run]) (rules.File[rules.Run], error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return file, err
	}
	defer root.Close()
	beside := (&reader{dir: dir, root: root}).list(".")
	load := func(name string) (files rules.RunFiles, err error) {
		files.Run, err = read(beside, name, runs)
		return files, err
	}
	chains := compact.NewReader(func(names []string) iter.Seq2[rules.RunFiles, error] { return inOrder(names, load) })
	run, err := chains.Add(stem(file.Path), rules.RunFiles{Run: file})
	if err = errors.Join(beside.err, err); err != nil {
		return file, err
	}
	return run.Whole().Run, nil
}

// ReadChurn reads a JSON or YAML file that maps scope ids to numbers.
//
// Deprecated: For rota's own use.
func ReadChurn(path string) (map[string]float64, error) {
	file, _, err := readStandalone(path, churn)
	for _, fault := range file.Faults {
		err = errors.Join(err, fmt.Errorf("%s:%d: %s", path, fault.Line, strings.TrimSpace(fault.Field+" "+fault.Message)))
	}
	if err != nil {
		return nil, err
	}
	return *file.Record, nil
}

func readStandalone[T any](path string, decode decoder[T]) (file rules.File[T], content []byte, err error) {
	f, err := os.Open(path)
	if err == nil {
		content, err = readAndClose(f, sizeLimit(path), new(bytes.Buffer))
	}
	if err == nil {
		file, err = parse(content, path, decode)
	}
	if err != nil {
		return file, nil, describe(path, err)
	}
	file.Path = filepath.ToSlash(path)
	return file, content, nil
}

// readLines returns the records of a kind that has one on each line.
func (r *reader) readLines(kind *format.Kind) (all []rules.File[any]) {
	paths := r.filesIn(kind.Path, ".jsonl")
	if top := kind.Path + ".jsonl"; slices.Contains(r.filesIn(".", ".jsonl"), top) {
		paths = slices.Insert(paths, 0, top)
	}
	for lines, err := range inOrder(paths, func(path string) ([]rules.File[any], error) { return r.linesOf(kind, path) }) {
		r.fail(err)
		all = append(all, lines...)
	}
	return all
}

func (r *reader) linesOf(kind *format.Kind, path string) ([]rules.File[any], error) {
	content, err := r.content(path)
	if err != nil {
		return nil, r.describe(path, err)
	}
	text, err := format.RecordText(nil, content)
	if err != nil {
		file := format.Unreadable[any](err)
		file.Path = path
		return []rules.File[any]{file}, nil
	}
	lines := make([]rules.File[any], 0, min(bytes.Count(text, []byte("{")), len(text)/64))
	n := 0
	for line := range bytes.Lines(text) {
		n++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		file, err := kind.Decode(line, format.JSON, n)
		if err != nil {
			return nil, r.describe(path, err)
		}
		file.Path, file.Line = path, n
		lines = append(lines, file)
	}
	return lines, nil
}
