package vector

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// faultStep is how many bytes are mapped in one call. No other thread can grow the heap while it lasts.
const faultStep = 256 << 10

// fault maps pages. It is advice, which a kernel may refuse.
func fault(pages []byte) {
	for some := range slices.Chunk(pages, faultStep) {
		populate(some)
	}
}

// populate makes a raw call, since this is work and not a wait: otherwise the scheduler gives the worker's
// processor away, and may be slow to give it back. Its own entry is where the collector can stop the worker.
//
//go:noinline
func populate(pages []byte) {
	_, _, _ = unix.RawSyscall(unix.SYS_MADVISE, uintptr(unsafe.Pointer(&pages[0])), uintptr(len(pages)), unix.MADV_POPULATE_WRITE)
}
