package track

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rota/rota/internal/advisory"
	"github.com/rota/rota/internal/marks"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/similar"
)

// The parts of a message that change while its problem stays.
const (
	temporaryPath = `(?:/private)?(?:/tmp|/var/tmp|/var/folders|\{temp\}|[A-Za-z]:\\\S*\\Temp)[/\\][^\s'")]*`
	memoryAddress = `\b0x[0-9a-fA-F]{4,}\b|==\d+==` // and the process id that sanitizers and Valgrind print
	digest        = `\b(?:sha256:)?[0-9a-f]{32,}\b`
	version       = `\b(?:\d+:)?(?:v|go)?\d+(?:\.\d+)+(?:[-+~._]?[0-9A-Za-z]+)*|@v?\d[\w.-]*|(?i:\bversion:? v?\d[\w.-]*)`
	measure       = `\d+ ?(?:%|[<>/] ?\d+|(?:lines|bytes|[kKMG]i?B|ms|seconds|days|times)\b)`
)

var (
	// What the first group matches is kept, even if it holds something like a version: an
	// advisory's id, a URL or a network address.
	changing = regexp.MustCompile(`(` + advisory.Pattern + `|https?://\S+|\b\d{1,3}(?:\.\d{1,3}){3}[:/]\d+)|` +
		strings.Join([]string{temporaryPath, memoryAddress, digest, version, measure}, "|"))
	hasVersion = regexp.MustCompile(version)
	number     = regexp.MustCompile(`\b\d+\b`)
)

// subjectOf returns a message without the parts that change while its problem stays.
func subjectOf(message string) string {
	if !strings.ContainsAny(message, `0123456789/\`) {
		return marks.StripSpace(message)
	}
	return marks.StripSpace(changing.ReplaceAllString(message, "$1"))
}

// A message is what matching reads in a title.
type message struct {
	subject    string   // see [subjectOf]
	gist       string   // the subject, also without its numbers and its rule's id
	advisories []string // their ids
}

// subjectLength is less than a title's, so that it does not matter where a long title was cut.
const subjectLength = 200

// todoAge ends the title of a built-in TODO. Older records give an age in place of the date.
var todoAge = regexp.MustCompile(` \((since [\d-]+|(under a|[\d,]+) days? old)\)$`)

func readMessage(title, rule string) *message {
	if rule == "todo" {
		title = todoAge.ReplaceAllString(title, "")
	}
	m := &message{subject: phrase.Clip(subjectOf(title), subjectLength), advisories: advisory.In(title)}
	if rule != "" {
		title = strings.ReplaceAll(title, rule, "")
	}
	m.gist = phrase.Clip(subjectOf(number.ReplaceAllString(changing.ReplaceAllString(title, "$1"), "")), subjectLength)
	return m
}

// otherAdvisory reports whether two messages both name advisories, and none in common.
func otherAdvisory(a, b *message) bool {
	shared := func(id string) bool { return slices.Contains(b.advisories, id) }
	return a.advisories != nil && b.advisories != nil && !slices.ContainsFunc(a.advisories, shared)
}

// NamesPackage reports whether a finding reads like a dependency scanner's: it names an advisory or a version.
func NamesPackage(title, rule string) bool {
	return advisory.In(rule) != nil || advisory.In(title) != nil || hasVersion.MatchString(title)
}

// namesOnlyIn returns the words of a title that another does not have, without numbers and short words.
func namesOnlyIn(title, other string) []string {
	others := similar.Words(other)
	return slices.DeleteFunc(similar.Words(changing.ReplaceAllString(title, "")), func(word string) bool {
		return len(word) < 2 || slices.Contains(others, word) || number.MatchString(word)
	})
}
