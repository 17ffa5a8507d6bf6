package compact

import (
	"fmt"
	"iter"
	"slices"
	"sort"

	"github.com/rota/rota/rules"
)

// A list has one item for each fingerprint, in order. A change to it takes the same time however long it is.
type list[T comparable] struct {
	kind  kind[T]
	nodes map[string]*node[T]
	ring  node[T] // before the first node, and after the last
	size  int
}

type node[T any] struct {
	item       T
	prev, next *node[T]
}

// A kind says of an item which finding it is about, and how many bytes of text it has.
type kind[T any] struct {
	fingerprint func(*T) string
	size        func(*T) int
}

// claimText is the least JSON around the texts of a row or a claim.
const claimText = `{"fingerprint":"","check":""},`

func length(texts ...string) (n int) {
	for _, text := range texts {
		n += len(text)
	}
	return n
}

// newList returns a list of the items. Of two with one fingerprint, the later is kept.
func newList[T comparable](kind kind[T], items []T) *list[T] {
	l := &list[T]{kind: kind, nodes: make(map[string]*node[T], len(items))}
	l.ring.prev, l.ring.next = &l.ring, &l.ring
	for _, item := range items {
		l.append(item)
	}
	return l
}

func (l *list[T]) append(item T) {
	l.remove(l.kind.fingerprint(&item))
	l.link(l.ring.prev, item)
}

func (l *list[T]) link(after *node[T], item T) *node[T] {
	n := &node[T]{item, after, after.next}
	n.prev.next, n.next.prev = n, n
	l.nodes[l.kind.fingerprint(&n.item)] = n
	l.size += l.kind.size(&n.item)
	return n
}

func (l *list[T]) remove(fingerprint string) (had bool) {
	n := l.nodes[fingerprint]
	if n == nil {
		return false
	}
	n.prev.next, n.next.prev = n.next, n.prev
	delete(l.nodes, fingerprint)
	l.size -= l.kind.size(&n.item)
	return true
}

func (l *list[T]) has(fingerprint string) bool { return l.nodes[fingerprint] != nil }

func (l *list[T]) all() iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for n := l.ring.next; n != &l.ring && yield(l.kind.fingerprint(&n.item), n.item); {
			n = n.next
		}
	}
}

// items returns the whole list, or if only is not nil, the items of those fingerprints.
func (l *list[T]) items(only []string) []T {
	if only == nil {
		items := make([]T, 0, len(l.nodes))
		for n := l.ring.next; n != &l.ring; n = n.next {
			items = append(items, n.item)
		}
		return items
	}
	items := []T{}
	for _, fingerprint := range only {
		if n := l.nodes[fingerprint]; n != nil {
			items = append(items, n.item)
		}
	}
	return items
}

// apply makes the changes that a file has under a field.
func (l *list[T]) apply(field string, changes rules.ListChanges[T], p *progress) {
	for i, fingerprint := range changes.Remove {
		if !l.remove(fingerprint) {
			p.notInBase(fmt.Sprintf("%s.remove[%d]", field, i), fingerprint)
		}
		p.touch(fingerprint)
	}
	for i, insertion := range changes.Insert {
		for _, item := range insertion.Items {
			l.remove(l.kind.fingerprint(&item))
		}
		after := &l.ring
		if insertion.After != "" {
			after = l.nodes[insertion.After]
		}
		if after == nil {
			p.notInBase(fmt.Sprintf("%s.insert[%d].after", field, i), insertion.After)
			return
		}
		for j, item := range insertion.Items {
			fingerprint := l.kind.fingerprint(&item)
			if l.has(fingerprint) {
				p.fail(fmt.Sprintf("%s.insert[%d].items[%d]", field, i, j), "lists %q a second time", fingerprint)
				return
			}
			after = l.link(after, item)
			p.touch(fingerprint)
		}
	}
}

// changesTo returns the fewest changes that turn the list into another. There
// are none if that has a fingerprint twice, and then ok is cleared.
func (l *list[T]) changesTo(items []T, ok *bool) (changes rules.ListChanges[T]) {
	index := make(map[string]int, len(items))
	for i := range items {
		index[l.kind.fingerprint(&items[i])] = i
	}
	if len(index) < len(items) {
		*ok = false
		return changes
	}
	var same []int // where each item that both have is in the other
	for fingerprint, item := range l.all() {
		if i, stays := index[fingerprint]; !stays {
			changes.Remove = append(changes.Remove, fingerprint)
		} else if items[i] == item {
			same = append(same, i)
		}
	}
	from := 0
	for _, kept := range append(longestRising(same), len(items)) {
		if from < kept {
			insertion := rules.Insertion[T]{Items: items[from:kept]}
			if from > 0 {
				insertion.After = l.kind.fingerprint(&items[from-1])
			}
			changes.Insert = append(changes.Insert, insertion)
		}
		from = kept + 1
	}
	return changes
}

// longestRising returns a longest increasing subsequence.
func longestRising(numbers []int) (rising []int) {
	var ends []int // ends[n] is the index of the lowest number that ends a subsequence of n+1
	before := make([]int, len(numbers))
	for i, number := range numbers {
		n := sort.Search(len(ends), func(n int) bool { return numbers[ends[n]] >= number })
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n], before[i] = i, -1
		if n > 0 {
			before[i] = ends[n-1]
		}
	}
	if len(ends) > 0 {
		for i := ends[len(ends)-1]; i >= 0; i = before[i] {
			rising = append(rising, numbers[i])
		}
	}
	slices.Reverse(rising)
	return rising
}
