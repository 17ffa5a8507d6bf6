// Package cifile writes the file that has GitHub Actions or GitLab CI keep a
// rotation going. What a user named reaches the job's shell only as variables.
package cifile

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/template"
	"unicode"
	"unicode/utf8"
)

// A Service is where a job runs.
type Service string

// The services that there is a file for.
const (
	GitHub Service = "github"
	GitLab Service = "gitlab"
)

// A Job is what the file is written for.
type Job struct {
	Service       Service
	Workspace     string   // slash-separated, from the top of the repository
	RecordsBranch string   // "" keeps the records on the default branch
	Pages         bool     // publish the site, without its findings
	Version       string   // of rota, as go install takes it
	Presets       []string // whose tools it installs
	Commands      bool     // some check has a command that is not a preset's
	WindowSeconds int      // the schedule's max_runtime_seconds
}

// A File is a job's text and its place.
type File struct {
	Path    string // slash-separated, from the top of the repository
	Text    []byte
	Present bool // it is there already
}

// The paths of the files. GitLab reads only one file by itself, so where that is
// someone's, it has to include the other.
const (
	gitHubPath   = ".github/workflows/rota.yml"
	gitLabPath   = ".gitlab-ci.yml"
	includedPath = ".gitlab/rota.yml"
)

//go:embed *.tmpl
var layoutFiles embed.FS

// Go's quoting is also YAML's. The delimiters leave ${{ }} and [[ ]] alone.
var layouts = template.Must(template.New("").Delims("<%", "%>").Funcs(template.FuncMap{"quote": strconv.Quote}).ParseFS(layoutFiles, "*"))

// Text returns the job as its service reads it.
func (j Job) Text() ([]byte, error) {
	for _, name := range []string{j.Workspace, j.RecordsBranch} {
		// Each service evaluates one of these even between quotes.
		if strings.Contains(name, "${{") || strings.Contains(name, "$[[") || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
			return nil, fmt.Errorf("a CI file cannot hold %q as plain text; choose another name", name)
		}
	}
	var text bytes.Buffer
	err := layouts.ExecuteTemplate(&text, string(j.Service)+".yml.tmpl", j)
	return text.Bytes(), err
}

// Minutes is the job's time limit: the window's, and time to install and build.
func (j Job) Minutes() int { return j.WindowSeconds/60 + 30 }

// Place finds where the job goes in the repository at top. It fails if that
// would take overwriting a file.
func (j Job) Place(top string) (File, error) {
	text, err := j.Text()
	if err != nil {
		return File{}, err
	}
	paths := []string{gitHubPath}
	if j.Service == GitLab {
		paths = []string{gitLabPath, includedPath}
	}
	heading, _, _ := bytes.Cut(text, []byte("\n"))
	file := File{Text: text}
	for _, file.Path = range paths {
		there, err := os.ReadFile(filepath.Join(top, file.Path))
		if errors.Is(err, fs.ErrNotExist) {
			return file, nil
		} else if err != nil {
			return File{}, err
		}
		if file.Present = bytes.Equal(bytes.ReplaceAll(there, []byte("\r\n"), []byte("\n")), text); file.Present {
			return file, nil
		}
		if bytes.Contains(there, heading) {
			break // A second file would define the job twice.
		}
	}
	return File{}, fmt.Errorf("%s is there already, and init overwrites nothing; move it away to get a new one", file.Path)
}

// Included reports whether the file is read only once another includes it.
func (f File) Included() bool { return f.Path == includedPath }

// Create writes the file below top, unless it is present.
func (f File) Create(top string) error {
	if f.Present {
		return nil
	}
	path := filepath.Join(top, f.Path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = out.Write(f.Text)
	if err = errors.Join(err, out.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
