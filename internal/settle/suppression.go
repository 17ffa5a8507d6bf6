package settle

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/track"
)

//go:embed suppressions.yaml
var suppressionsYAML []byte

// patterns returns the lists of suppressions.yaml, which says what each is for.
var patterns = sync.OnceValue(func() (p struct{ suppression, ignoredByPresets, end, possible *regexp.Regexp }) {
	var lists map[string][]string
	if err := yaml.Unmarshal(suppressionsYAML, &lists); err != nil {
		panic(err) // The file is embedded, and the tests read it.
	}
	anyOf := func(list string) string { return strings.Join(lists[list], "|") }
	p.suppression = regexp.MustCompile("(?i)" + anyOf("suppression") + "|" + anyOf("ignored_by_presets"))
	p.ignoredByPresets = regexp.MustCompile(anyOf("ignored_by_presets"))
	p.end = regexp.MustCompile("(?i)" + anyOf("end_of_suppression"))
	p.possible = regexp.MustCompile(anyOf("possible_suppression"))
	return p
})

var comment = regexp.MustCompile(`(^|\s)(#|//|/\*|<!--|--\s|;|%|\(\*).*`)

// suppressionIn returns a suppression that a hunk adds, or "". A suppression that stays
// on an edited line does not count. Removing the end of a suppressed block does.
func suppressionIn(hunk *git.Hunk) string {
	if marker := firstNew(patterns().suppression, hunk.Added, hunk.Removed); marker != "" {
		return marker
	}
	if marker := firstNew(patterns().end, hunk.Removed, hunk.Added); marker != "" {
		return "the removal of " + marker
	}
	return ""
}

// firstNew returns the first marker in lines that is not also in others with the same text after it.
func firstNew(markers *regexp.Regexp, lines, others []string) string {
	var old []string
	for _, line := range others {
		if at := markers.FindStringIndex(line); at != nil {
			old = append(old, track.StripSpace(line[at[0]:]))
		}
	}
	for _, line := range lines {
		at := markers.FindStringIndex(line)
		if at == nil {
			continue
		}
		i := slices.Index(old, track.StripSpace(line[at[0]:]))
		if i < 0 {
			return strings.TrimSpace(line[at[0]:at[1]])
		}
		old = slices.Delete(old, i, i+1)
	}
	return ""
}

// codeOf returns a line without its whitespace and without a comment at its end.
// If the whole line is a comment, such as a TODO, the comment is kept.
func codeOf(line string) string {
	if at := comment.FindStringIndex(line); at != nil && strings.TrimSpace(line[:at[0]]) != "" {
		line = line[:at[0]]
	}
	return track.StripSpace(line)
}

// possibleSuppressionIn returns a comment that a hunk adds and that looks like a
// suppression for an unknown tool, or "".
func possibleSuppressionIn(hunk *git.Hunk) string {
	for _, line := range hunk.Added {
		text := strings.TrimSpace(comment.FindString(line))
		hasText := func(old string) bool { return strings.Contains(old, text) }
		if patterns().possible.MatchString(text) && !slices.ContainsFunc(hunk.Removed, hasText) {
			return text
		}
	}
	return ""
}
