package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// The heap may grow by this much between collections, or by this share of what is
// live if that is more. Go's own pace of doubling collects too often while a
// history is small, and wastes too much memory once it is large.
const (
	leastGrowth   = 192 << 20
	growthPercent = 60
)

// paceCollector sets the collector's pace, and again after each collection.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	// Go scales its smallest heap, 4 MiB, by the percentage too.
	heap := max(live[0].Value.Uint64(), 4<<20)
	debug.SetGCPercent(max(growthPercent, int(100*leastGrowth/heap))) //nolint:gosec // It is at most 4800.
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{})
}
