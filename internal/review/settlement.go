package review

import (
	"github.com/rota/rota/internal/store"
	"github.com/rota/rota/rules"
	"github.com/rota/rota/rules/audit"
)

// recordDoubts writes why findings stay open, as a settlement for each scope. It leaves out the reasons that are on record
// already, and those of a scope that has had another run since its last one was settled.
func recordDoubts(tx *store.Tx, gone []*audit.Finding, verdicts Verdicts, settled map[string]string) error {
	byScope := map[*audit.Scope]map[string]rules.Unsettled{}
	for _, f := range gone {
		doubt := verdicts[f.Fingerprint].ForRecord()
		recorded, _ := tx.History.Unsettled(f)
		if doubt == nil || recorded != nil && sameReason(*recorded, *doubt) || settled[f.Scope.ID] != f.Scope.Last().RunID {
			continue
		} else if byScope[f.Scope] == nil {
			byScope[f.Scope] = map[string]rules.Unsettled{}
		}
		byScope[f.Scope][f.Fingerprint] = *doubt
	}
	for _, scope := range tx.History.CatalogScopes() {
		if byScope[scope] == nil {
			continue
		}
		header, err := tx.Header()
		if err != nil {
			return err
		}
		tx.AddRecord(&rules.Settlement{
			RecordHeader: header, ScopeID: scope.ID, TargetVersion: scope.Last().TargetVersion, Unsettled: byScope[scope],
		})
	}
	return nil
}

func sameReason(a, b rules.Unsettled) bool {
	return a.Doubt == b.Doubt && a.Detail == b.Detail && a.Commit == b.Commit
}
