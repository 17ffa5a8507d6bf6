// Package portfolio builds one site over several projects. It reads the file that lists them, fetches each
// into a cache, and has each audited and built. It writes only into that cache and the output folder.
package portfolio

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rota/rota/internal/disk"
	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/rules"
)

// DefaultFile lists the projects, unless the user names another file.
const DefaultFile = "portfolio.yaml"

const (
	usualWorkspace = ".review"
	mostProjects   = 5000
)

// A File is what portfolio.yaml says. [format.Portfolio] describes each field.
type File struct {
	Title    string    `json:"title"`
	BaseURL  string    `json:"base_url"`
	Snippets bool      `json:"snippets"`
	Projects []Project `json:"projects"`
}

// A Project has either a Path or a Git address. Once read, a path leads from the working folder.
type Project struct {
	Name       string `json:"name"`
	Group      string `json:"group"`
	Path       string `json:"path"`
	Git        string `json:"git"`
	Branch     string `json:"branch"`
	Dir        string `json:"dir"`
	CheckoutAt string `json:"checkout_at"`
}

var decoder = format.For[File](format.Portfolio)

// Read returns a valid file, or else all that is wrong with it.
func Read(name string) (*File, error) {
	content, err := readLimited(name)
	if err != nil {
		return nil, err
	}
	text, err := format.RecordText(nil, content)
	if err != nil {
		return nil, describe(name, format.Unreadable[File](err).Faults)
	}
	decoded, err := decoder.Decode(text, format.YAML, 1)
	if err != nil {
		return nil, fmt.Errorf("%s: the file %w", name, err)
	} else if len(decoded.Faults) > 0 {
		return nil, describe(name, decoded.Faults)
	}
	f := decoded.Record
	if faults := f.check(); faults != nil {
		fields := make([]string, len(faults))
		for i, fault := range faults {
			fields[i] = fault.Field
		}
		for i, line := range format.Locate(text, format.YAML, fields) {
			faults[i].Line = line
		}
		return nil, describe(name, faults)
	}
	groups := map[string]string{} // each as it is first written
	for i := range f.Projects {
		p := &f.Projects[i]
		p.resolve(filepath.Dir(name))
		key := strings.ToLower(p.Group)
		p.Group = cmp.Or(groups[key], p.Group)
		groups[key] = p.Group
	}
	return f, nil
}

func readLimited(name string) ([]byte, error) {
	if info, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return nil, fmt.Errorf("there is no file %s; name the one that lists the projects, or see rota portfolio --help", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	content, err := io.ReadAll(io.LimitReader(file, format.MaxYAMLBytes+1))
	if err == nil && len(content) > format.MaxYAMLBytes {
		err = fmt.Errorf("%s: the file %w", name, format.TooLarge(format.MaxYAMLBytes))
	}
	return content, err
}

// quotedAddress matches the rest of an address in a message. A message may cut it short, so it is hidden whole.
var quotedAddress = regexp.MustCompile(`://[^\s"]+`)

func describe(name string, faults []rules.Fault) error {
	const most = 20
	lines := make([]string, 0, most+1)
	for _, fault := range faults[:min(len(faults), most)] {
		text := quotedAddress.ReplaceAllString(strings.TrimSpace(fault.Field+" "+fault.Message), "://…")
		lines = append(lines, fmt.Sprintf("%s:%d: %s", name, fault.Line, escape.Line(text)))
	}
	if more := len(faults) - most; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return errors.New(strings.Join(lines, "\n"))
}

// check finds what the schema cannot. Its faults have no line yet.
func (f *File) check() (faults []rules.Fault) {
	if git.WithoutCredentials(f.BaseURL) != f.BaseURL {
		faults = append(faults, rules.Fault{Field: "base_url", Message: "is published, so it may have no user, password or query"})
	}
	if len(f.Projects) > mostProjects {
		message := fmt.Sprintf("lists over %d; divide them among several portfolios", mostProjects)
		return append(faults, rules.Fault{Field: "projects", Message: message})
	}
	var names []string
	for i, p := range f.Projects {
		fault := func(field, message string) {
			faults = append(faults, rules.Fault{Field: fmt.Sprintf("projects[%d]%s", i, field), Message: message})
		}
		if err := permalink.CheckProject(p.Name, slices.Values(names)); err != nil {
			fault(".name", fmt.Sprintf("is %q, which %v", p.Name, err))
		}
		names = append(names, p.Name)
		p.check(fault)
	}
	return faults
}

func (p Project) check(fault func(field, message string)) {
	switch {
	case p.Path == "" && p.Git == "":
		fault("", "needs path, for a workspace on this machine, or git, for the address of a repository")
	case p.Path != "" && p.Git != "":
		fault("", "has both path and git; keep one. With git, dir names the workspace's folder")
	case strings.Contains(p.Path, "://"), strings.Contains(p.Path, "@") && !git.IsLocal(p.Path):
		fault(".path", "is an address; write git in place of path")
	case p.Path != "" && p.Branch+p.Dir+p.CheckoutAt != "":
		fault("", "has path, which names the workspace itself; branch, dir and checkout_at go only with git")
	case strings.HasPrefix(p.Path+p.Git, "~"):
		fault("", "has a path that starts with ~, which only a shell expands; write it in full, or from this file's folder")
	case strings.HasPrefix(p.Git, "-"):
		fault(".git", "may not start with a hyphen")
	case git.IsLocal(p.Git) && strings.Contains(p.Git, "@") && !strings.HasPrefix(p.Git, ".") && !filepath.IsAbs(p.Git):
		fault(".git", "is neither like https://HOST/PATH nor like USER@HOST:PATH; if it is a folder, start it with ./")
	case strings.ContainsAny(p.Branch, " *:?[\\^~"):
		fault(".branch", "is not the name of a branch")
	case p.Dir != "" && !isInside(p.Dir):
		fault(".dir", "must be a folder of the repository, such as .review or apps/web/.review")
	case p.CheckoutAt != "" && (p.Dir == "" || clean(p.Dir) != "."):
		fault(".checkout_at", `goes only with dir: "."`)
	case p.CheckoutAt != "" && (!isInside(p.CheckoutAt) || clean(p.CheckoutAt) == "."):
		fault(".checkout_at", "must be a folder of the repository, such as apps/web/.review")
	}
}

// clean accepts a path as people type it on any system.
func clean(typed string) string { return path.Clean(strings.ReplaceAll(typed, `\`, "/")) }

func isInside(folder string) bool {
	folder = clean(folder)
	return fs.ValidPath(folder) && filepath.IsLocal(folder) && !slices.Contains(strings.Split(strings.ToLower(folder), "/"), ".git")
}

// resolve fills in the defaults. The project's paths start at the folder from.
func (p *Project) resolve(from string) {
	onDisk := func(typed string) string {
		typed = filepath.FromSlash(strings.ReplaceAll(typed, `\`, "/"))
		if filepath.IsAbs(typed) {
			return filepath.Clean(typed)
		}
		return filepath.Join(from, typed)
	}
	p.Group = strings.TrimSpace(p.Group)
	if p.Path != "" {
		p.Path = onDisk(p.Path)
		if info, err := os.Stat(filepath.Join(p.Path, usualWorkspace)); err == nil && info.IsDir() { // It names the repository.
			p.Path = filepath.Join(p.Path, usualWorkspace)
		}
		return
	}
	p.Git = strings.TrimSpace(p.Git)
	if git.IsLocal(p.Git) {
		p.Git = disk.RealPath(onDisk(p.Git))
	}
	p.Branch, p.Dir = strings.TrimPrefix(p.Branch, "refs/heads/"), clean(cmp.Or(p.Dir, usualWorkspace))
	if p.Dir == "." {
		p.CheckoutAt = clean(cmp.Or(p.CheckoutAt, usualWorkspace))
	}
}

// Workspaces returns those on this machine, and whether there are others.
func (f *File) Workspaces() (local []string, fetches bool) {
	for _, p := range f.Projects {
		if p.Path != "" {
			local = append(local, p.Path)
		}
	}
	return local, len(local) < len(f.Projects)
}
