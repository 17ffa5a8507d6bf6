package page

import (
	"github.com/rota/rota/internal/owners"
	"github.com/rota/rota/rules/audit"
)

// Input is what the pages are made from.
type Input struct {
	History  *audit.History // in full, even for a public site
	Next     audit.NextPick
	Unscoped []string // the files that are in no scope
	Owners   owners.ByFile
	Public   bool
}
