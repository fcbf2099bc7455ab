package early

import (
	"syscall"
	"unsafe"
)

// frontier is too large for the allocator's size classes, so it lies where the heap's used part ends.
var frontier = make([]byte, 40<<10)

// The other packages' initializers run on one thread, and much of their time goes to faults on fresh heap.
// A second thread maps those pages ahead of them. That alters no contents, and the kernel may refuse.
func init() {
	const populateWrite, step, startingHeap, mostWaits = 23, 128 << 10, 3 << 20, 50
	start := uintptr(unsafe.Pointer(&frontier[0])) &^ uintptr(syscall.Getpagesize()-1)
	go func() {
		for at, waits := start, 0; at < start+startingHeap && waits < mostWaits; {
			if _, _, err := syscall.RawSyscall(syscall.SYS_MADVISE, at, step, populateWrite); err == 0 {
				at += step
				continue
			}
			// The heap starts at a random place in its first 4 MB, and the runtime opens the next only when it gets there.
			waits++
			_ = syscall.Nanosleep(&syscall.Timespec{Nsec: 20_000}, nil) // a short sleep does no harm
		}
	}()
}
