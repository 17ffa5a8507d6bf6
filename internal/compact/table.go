package compact

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rota/rota/rules"
)

// A table is a map by fingerprint that knows how many bytes of text it has.
type table[T comparable] struct {
	values map[string]T
	sizeOf func(*T) int
	size   int
}

func newTable[T comparable](sizeOf func(*T) int, values map[string]T) *table[T] {
	t := &table[T]{values: make(map[string]T, len(values)), sizeOf: sizeOf}
	for fingerprint, value := range values {
		t.set(fingerprint, value)
	}
	return t
}

func (t *table[T]) set(fingerprint string, value T) {
	t.remove(fingerprint)
	t.values[fingerprint] = value
	t.size += len(fingerprint) + t.sizeOf(&value)
}

func (t *table[T]) remove(fingerprint string) (had bool) {
	value, had := t.values[fingerprint]
	if had {
		delete(t.values, fingerprint)
		t.size -= len(fingerprint) + t.sizeOf(&value)
	}
	return had
}

// items returns a copy of the map, or if only is not nil, of those keys. It is nil if it is empty.
func (t *table[T]) items(only []string) map[string]T {
	switch {
	case len(t.values) == 0:
		return nil
	case only == nil:
		return maps.Clone(t.values)
	}
	values := make(map[string]T, len(only))
	for _, fingerprint := range only {
		if value, has := t.values[fingerprint]; has {
			values[fingerprint] = value
		}
	}
	return values
}

// apply makes the changes that a file has under a field.
func (t *table[T]) apply(field string, changes rules.MapChanges[T], p *progress) {
	for i, fingerprint := range changes.Remove {
		if !t.remove(fingerprint) {
			p.notInBase(fmt.Sprintf("%s.remove[%d]", field, i), fingerprint)
		}
		p.touch(fingerprint)
	}
	for _, fingerprint := range sortedKeys(changes.Set) {
		t.set(fingerprint, changes.Set[fingerprint])
		p.touch(fingerprint)
	}
}

// changesTo returns the changes that turn the table into a map.
func (t *table[T]) changesTo(values map[string]T) (changes rules.MapChanges[T]) {
	for fingerprint := range t.values {
		if _, stays := values[fingerprint]; !stays {
			changes.Remove = append(changes.Remove, fingerprint)
		}
	}
	slices.Sort(changes.Remove)
	for fingerprint, value := range values {
		if old, had := t.values[fingerprint]; !had || old != value {
			if changes.Set == nil {
				changes.Set = map[string]T{}
			}
			changes.Set[fingerprint] = value
		}
	}
	return changes
}

func sortedKeys[T any](m map[string]T) []string {
	if len(m) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(m))
}
