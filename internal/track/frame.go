package track

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rota/rota/internal/format"
	"github.com/rota/rota/internal/marks"
	"github.com/rota/rota/internal/phrase"
)

// TitleLength is how many characters of a title are recorded.
const TitleLength = 300

// leftOut stands for the lines of code that a message had.
const leftOut = "[code left out]"

var (
	// framed matches a line after a gutter, such as "> 12 | x", and one that only points at the line above.
	framed = regexp.MustCompile(`^\s*[>→×✖]?\s*\d*\s*[|│┃┆](\s|$)|^\s*[>→]?\s*\d+\s*[|│┃┆]|^\s*[~^]+\s*$`)
	// pythonFrame matches the line of a traceback that its source follows.
	pythonFrame = regexp.MustCompile(`^\s*File ".*", line \d+`)
	// linePrefix matches what tools put before a line of source: a pointer, a line number, or a diff's sign.
	linePrefix = regexp.MustCompile(`^[>→+-]?(\d+[:.]?)?`)
)

// withoutCode returns a message without its code frames, and without the lines that quote the source, which is given
// as its stripped lines. It returns "" if the rest says no more than the title, so no more code is recorded than a title has.
func withoutCode(s *Sighting, source []string) string {
	const around = 30 // A tool quotes the lines near its finding.
	near := source[min(max(s.Line-1-around, 0), len(source)):min(s.Line+around, len(source))]
	title := marks.StripSpace(phrase.Clip(s.Title, TitleLength))

	var kept []string
	var fenced, afterFrame, saysMore bool
	for line := range strings.SplitSeq(s.Texts.Message, "\n") {
		stripped := marks.StripSpace(line)
		isFence, isFrame := strings.HasPrefix(stripped, "```"), pythonFrame.MatchString(line)
		isCode := fenced || isFence || afterFrame && !isFrame && strings.HasPrefix(line, "    ") ||
			framed.MatchString(line) || quotes(stripped, near)
		fenced, afterFrame = fenced != isFence, isFrame || afterFrame && isCode
		switch {
		case !isCode:
			kept, saysMore = append(kept, line), saysMore || !strings.Contains(title, stripped)
		case len(kept) == 0 || kept[len(kept)-1] != leftOut:
			kept = append(kept, leftOut)
		}
	}
	if !saysMore {
		return ""
	}
	return phrase.Clip(strings.Join(kept, "\n"), format.LongestText)
}

// quotes reports whether a line of a message is one of the source, or has one within it. All are stripped.
func quotes(line string, source []string) bool {
	const distinctive = 16 // A shorter line, such as "else", may be among a message's own words.
	bare := linePrefix.ReplaceAllString(line, "")
	return slices.ContainsFunc(source, func(code string) bool {
		return code != "" && (code == line || code == bare) || len(code) >= distinctive && strings.Contains(line, code)
	})
}
