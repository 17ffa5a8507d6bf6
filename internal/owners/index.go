package owners

import (
	"path"
	"slices"
	"strings"
)

// anyFolders is the segment of a pattern that matches any number of folders.
const anyFolders = "**"

// An index is a tree of patterns, with an edge for each segment. Matching a path visits
// only the branches that fit it, so the time hardly grows with the number of patterns.
type index struct {
	rules []int // of the patterns that end here

	names  map[string]*index
	globs  map[ends][]glob
	shapes []shape // of the keys of globs
	deep   *index  // after anyFolders
	loops  bool    // it is some index's deep, so it stays after any segment
}

// A glob is a segment with a wildcard. It is filed under its ends: the plain text before and after its wildcards.
type glob struct {
	pattern string
	next    *index
}

type (
	ends  struct{ head, tail string }
	shape struct{ head, tail int }
)

const special = `*?[]\`

// add files a rule under a pattern, each of whose segments is anyFolders or is valid for [path.Match].
func (x *index) add(segments []string, rule int) {
	for _, segment := range segments {
		switch {
		case segment == anyFolders:
			x = x.afterAnyFolders()
		case strings.ContainsAny(segment, special):
			x = x.afterGlob(segment)
		default:
			x = x.afterName(segment)
		}
	}
	x.rules = append(x.rules, rule)
}

func (x *index) afterAnyFolders() *index {
	if x.loops {
		return x
	}
	if x.deep == nil {
		x.deep = &index{loops: true}
	}
	return x.deep
}

func (x *index) afterName(name string) *index {
	if x.names == nil {
		x.names = map[string]*index{}
	}
	if x.names[name] == nil {
		x.names[name] = new(index)
	}
	return x.names[name]
}

func (x *index) afterGlob(pattern string) *index {
	key := ends{pattern[:strings.IndexAny(pattern, special)], pattern[strings.LastIndexAny(pattern, special)+1:]}
	if i := slices.IndexFunc(x.globs[key], func(g glob) bool { return g.pattern == pattern }); i >= 0 {
		return x.globs[key][i].next
	}
	if x.globs == nil {
		x.globs = map[ends][]glob{}
	}
	if s := (shape{len(key.head), len(key.tail)}); !slices.Contains(x.shapes, s) {
		x.shapes = append(x.shapes, s)
	}
	next := new(index)
	x.globs[key] = append(x.globs[key], glob{pattern, next})
	return next
}

// match returns the rules whose patterns match a file, in order.
func (x *index) match(file string) (rules []int) {
	var next reached
	here := next.with(x)
	for name := range strings.SplitSeq(file, "/") {
		for _, node := range here {
			next = node.follow(name, next)
		}
		here, next = next, here[:0]
	}
	for _, node := range here {
		rules = append(rules, node.rules...)
	}
	slices.Sort(rules)
	return rules
}

// follow adds the nodes that a segment of a path leads to.
func (x *index) follow(name string, to reached) reached {
	if x.loops {
		to = to.with(x)
	}
	to = to.with(x.names[name])
	for _, s := range x.shapes {
		if s.head+s.tail > len(name) {
			continue
		}
		for _, g := range x.globs[ends{name[:s.head], name[len(name)-s.tail:]}] {
			if matches, _ := path.Match(g.pattern, name); matches { // The pattern is valid.
				to = to.with(g.next)
			}
		}
	}
	return to
}

// reached is the set of nodes that a part of a path leads to.
type reached []*index

// with adds a node, which may be nil, and what follows it after no folder at all.
func (r reached) with(x *index) reached {
	if x == nil || x.loops && slices.Contains(r, x) { // Only such a node can be reached in two ways.
		return r
	}
	return append(r, x).with(x.deep)
}
