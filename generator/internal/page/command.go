package page

import (
	"strings"
	"unicode"

	"github.com/rota/rota/internal/escape"
	"github.com/rota/rota/rules/audit"
)

// A task is something to do, and the command that does it, if there is one.
type task struct{ Text, Command string }

const approveCommand = "rota approve --expires DATE"

func scopeCommand(verb string, scope *audit.Scope) string { return namedCommand(verb, scope.ID) }

// namedCommand returns "" for an id with an invisible character, which is not safe to paste.
func namedCommand(verb, id string) string {
	if strings.ContainsFunc(id, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return ""
	}
	return escape.Command(verb, id)
}

// A finding's id is hex digits, so it needs no quotes.

func showCommand(f *audit.Finding) string   { return "rota show " + f.ID }
func fixCommand(f *audit.Finding) string    { return "rota fix " + f.ID + " --ref HEAD" }
func verifyCommand(f *audit.Finding) string { return "rota verify " + f.ID }
func settleCommand(f *audit.Finding) string { return "rota settle " + f.ID }

func (s *site) closeCommand(f *audit.Finding) string {
	command := "rota close " + f.ID + " --reason wont_fix --note ''"
	if s.h.Config().Waivers.NeedExpiry() {
		command += " --until DATE"
	}
	return command
}
