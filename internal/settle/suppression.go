package settle

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rota/rota/internal/git"
	"github.com/rota/rota/internal/track"
)

// A match that is no suppression only leaves a finding open, so these err on the
// side of matching.
var (
	// No preset obeys those of type checkers and of coverage.
	forOtherTools = regexp.MustCompile(`\b(type|ty|pyright|pyre|mypy)[-: ]+(ignore|disable|fixme)\S*|@ts-(ignore|nocheck|expect-error)|\bpragma: *no \w+`)
	suppresses    = regexp.MustCompile(`(?i)` + strings.Join([]string{
		`\bno(qa|lint\w*|sec|sonar|semgrep|inspection|check|pmd)\b`,
		`\b(es|style|ts|ox|markdown|html|yam|sql|swift|kt|py|proto)lint[-: ]+(disable|ignore|skip)`,
		`\b(lint|ruff|biome|deno-lint|hadolint|trivy|tfsec|tflint|phpstan|phpcs|checkov|codespell|cspell|gosec|revive|rubocop|standard|isort|fmt|exhaustive|vale)[-: ]+(file-)?(disable|ignore|skip|off|todo)`,
		`\bshellcheck\s+[\w-]+=`,
		`\bmarkdownlint-configure-file\b`,
		`/\*\s*(eslint|globals?|exported)\s`,
		forOtherTools.String(),
		`\b(cppcheck|psalm)-suppress`,
		`@Suppress\w*|\bSuppressMessage\b|\bgitleaks:allow\b|\b(lgtm|codeql)\s*\[`,
		`#\s*pragma\s+(\w+\s+diagnostic\s+ignored|warning\W+(disable|suppress))|\bpragma:\s*allowlist\b`,
		`#!?\[(allow|expect)\(`,
		// These take a whole file out of a tool's sight.
		`//go:build\b|//\s*\+build\b|\bcode generated\b|\bdo not edit\b|@generated\b|\bauto-?generated\b`,
	}, "|"))
	endsSuppression = regexp.MustCompile(`(?i)\b\w*(lint|ruff|rubocop|revive|gosec)[-: ]+(enable|restore)`)

	comment = regexp.MustCompile(`(^|\s)(#|//|/\*|<!--|--\s|;|%|\(\*).*`)
	// These words mark a suppression only where a finding went with no change to its code.
	silencing = regexp.MustCompile(`(?i:disable|ignore|suppress|silence|skip|\b(allow|off|waive)\b)|\bNO[A-Z]{2,}`)
)

// suppressionIn returns a suppression that a hunk adds, or "". To keep one on a
// line that is edited adds none, and to remove the end of one extends it.
func suppressionIn(hunk *git.Hunk) string {
	if marker := firstNew(suppresses, hunk.Added, hunk.Removed); marker != "" {
		return marker
	}
	if marker := firstNew(endsSuppression, hunk.Removed, hunk.Added); marker != "" {
		return "the removal of " + marker
	}
	return ""
}

// firstNew returns the first marker in lines that others do not have with the
// same words after it.
func firstNew(markers *regexp.Regexp, lines, others []string) string {
	var old []string
	for _, line := range others {
		if at := markers.FindStringIndex(line); at != nil {
			old = append(old, track.Squeeze(line[at[0]:]))
		}
	}
	for _, line := range lines {
		at := markers.FindStringIndex(line)
		if at == nil {
			continue
		}
		i := slices.Index(old, track.Squeeze(line[at[0]:]))
		if i < 0 {
			return strings.TrimSpace(line[at[0]:at[1]])
		}
		old = slices.Delete(old, i, i+1)
	}
	return ""
}

// codeOf returns a line less its whitespace and any comment at its end. A line
// that is all comment, as a TODO may be, is its own code.
func codeOf(line string) string {
	if at := comment.FindStringIndex(line); at != nil && strings.TrimSpace(line[:at[0]]) != "" {
		line = line[:at[0]]
	}
	return track.Squeeze(line)
}

// silencingComment returns a comment that a hunk adds and that reads like a
// suppression of some tool unknown, or "".
func silencingComment(hunk *git.Hunk) string {
	for _, line := range hunk.Added {
		text := strings.TrimSpace(comment.FindString(line))
		if silencing.MatchString(text) && !slices.ContainsFunc(hunk.Removed, func(old string) bool { return strings.Contains(old, text) }) {
			return text
		}
	}
	return ""
}
