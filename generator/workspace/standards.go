package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/rota/rota/internal/format/decode"
	"github.com/rota/rota/rules"
)

const standardsDir = "standards"

// standards returns the catalog of standards and the fixtures that it names. The
// fixtures are nil only if there is no such folder.
func (r *reader) standards() (file rules.File[rules.Standards], fixtures map[string]rules.Fixture) {
	if _, err := r.root.Lstat(standardsDir); errors.Is(err, fs.ErrNotExist) {
		return file, nil
	}
	folder, err := r.root.OpenRoot(standardsDir)
	if err != nil {
		r.fail(r.describe(standardsDir, err))
		return file, nil
	}
	defer folder.Close()

	file, fixtures = readOne(r, r.list(standardsDir), "cases", standards), map[string]rules.Fixture{}
	if file.Valid() == nil {
		return file, fixtures
	}
	for _, row := range file.Record.Rules {
		if row.Source != nil {
			row.Source.Status = word(row.Source.Status)
		}
		for i, c := range row.Cases {
			row.Cases[i].Kind, row.Cases[i].Expect = word(c.Kind), word(c.Expect)
			if _, read := fixtures[c.Path()]; !read {
				fixtures[c.Path()] = r.fixture(folder, c.Path())
			}
		}
	}
	return file, fixtures
}

// word spells a value as the rules do, for a field that is no enum in the format.
func word[T ~string](typed T) T { return T(strings.ToLower(strings.TrimSpace(string(typed)))) }

// fixture returns an empty fixture for a name that leads to no regular file in
// the folder. One that may be there, but cannot be read, is an error.
func (r *reader) fixture(folder *os.Root, name string) rules.Fixture {
	info, err := folder.Lstat(name)
	if !errors.Is(err, fs.ErrPermission) && (err != nil || !info.Mode().IsRegular()) {
		return rules.Fixture{}
	}
	var content []byte
	f, err := folder.Open(name)
	if err == nil {
		content, err = slurp(f, decode.MaxFixtureBytes)
	}
	if err != nil {
		r.fail(r.describe(path.Join(standardsDir, name), err))
	}
	text, err := decode.Text(content)
	if err != nil { // A fixture need not be text.
		text = content
	}
	return rules.Fixture{Content: content, Text: string(text)}
}
