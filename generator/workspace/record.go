package workspace

import (
	"slices"

	"github.com/rota/rota/generator/workspace/internal/decode"
	"github.com/rota/rota/rules"
)

// read returns the record of a name in the folder, absent if there is none.
func read[T any](f folder, name string, decoder decode.Decoder[T]) (file rules.File[T], err error) {
	paths := f.files[name]
	if paths == nil {
		return file, nil
	}
	content, err := f.content(paths[0])
	if err == nil {
		file, err = parse(content, paths[0], decoder)
	}
	if err != nil {
		return file, f.describe(paths[0], err)
	}
	file.Path, file.Twins = paths[0], paths[1:]
	return file, nil
}

func parse[T any](content []byte, path string, decoder decode.Decoder[T]) (rules.File[T], error) {
	text, err := decode.RecordText(content)
	if err != nil {
		return decode.Unreadable[T](err), nil
	}
	return decoder.Decode(text, syntaxOf(path), 1)
}

func readOne[T any](r *reader, f folder, name string, decoder decode.Decoder[T]) rules.File[T] {
	file, err := read(f, name, decoder)
	r.fail(err)
	return file
}

func readAll[T any](r *reader, dir string, decoder decode.Decoder[T]) []rules.File[T] {
	f := r.list(dir)
	var files []rules.File[T]
	for file, err := range inOrder(f.names(), func(name string) (rules.File[T], error) { return read(f, name, decoder) }) {
		r.fail(err)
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
	text, err := decode.Text(content)
	if err != nil {
		return slices.Repeat([]int{1}, len(fields))
	}
	return decode.Locate(text, syntaxOf(path), fields)
}
