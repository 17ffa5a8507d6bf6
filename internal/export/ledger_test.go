package export

// ledgerAdditions are what the ledger has gained since format 1.
var ledgerAdditions = []string{
	"ledger.reason: rule_retired",                                 // The export keeps and counts these, because figures depend on them.
	"ledger.type: withdrawal", "ledger.decision", "ledger: allOf", // It rewrites these.
}
