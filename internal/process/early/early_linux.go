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
	const populateWrite, step, startingHeap = 23, 128 << 10, 3 << 20
	start := uintptr(unsafe.Pointer(&frontier[0])) &^ uintptr(syscall.Getpagesize()-1)
	go func() {
		for at := start; at < start+startingHeap; at += step {
			if _, _, err := syscall.RawSyscall(syscall.SYS_MADVISE, at, step, populateWrite); err != 0 {
				return
			}
		}
	}()
}
