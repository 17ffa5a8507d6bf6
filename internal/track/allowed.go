package track

import (
	"github.com/rota/rota/internal/marks"
	"github.com/rota/rota/internal/similar"
)

// allowed reports whether a known finding and a sighting can be one problem.
//
// The two mistakes differ. To take two problems for one only delays a fix while the finding is
// open, but hides a problem once it is closed. To take one problem for two may call a live one
// fixed while it is open, but only asks for a second decision once it is closed. So in doubt an
// open finding is paired, and a closed one is not.
func allowed(k, s *item) bool {
	switch {
	case k.staysInOwnScope(s):
		return false
	case k.Marks.Test != "" && k.Marks.Test == s.Marks.Test:
		return true
	case k.Marks.Secret || s.Marks.Secret:
		return !k.known.Closed || sameSecret(k, s) || k.known.Fixed && k.diff != nil && sameCode(k, s)
	case k.Title != s.Title && otherAdvisory(k.message(), s.message()):
		return false
	case k.unplaced && s.atTop(), k.Line == 1 && s.Line == 1 && k.Marks.Text == s.Marks.Text:
		return sameSubject(k, s) || reworded(k, s)
	case !k.known.Closed:
		return true
	case k.Title != s.Title && k.message().gist != s.message().gist:
		return k.known.CheckChanged && k.Marks.Text == s.Marks.Text
	}
	if k.diff == nil || k.place() == s.place() && !k.diff.Changes(s.Path) {
		return k.Marks.Text == s.Marks.Text
	}
	return sameCode(k, s)
}

// staysInOwnScope reports whether a finding is of another scope, which still checks a sighting's place.
func (it *item) staysInOwnScope(s *item) bool {
	return it.known.OwnScopeHas != nil && it.known.OwnScopeHas(s.Path)
}

// sameCode reports whether a sighting is in a finding's statement, and in its function. A function
// of another name must have its body, and that must tell it from the others, or else its place must.
func sameCode(k, s *item) bool {
	old, now := pieces(k, s)
	if old.Function != now.Function && old.Function != "" && now.Function != "" {
		inPlace := s.Path == k.Path && s.Line == k.dest.Line
		if similar.Bodies(old, now) < nearlyEqual || !inPlace && !old.HasOwnWord() {
			return false
		}
	}
	return k.Marks.Text == s.Marks.Text && k.Marks.Text != "" || similar.Edited(old, now)
}

// sameSecret reports whether git shows that a secret's line is as it was. The records have no hash of it.
func sameSecret(k, s *item) bool {
	switch {
	case k.diff == nil:
		return false
	case k.Line == 0:
		return k.Path == s.Path && !changes(k)
	case k.dest.Line == s.Line && k.Path == s.Path:
		return true
	}
	old, now := pieces(k, s)
	return old.Text != "" && marks.StripSpace(old.Text) == marks.StripSpace(now.Text)
}
