package page

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rota/rota/generator/internal/snippet"
	"github.com/rota/rota/internal/phrase"
	"github.com/rota/rota/internal/revision"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules/audit"
)

// An excerpt is a block of code on a finding's page, or a sentence in its place.
type excerpt struct {
	ID, Title string
	Of        link // the file or the commit
	Note      string
	Lines     []codeLine
}

type codeLine struct {
	Number                           int
	Text                             visibleText
	Flagged, Removed, Added, Skipped bool
}

var seenNotes = map[snippet.Note]string{
	snippet.Matched:    "The run's own version of this file is not known. These committed lines match its record.",
	snippet.NoHistory:  "The code is not shown, because this site was built without the git history that has it.",
	snippet.NoCommit:   "The code is not shown, because the run names no commit.",
	snippet.NotInGit:   "The code is not shown, because the reviewed commit does not have this file.",
	snippet.OtherLines: "The code is not shown, because git does not have the lines that the run saw.",
	snippet.NotSource:  "The code is not shown, because the file is minified, binary or very large.",
	snippet.Secret:     "The code is not shown, because this file has had a secret finding.",
}

var fixNotes = map[snippet.Note]string{
	snippet.Elsewhere:  "It changes other lines of the file. This is the nearest change.",
	snippet.Deleted:    "It deletes the file.",
	snippet.NoHistory:  "The change is not shown, because this site was built without the git history that has it.",
	snippet.OtherLines: "The change is not shown, because the finding's lines cannot be found just before it.",
	snippet.NotSource:  "The change is not shown, because the file is minified, binary or very large.",
	snippet.Untouched:  "That commit does not change this file.",
}

// excerptsOf returns the change that fixed a finding, and then its lines. Neither names a run that may not be the last to see it.
func (s *site) excerptsOf(f *audit.Finding, now status.Status, where link) (excerpts []excerpt) {
	if s.input.Code == nil {
		return nil
	}
	code := s.input.Code(f)
	if fix, _ := now.StandingFix(); code.Fix.Lines != nil || code.Fix.Note != 0 {
		title := "The fix on record"
		if now.Fixed() {
			title = "The fix"
		}
		commit := s.commitLink(revision.Version(fix.Ref).Commit())
		excerpts = append(excerpts, excerpt{"fix", title, commit, fixNotes[code.Fix.Note], mapped(code.Fix.Lines, codeLineOf)})
	}
	if code.Seen.Lines != nil || code.Seen.Note != 0 {
		title := "The code"
		if seen := f.LastSeen().Review; seen != f.Scope.Last() {
			title += " when " + seen.RunID + " last saw it"
		}
		excerpts = append(excerpts, excerpt{"code", title, where, seenNotes[code.Seen.Note], mapped(code.Seen.Lines, codeLineOf)})
	}
	return excerpts
}

func codeLineOf(line snippet.Line) codeLine {
	if line.Kind == snippet.Skipped {
		return codeLine{Skipped: true, Text: visibleText{Start: phrase.Count(line.Number, "more line")}}
	}
	text := visible(line.Text)
	if line.Cut {
		text.Rest = append(text.Rest, hiddenChar{Name: "…"})
	}
	return codeLine{Number: line.Number, Text: text, Flagged: line.Flagged, Removed: line.Kind == snippet.Removed, Added: line.Kind == snippet.Added}
}

// A visibleText has names in place of the characters that cannot be seen, or that would reorder what is around them.
type visibleText struct {
	Start string
	Rest  []hiddenChar
}

type hiddenChar struct{ Name, After string }

func visible(text string) (v visibleText) {
	plain := &v.Start
	for {
		i := strings.IndexFunc(text, misleads)
		if i < 0 {
			*plain = text
			return v
		}
		*plain = text[:i]
		r, size := utf8.DecodeRuneInString(text[i:])
		name := fmt.Sprintf("U+%04X", r)
		if r == utf8.RuneError && size == 1 {
			name = fmt.Sprintf(`\x%02X`, text[i])
		}
		v.Rest, text = append(v.Rest, hiddenChar{Name: name}), text[i+size:]
		plain = &v.Rest[len(v.Rest)-1].After
	}
}

func misleads(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' && r != '\t' && r != '\n' || r == unicode.MaxASCII
	}
	return r == utf8.RuneError || !unicode.IsGraphic(r) || unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}
