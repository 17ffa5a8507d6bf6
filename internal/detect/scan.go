package detect

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rota/rota/internal/presets"
	"github.com/rota/rota/internal/report"
)

// A kind is a way in which a project's files name a tool. Of two versions, that of the earlier kind counts.
type kind int

const (
	locked     kind = iota // in a lock file, which also has what other packages need, and so gives only a version
	declared               // a direct dependency
	installed              // a command installs it
	run                    // a command, an action or a hook runs it
	configured             // it has a configuration
	otherJob               // a command uses it for something that its preset does not do
)

// A sign is one place where the project names a tool.
type sign struct {
	kind     kind
	dir      string   // the folder that it is about
	file     string   // where it is written
	versions []string // a lock file may have several
	group    string   // for a Python dependency, the option that installs it, such as "--extra test"
	call     call     // for a command
}

// A scanner collects the signs of a repository. All its paths are from the top.
type scanner struct {
	top       fs.FS
	signs     map[string][]sign // by tool
	documents map[string]node
	packages  []string // the folders that were read
	notes     []string
}

var (
	manifest = regexp.MustCompile(`(^|/)(package\.json|pyproject\.toml|setup\.py|requirements\.txt|go\.mod|Cargo\.toml)$`)
	// The packages in these folders are not the project's own work.
	notOwn = regexp.MustCompile(`(?i)(^|/)([._][^/]*|node_modules|vendor|third[_-]?party|testdata|tests?|[^/]*fixtures?|` +
		`examples?|samples?|templates?|playgrounds?|[^/]*\{\{[^/]*)/`)
)

// scan reads the repository's CI files, the folder prefix and those above it, and each package below it.
func (s *scanner) scan(prefix string, files []string) {
	s.packages = upFrom(path.Clean(prefix))
	for _, file := range files {
		if manifest.MatchString(file) && !notOwn.MatchString(file) {
			s.packages = append(s.packages, path.Dir(prefix+file))
		}
	}
	slices.Sort(s.packages)
	s.packages = slices.Compact(s.packages)
	s.readCI()
	for _, dir := range s.packages {
		s.readPython(dir)
		s.readNode(dir)
		s.readGo(dir)
		s.readTasks(dir)
		s.readHooks(dir)
		for _, tool := range presets.Tools() {
			if file := s.find(dir, tool.Detect.Files); file != "" {
				s.add(tool, sign{kind: configured, dir: dir, file: file})
			}
		}
	}
}

// upFrom returns a folder and those above it, nearest first.
func upFrom(dir string) []string {
	dirs := []string{dir}
	for dir != "." {
		dir = path.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// within reports whether a path is a folder, or is below it.
func within(dir, name string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

var versionText = regexp.MustCompile(`^v?(\d+(\.\d+)+([.-]?(a|b|rc|post|alpha|beta)\.?\d+)?)$`)

// add notes a sign. Only what is plainly a version is kept as one, since it may go into a CI file.
func (s *scanner) add(tool *presets.Tool, found sign) {
	var versions []string
	for _, text := range found.versions {
		if match := versionText.FindStringSubmatch(text); match != nil {
			versions = append(versions, match[1])
		}
	}
	slices.SortFunc(versions, compareVersions)
	found.versions = versions
	s.signs[tool.Name] = append(s.signs[tool.Name], found)
}

// glob returns the files in dir that match a pattern.
func (s *scanner) glob(dir, pattern string) []string {
	folder, err := fs.Sub(s.top, dir)
	if err != nil {
		return nil
	}
	names, _ := doublestar.Glob(folder, pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow()) // A bad pattern matches nothing.
	for i, name := range names {
		names[i] = path.Join(dir, name)
	}
	slices.Sort(names)
	return names
}

// find returns the first file in dir that fits one of some items, each a GLOB or a GLOB#SECTION.
func (s *scanner) find(dir string, items []string) string {
	for _, item := range items {
		pattern, section, _ := strings.Cut(item, "#")
		for _, file := range s.glob(dir, pattern) {
			if section == "" || s.document(file).get(section).exists() {
				return file
			}
		}
	}
	return ""
}

// nearest is like find, but also looks in the folders above.
func (s *scanner) nearest(dir string, items ...string) string {
	for _, above := range upFrom(dir) {
		if file := s.find(above, items); file != "" {
			return file
		}
	}
	return ""
}

func (s *scanner) exists(name string) bool {
	_, err := fs.Stat(s.top, name)
	return err == nil
}

func (s *scanner) isFolder(name string) bool {
	info, err := fs.Stat(s.top, name)
	return err == nil && info.IsDir()
}

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// read returns a file's text with plain line endings, or nil if there is no such file.
func (s *scanner) read(file string) []byte {
	const largest = 64 << 20
	if info, err := fs.Stat(s.top, file); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return nil
	}
	text, err := fs.ReadFile(s.top, file)
	if err != nil {
		s.cannotRead(file, err)
	}
	return []byte(lineEndings.Replace(string(report.Text(text))))
}

func (s *scanner) document(file string) node {
	found, ok := s.documents[file]
	if ok {
		return found
	}
	if text := s.read(file); len(bytes.TrimSpace(text)) > 0 {
		var err error
		if found, err = parse(file, text); err != nil {
			found = node{}
			s.cannotRead(file, err)
		}
	}
	s.documents[file] = found
	return found
}

func (s *scanner) cannotRead(file string, err error) {
	s.note("%s could not be read, so a tool may be missing: %s", file, strings.Join(strings.Fields(err.Error()), " "))
}

func (s *scanner) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(s.notes, note) {
		s.notes = append(s.notes, note)
	}
}

// start returns the first bytes of a file.
func (s *scanner) start(file string) []byte {
	if info, err := fs.Stat(s.top, file); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	opened, err := s.top.Open(file)
	if err != nil {
		return nil
	}
	defer opened.Close() //nolint:errcheck // It was only read.

	text, _ := io.ReadAll(io.LimitReader(opened, 128)) // What was read is enough.
	return report.Text(text)
}
