package export

// ledgerAdditions are what the ledger has gained since format 1. The export keeps and counts them, because figures depend on them.
var ledgerAdditions = []string{"ledger.reason: rule_retired"}
