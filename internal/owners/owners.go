// Package owners says who owns a finding. It reads CODEOWNERS, as GitHub and GitLab do, from a file system that it is given.
package owners

import (
	"strings"

	"github.com/rota/rota/rules/audit"
)

// ByFile gives the owners of a file, whose path is as the records have it. A nil ByFile knows of none.
type ByFile func(path string) []string

// Of returns the owners of a finding's file, or else the owner of its scope, or else nil. The list must not be changed.
func (byFile ByFile) Of(h *audit.History, f *audit.Finding) []string {
	if path := f.Last().Details.Path; byFile != nil && path != "" {
		if names := byFile(path); len(names) > 0 {
			return names
		}
	}
	if name := h.Config().Scopes[f.Scope.ID].Owner; name != "" {
		return []string{name}
	}
	return nil
}

// Same reports whether a name that someone typed is an owner's. Neither its case nor the @ before it matters.
func Same(owner, typed string) bool { return Key(owner) == Key(typed) }

// Key is what all ways of writing an owner's name have in common.
func Key(name string) string { return strings.ToLower(strings.TrimPrefix(name, "@")) }
