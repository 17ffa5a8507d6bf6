package page

import (
	"bytes"
	"fmt"
	"html/template"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rota/rota/generator/internal/render"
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
	Number                       int
	Text                         template.HTML
	Cut, Flagged, Removed, Added bool
	Skipped                      string // how many lines it stands for, if it is not one itself
}

var seenNotes = map[snippet.Note]string{
	snippet.Matched:    "The run's own version of this file is not known. These committed lines match its record.",
	snippet.NoHistory:  "The code is not shown, because this site was built without the git history that has it. Use a full clone.",
	snippet.NoCommit:   "The code is not shown, because the run names no commit.",
	snippet.NotInGit:   "The code is not shown, because the reviewed commit does not have this file.",
	snippet.OtherLines: "The code is not shown, because git does not have the lines that the run saw.",
	snippet.NotSource:  "The code is not shown, because the file is minified, binary or very large.",
	snippet.Secret:     "The code is not shown, because this file has had a secret finding.",
}

var fixNotes = map[snippet.Note]string{
	snippet.Elsewhere:  "It changes other lines of the file. This is the nearest change.",
	snippet.Deleted:    "It deletes the file.",
	snippet.NoHistory:  "The change is not shown, because this site was built without the git history that has it. Use a full clone.",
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
		excerpts = append(excerpts, excerpt{"fix", title, commit, fixNotes[code.Fix.Note], codeLinesOf(code.Fix.Lines)})
	}
	if code.Seen.Lines != nil || code.Seen.Note != 0 {
		title := "The code"
		if seen := f.LastSeen().Review; seen != f.Scope.Last() {
			title += " when " + seen.RunID + " last saw it"
		}
		excerpts = append(excerpts, excerpt{"code", title, where, seenNotes[code.Seen.Note], codeLinesOf(code.Seen.Lines)})
	}
	return excerpts
}

func codeLinesOf(lines []snippet.Line) []codeLine {
	var html bytes.Buffer
	return mapped(lines, func(line snippet.Line) codeLine {
		html.Reset()
		writeVisible(&html, line.Text)
		shown := codeLine{
			Number: line.Number, Text: asHTML(&html), Cut: line.Cut, Flagged: line.Flagged,
			Removed: line.Kind == snippet.Removed, Added: line.Kind == snippet.Added,
		}
		if line.Kind == snippet.Skipped {
			shown.Skipped = phrase.Count(line.Number, "more line")
		}
		return shown
	})
}

func visible(text string) template.HTML {
	var html bytes.Buffer
	writeVisible(&html, text)
	return asHTML(&html)
}

func asHTML(escaped *bytes.Buffer) template.HTML {
	return template.HTML(escaped.String()) //nolint:gosec // writeVisible has escaped it.
}

// writeVisible escapes a text, and names each character that cannot be seen, or that would reorder what is around it.
func writeVisible(out *bytes.Buffer, text string) {
	for {
		i := strings.IndexFunc(text, misleads)
		if i < 0 {
			render.WriteText(out, text)
			return
		}
		render.WriteText(out, text[:i])
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(out, `<kbd>\x%02X</kbd>`, text[i])
		} else {
			fmt.Fprintf(out, "<kbd>%U</kbd>", r)
		}
		text = text[i+size:]
	}
}

func misleads(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' && r != '\t' && r != '\n' || r == unicode.MaxASCII
	}
	return r == utf8.RuneError || !unicode.IsGraphic(r) ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}
