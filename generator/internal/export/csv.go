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

const csvColumns = "id status open severity title rule path line check scope owner first_listed last_listed last_run fingerprint page"

// CSV writes every finding, in the order that runs first listed them.
func CSV(out *bytes.Buffer, h *audit.History) error {
	w := csv.NewWriter(out)
	_ = w.Write(strings.Fields(csvColumns)) // w keeps its first error, for w.Error.
	for _, f := range h.Findings() {
		now := status.Of(h, f)
		last := f.Last()
		line := ""
		if last.Details.Line > 0 {
			line = strconv.Itoa(last.Details.Line)
		}
		row := []string{
			f.ID, words.Status(now), strconv.FormatBool(now.Open()), string(last.Details.Severity), last.Details.Title,
			last.Details.Rule, last.Details.Path, line, last.Check, f.Scope.ID, h.Config().Scopes[f.Scope.ID].Owner,
			words.Date(f.First().Review.ReviewedAt.UTC()), words.Date(last.Review.ReviewedAt.UTC()), last.Review.RunID,
			f.Fingerprint, permalink.Under(h.Config().BaseURL, permalink.Finding(f.ID)),
		}
		for i, cell := range row {
			first, _ := utf8.DecodeRuneInString(cell)
			if !unicode.IsLetter(first) && !unicode.IsDigit(first) || strings.ContainsAny(cell, ";\t\r\n") {
				row[i] = formula.ReplaceAllString(cell, "$1'$2")
			}
		}
		_ = w.Write(row)
	}
	w.Flush()
	return w.Error()
}

// formula matches what a spreadsheet could read as the start of a formula: at the
// start of a cell, or after a semicolon, tab or line break, where it may split the
// cell. An apostrophe in front keeps it as text.
var formula = regexp.MustCompile(`(^|[;\t\r\n])([\s"]*[-=+@＝＋－＠])`)
