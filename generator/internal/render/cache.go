package render

import (
	"maps"
	"sync/atomic"
)

// A cache is a small map that is read often and rarely written. It is safe for concurrent
// use, and a read takes no lock. Of two writes at the same time, one may be lost.
type cache[K comparable, V any] struct{ entries atomic.Pointer[map[K]V] }

// maxCached is the most entries of a cache. Nearly all calls in a template get only a few different texts.
const maxCached = 128

func (c *cache[K, V]) all() map[K]V {
	if entries := c.entries.Load(); entries != nil {
		return *entries
	}
	return nil
}

func (c *cache[K, V]) get(key K) (value V, ok bool) {
	value, ok = c.all()[key]
	return value, ok
}

// put does nothing if the cache is full.
func (c *cache[K, V]) put(key K, value V) {
	if old := c.all(); len(old) < maxCached {
		entries := map[K]V{key: value}
		maps.Copy(entries, old)
		c.entries.Store(&entries)
	}
}
