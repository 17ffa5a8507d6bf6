package page

import (
	"github.com/rota/rota/generator/internal/snippet"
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
	BaseURL  string // where the site is published; may be ""

	// Portfolio is the title of the portfolio that the site belongs to, or "". Such a site uses the portfolio's assets.
	Portfolio string

	// Workspace is the workspace's folder, from the top of the repository.
	Workspace string
	// Code waits until the code of all findings has been read. It is nil if the site shows none.
	Code func(*audit.Finding) snippet.Code
}
