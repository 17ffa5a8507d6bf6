package export

import "github.com/rota/rota/rules"

// countNewLines counts the ledger lines that format 1 lacks. They stay, since their ids are digests and runs name them.
func (x *exporter) countNewLines() {
	counted := map[string]bool{} // A merge can repeat a line.
	for _, file := range x.records.Ledger {
		if line := file.Record; line.Reason == rules.RuleRetired && !counted[line.ID] {
			counted[line.ID] = true
			x.Kept.RuleRetired++
		}
	}
}
