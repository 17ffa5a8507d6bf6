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
	"github.com/rota/rota/internal/owners"
	"github.com/rota/rota/internal/permalink"
	"github.com/rota/rota/internal/status"
	"github.com/rota/rota/rules/audit"
)

// CSVColumns returns the names of the columns of findings.csv. Programs read them, so a new one goes at the end.
func CSVColumns() []string {
	return strings.Fields(`id status open severity title rule path line check scope owner first_listed last_listed last_run
		fingerprint page owners mark late deadline replayed_at proof`)
}

// CSV writes every finding, in the order that runs first listed them. Base is the site's address, or "".
func CSV(out *bytes.Buffer, h *audit.History, byFile owners.ByFile, base string) error {
	w := csv.NewWriter(out)
	_ = w.Write(CSVColumns()) // w keeps its first error, for w.Error.
	for _, f := range h.Findings() {
		_ = w.Write(CSVRow(h, f, byFile, base))
	}
	w.Flush()
	return w.Error()
}

// CSVRow returns a finding's cells, none of which a spreadsheet reads as a formula.
func CSVRow(h *audit.History, f *audit.Finding, byFile owners.ByFile, base string) []string {
	now, last := status.Of(h, f), f.Last()
	var line, deadline, replayedAt string
	if last.Details.Line > 0 {
		line = strconv.Itoa(last.Details.Line)
	}
	if t, ok := now.Deadline(); ok {
		deadline = words.Date(t)
	}
	if first := f.First().Review; first.Replayed() {
		replayedAt = words.Date(first.ReplayedAt)
	}
	row := []string{
		f.ID, words.Status(now), strconv.FormatBool(now.Open()), string(last.Details.Severity), last.Details.Title,
		last.Details.Rule, last.Details.Path, line, last.Check, f.Scope.ID, h.Config().Scopes[f.Scope.ID].Owner,
		words.Date(f.First().Review.ReviewedAt.UTC()), words.Date(last.Review.ReviewedAt.UTC()), last.Review.RunID,
		f.Fingerprint, permalink.Under(base, permalink.Finding(f.ID)),
		strings.Join(byFile.Of(h, f), ", "), string(now.Mark()), strconv.FormatBool(now.Late()), deadline, replayedAt,
		proofOf(now),
	}
	for i, cell := range row {
		first, _ := utf8.DecodeRuneInString(cell)
		if cell != "" && !unicode.IsLetter(first) && !unicode.IsDigit(first) || strings.ContainsAny(cell, ";\t\r\n") {
			row[i] = formula.ReplaceAllString(cell, "$1'$2")
		}
	}
	return row
}

// proofOf says how settling proved a finding's fix, or returns "".
func proofOf(now status.Status) string {
	switch _, verification := now.StandingFix(); {
	case verification == nil || verification.By != status.Settler || !now.Fixed() && now.Mark() != status.Verified:
		return ""
	case status.FromReports(verification):
		return "reports"
	}
	return "rerun"
}

// formula matches what a spreadsheet could read as the start of a formula: at the
// start of a cell, or after a semicolon, tab or line break, where it may split the
// cell. An apostrophe in front keeps it as text.
var formula = regexp.MustCompile(`(^|[;\t\r\n])([\s"]*[-=+@＝＋－＠])`)
