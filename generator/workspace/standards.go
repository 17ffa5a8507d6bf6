package workspace

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/rules"
)

const standardsDir = "standards"

// fixtures reads the fixtures that the standards name. The standards may be nil.
// It returns nil only if there is no standards folder.
func (r *reader) fixtures(standards *rules.Standards) map[string]rules.Fixture {
	if _, err := r.root.Lstat(standardsDir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	folder, err := r.root.OpenRoot(standardsDir)
	if err != nil {
		r.fail(r.describe(standardsDir, err))
		return nil
	}
	defer folder.Close()

	fixtures := map[string]rules.Fixture{}
	if standards == nil {
		return fixtures
	}
	for _, row := range standards.Rules {
		if row.Source != nil {
			row.Source.Status = normalize(row.Source.Status)
		}
		for i, c := range row.Cases {
			row.Cases[i].Kind, row.Cases[i].Expect = normalize(c.Kind), normalize(c.Expect)
			if _, read := fixtures[c.Path()]; !read {
				fixtures[c.Path()] = r.fixture(folder, c.Path())
			}
		}
	}
	return fixtures
}

// normalize trims a value and makes it lower case, for a field that is not an enum in the format.
func normalize[T ~string](typed T) T { return T(strings.ToLower(strings.TrimSpace(string(typed)))) }

// fixture returns an empty fixture if the name is not a regular file in the folder.
// A file that may exist but cannot be read is an error.
func (r *reader) fixture(folder *os.Root, name string) rules.Fixture {
	info, err := folder.Lstat(name)
	if !errors.Is(err, fs.ErrPermission) && (err != nil || !info.Mode().IsRegular()) {
		return rules.Fixture{}
	}
	var content []byte
	f, err := folder.Open(name)
	if err == nil {
		content, err = readAndClose(f, format.MaxFixtureBytes, new(bytes.Buffer))
	}
	if err != nil {
		r.fail(r.describe(path.Join(standardsDir, name), err))
	}
	text, err := format.Text(content)
	if err != nil { // A fixture need not be text.
		text = content
	}
	return rules.Fixture{Content: content, Text: string(text)}
}
