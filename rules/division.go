package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// A Division says which files the scopes of a catalog have. It is safe for concurrent use.
//
// Without [Catalog.Nested], a scope has all that it selects. With it, a file that several selectors
// match is in one scope only: the one whose selector names the deepest folder or file, then the one
// with the most characters that are not wildcards, then the first in the catalog. Each choice of a
// {a,b} counts by itself.
//
// Pages, videos and scopes with files in rota.yaml take no files and lose none. A run pins only
// the catalog, so nothing else may move a file from one scope to another.
type Division struct {
	scopes  []Scope
	config  Config
	nested  map[string]bool    // the ids of the scopes that take part
	byStart map[string][]claim // by the plain path at the start of the pattern, or "."
}

// A claim is one choice of a scope's selector.
type claim struct {
	scopeID string
	pattern string // "" if it is the whole of its start

	depth, plain, order int
}

func (a *claim) beats(b *claim) bool {
	return b == nil || cmp.Or(a.depth-b.depth, a.plain-b.plain, b.order-a.order) > 0
}

// Divide returns the division of files among the catalog's scopes.
func (c *Catalog) Divide(config Config) *Division {
	d := &Division{scopes: c.Scopes, config: config, nested: map[string]bool{}, byStart: map[string][]claim{}}
	for i, scope := range c.Scopes {
		if !c.Nested || config.Scopes[scope.ID].Files != "" || config.Selector(scope) == "" {
			continue
		}
		d.nested[scope.ID] = true
		for _, pattern := range choicesOf(path.Clean(scope.Selector)) {
			start, one := claimOf(pattern)
			one.scopeID, one.order = scope.ID, i
			d.byStart[start] = append(d.byStart[start], one)
		}
	}
	return d
}

func claimOf(pattern string) (start string, c claim) {
	if pattern == "." || pattern == "*" || pattern == "**/*" {
		return ".", c
	}
	names := strings.Split(pattern, "/")
	for len(names) > 0 && names[len(names)-1] == "**" {
		names = names[:len(names)-1]
	}
	for i, name := range names {
		if name == "**" {
			break
		} else if !strings.ContainsAny(name, "*?") {
			c.depth = i + 1
		}
	}
	text := strings.Join(names, "/")
	c.plain = len(text) - strings.Count(text, "*") - strings.Count(text, "?")
	if i := slices.IndexFunc(names, func(name string) bool { return strings.ContainsAny(name, `*?[{}\`) }); i >= 0 {
		c.pattern, text = pattern, strings.Join(names[:i], "/")
	}
	return cmp.Or(text, "."), c
}

// mostChoices limits the work for a selector such as {a,b}{c,d}{e,f}…
const mostChoices = 256

// choicesOf writes out each {a,b} of a pattern. It leaves the pattern whole if that could change what it matches.
func choicesOf(pattern string) []string {
	if strings.ContainsAny(pattern, `[\`) {
		return []string{pattern}
	}
	var done []string
	for todo := []string{pattern}; len(todo) > 0; todo = todo[1:] {
		before, after, closed := strings.Cut(todo[0], "}")
		open := strings.LastIndex(before, "{")
		switch {
		case !closed && open < 0 && todo[0] == path.Clean(todo[0]):
			done = append(done, todo[0])
		case !closed || open < 0 || len(done)+len(todo) > mostChoices:
			return []string{pattern}
		default:
			for choice := range strings.SplitSeq(before[open+1:], ",") {
				todo = append(todo, before[:open]+choice+after)
			}
		}
	}
	return done
}

// Selector returns the glob of a scope's files, as [Config.Selector] does. Other scopes may take some of them.
func (d *Division) Selector(scope Scope) string { return d.config.Selector(scope) }

// Holds reports whether a scope has a file.
func (d *Division) Holds(scope Scope, file string) bool {
	if !d.nested[scope.ID] {
		return Selects(d.Selector(scope), file)
	}
	return d.ScopeOf(file) == scope.ID
}

// ScopeOf returns the id of the scope that a nested catalog gives a file to, or "".
func (d *Division) ScopeOf(file string) string {
	file, ok := cleanFile(file)
	if !ok {
		return ""
	}
	var best *claim
	for start := file; ; start = parentOf(start) {
		claims := d.byStart[start]
		for i := range claims {
			if c := &claims[i]; c.beats(best) && (c.pattern == "" || Selects(c.pattern, file)) {
				best = c
			}
		}
		if start == "." {
			break
		}
	}
	if best == nil {
		return ""
	}
	return best.scopeID
}

// parentOf is [path.Dir] for a clean path, but faster, and it ends at "." for an absolute one too.
func parentOf(name string) string {
	if i := strings.LastIndexByte(name, '/'); i > 0 {
		return name[:i]
	}
	return "."
}

// TakesRest reports whether a scope of a nested catalog selects every file, and so has those that no other does.
func (d *Division) TakesRest(scope Scope) bool {
	return slices.ContainsFunc(d.byStart["."], func(c claim) bool { return c.scopeID == scope.ID && c.pattern == "" })
}

// Inside returns the scopes that may take files from a scope, in the catalog's order.
// It leaves out one that is inside another of them.
func (d *Division) Inside(scope Scope) (inside []Scope) {
	var takers []claim
	for ownStart, claims := range d.byStart {
		for _, own := range claims {
			if own.scopeID == scope.ID {
				takers = append(takers, d.takersFrom(ownStart, &own)...)
			}
		}
	}
	slices.SortFunc(takers, func(a, b claim) int { return a.order - b.order })
	for _, taker := range slices.CompactFunc(takers, func(a, b claim) bool { return a.order == b.order }) {
		inside = append(inside, d.scopes[taker.order])
	}
	return inside
}

func (d *Division) takersFrom(ownStart string, own *claim) (takers []claim) {
	within := func(name, folder string) bool { return folder == "." || strings.HasPrefix(name+"/", folder+"/") }
	takenWhole := func(start string) bool {
		return slices.ContainsFunc(d.byStart[start], func(c claim) bool { return c.pattern == "" && c.beats(own) })
	}
	for start, claims := range d.byStart {
		direct := within(start, ownStart) || within(ownStart, start)
		for above := parentOf(start); direct && above != "." && within(above, ownStart); above = parentOf(above) {
			direct = !takenWhole(above)
		}
		for _, c := range claims {
			if direct && c.scopeID != own.scopeID && c.beats(own) {
				takers = append(takers, c)
			}
		}
	}
	return takers
}
