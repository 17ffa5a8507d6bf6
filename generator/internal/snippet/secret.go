package snippet

import (
	"maps"
	"path"
	"slices"

	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/rules/audit"
)

// secrets are the files that have ever had a secret finding, under all their names.
type secrets struct {
	paths   map[string]bool // from the top of the repository
	commits []string        // in which they were found
	moves   names           // of findings, which follow code that git does not see as renamed
	unknown bool            // git could not tell their other names
}

func secretsOf(h *audit.History, folder string) *secrets {
	s := &secrets{paths: map[string]bool{}, moves: names{}}
	found := h.SecretFiles()
	if len(found) == 0 {
		return s
	}
	for _, f := range h.Findings() {
		for i, span := range f.Spans[1:] {
			if was, is := f.Spans[i].Details.Path, span.Details.Path; was != is && was != "" {
				s.moves.join(path.Join(folder, was), path.Join(folder, is))
			}
		}
	}
	for file, version := range found {
		s.add(path.Join(folder, file))
		if commit := revision.Version(version).Commit(); commit != "" {
			s.commits = append(s.commits, commit)
		}
	}
	return s
}

func (s *secrets) has(path string) bool { return s.paths[path] }

func (s *secrets) add(path string) {
	for _, name := range s.moves.from(path) {
		s.paths[name] = true
	}
}

// followRenames adds the names that the files had in, or on the way to, the commits that pages show.
func (s *secrets) followRenames(repo Repository, shown []string) {
	asked := map[string]bool{}
	for len(shown) > 0 && len(asked) < len(s.paths) && !s.unknown {
		paths := slices.DeleteFunc(slices.Sorted(maps.Keys(s.paths)), func(path string) bool { return asked[path] })
		maps.Copy(asked, s.paths)
		renames, err := repo.Renames(paths, slices.Concat(s.commits, shown))
		s.unknown = err != nil
		for _, rename := range renames {
			for _, name := range rename {
				asked[name] = true
				s.add(name)
			}
		}
	}
}

// withhold returns a request's code, unless that is or may be from one of the files.
func (s *secrets) withhold(r *request) Code {
	switch {
	case s.has(r.path) || slices.ContainsFunc(r.names, s.has):
		return Code{Seen: Excerpt{Note: Secret}}
	case s.unknown:
		return Code{Seen: Excerpt{Note: NoHistory}}
	case r.uncommitted && len(s.paths) > 0: // It may be one of them, renamed.
		return Code{Seen: Excerpt{Note: NotInGit}}
	}
	return r.code
}

// names has, for each name of a file, those that it had just before or after.
type names map[string][]string

func namesOf(renames [][2]string) names {
	n := names{}
	for _, rename := range renames {
		n.join(rename[0], rename[1])
	}
	return n
}

func (n names) join(a, b string) { n[a], n[b] = append(n[a], b), append(n[b], a) }

// from returns a name and all the others of its file, the nearest first.
func (n names) from(name string) []string {
	all, known := []string{name}, map[string]bool{name: true}
	for i := 0; i < len(all); i++ {
		for _, other := range n[all[i]] {
			if !known[other] {
				all, known[other] = append(all, other), true
			}
		}
	}
	return all
}
