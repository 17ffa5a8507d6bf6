package show

import "github.com/rota/rota/rules"

// Lines are those that a command added to the ledger.
type Lines struct {
	Lines []*rules.Line `json:"lines"`
}

// Print implements [View].
func (added Lines) Print(p *Printer) {
	for _, line := range added.Lines {
		p.Line("%s: %s, in which %s", Safe(rules.FindingID(line.Fingerprint)), Safe(line.ID), Line{Line: *line}.what(p))
	}
}
