package export

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rota/rota/generator/internal/words"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules/audit"
)

// CSV writes every finding, in the order that runs first listed them.
func CSV(out *bytes.Buffer, h *audit.History) error {
	w := csv.NewWriter(out)
	if err := w.Write(strings.Fields("id status open severity title rule path line check scope owner first_listed last_listed last_run fingerprint page")); err != nil {
		return err
	}
	for _, f := range h.Findings() {
		last, line := f.Last(), ""
		if last.Details.Line > 0 {
			line = strconv.Itoa(last.Details.Line)
		}
		row := []string{
			f.ID, words.Status(status.Of(h, f)), strconv.FormatBool(status.Of(h, f).Open()), string(last.Details.Severity), last.Details.Title, last.Details.Rule,
			last.Details.Path, line, last.Check, f.Scope.ID, h.Config().Scopes[f.Scope.ID].Owner,
			words.Date(f.Steps[0].Review.ReviewedAt.UTC()), words.Date(last.Review.ReviewedAt.UTC()), last.Review.RunID,
			f.Fingerprint, permalink.Under(h.Config().BaseURL, permalink.Finding(f.ID)),
		}
		for i, cell := range row {
			if first, _ := utf8.DecodeRuneInString(cell); !unicode.IsLetter(first) && !unicode.IsDigit(first) || strings.ContainsAny(cell, ";\t\r\n") {
				row[i] = formula.ReplaceAllString(cell, "$1'$2")
			}
		}
		if err := w.Write(row); err != nil {
			return err
		}
	}
	w.Flush()
	return w.Error()
}

// formula finds what a spreadsheet could take for the start of one: at the start
// of a cell, or after what a spreadsheet set to semicolons or tabs would split at.
// An apostrophe before it keeps it text.
var formula = regexp.MustCompile(`(^|[;\t\r\n])([\s"]*[-=+@＝＋－＠])`)
