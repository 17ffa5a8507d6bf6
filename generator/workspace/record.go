package workspace

import (
	"bytes"
	"slices"
	"sync"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

// A record keeps none of its file's bytes, so their buffers serve the next.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

type decoder[T any] = func(text []byte, syntax format.Syntax, firstLine int) (rules.File[T], error)

// read returns the record of a name in the folder, absent if there is none.
func read[T any](f folder, name string, decode decoder[T]) (file rules.File[T], err error) {
	paths := f.files[name]
	if paths == nil {
		return file, nil
	}
	content := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(content)
	if err = f.readInto(content, paths[0]); err == nil {
		file, err = parse(content.Bytes(), paths[0], decode)
	}
	if err != nil {
		return file, f.describe(paths[0], err)
	}
	file.Path, file.Twins = paths[0], paths[1:]
	return file, nil
}

func parse[T any](content []byte, path string, decode decoder[T]) (rules.File[T], error) {
	room := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(room)
	room.Reset()
	room.Grow(len(content))
	text, err := format.RecordText(room.AvailableBuffer(), content)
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

// locate reads a file again to find lines, which only a faulty file pays for.
func (r *reader) locate(path string, fields []string) []int {
	content, _ := r.content(path) // If it has gone since, every field is at line 1.
	return locateIn(content, path, fields)
}

func locateIn(content []byte, path string, fields []string) []int {
	text, err := format.Text(content)
	if err != nil {
		return slices.Repeat([]int{1}, len(fields))
	}
	return format.Locate(text, syntaxOf(path), fields)
}
