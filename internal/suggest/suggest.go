// Package suggest says what a mistyped name may have meant.
package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Instead returns the end of a message about a name that is not among some:
// "did you mean" the nearest, or else a list of the first few.
func Instead(typed string, names []string) string {
	const most = 3
	typed = strings.ToLower(typed)
	distance := func(name string) int {
		name = strings.ToLower(name)
		_, bare, _ := strings.Cut(name, ":") // People leave out the "repo:".
		return min(levenshtein.ComputeDistance(typed, name), levenshtein.ComputeDistance(typed, cmp.Or(bare, name)))
	}
	near := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return distance(name) > min(3, len(typed)/3+1) && !strings.Contains(strings.ToLower(name), typed)
	})
	if len(near) == 0 {
		return "choose from " + list(names, 4*most, ", ")
	}
	slices.SortStableFunc(near, func(a, b string) int { return distance(a) - distance(b) })
	near = slices.DeleteFunc(slices.Clone(near), func(name string) bool { return distance(name) > distance(near[0]) })
	return "did you mean " + list(near[:min(len(near), most)], most, " or ") + "?"
}

func list(names []string, most int, between string) string {
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, between)
}
