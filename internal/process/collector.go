// Package process is what only the nestql command does, and never the library: it takes signals,
// tunes the garbage collector, and tells the shell about itself.
package process

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// TuneCollector holds the heap near the session's memory limit, and makes collections rare while the
// heap is far below it. GOMEMLIMIT and GOGC, where set, are left to decide.
func TuneCollector(limit int64) {
	const unaccounted, roomiest = 48 << 20, 32 << 20
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(limit + limit/5 + unaccounted)
	}
	if os.Getenv("GOGC") == "" {
		leaveRoom(min(roomiest, limit/2))
	}
}

// leaveRoom lets the heap grow by room, or by a share if that is more, before the next collection. It
// runs again after each one.
func leaveRoom(room int64) {
	// Vectors hold no pointers, so a collection costs less than the page faults of a heap that doubles.
	const leastGrowth = 40
	const smallestHeap = 4 << 20 // the runtime scales this by the percentage too
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(leastGrowth, 100*room/max(int64(live[0].Value.Uint64()), smallestHeap))))
	// A cleanup would wait for the whole sweep, which busy workers put off until the next collection is due.
	runtime.SetFinalizer(new(*byte), func(**byte) { leaveRoom(room) })
}
