package vector

import (
	"os"
	"unsafe"
)

// Below this many bytes, the runtime mostly reuses memory that is already mapped.
const leastFaulted = 128 << 10

// Mapped returns fresh memory, all of which is about to be used, with its pages in place. That costs half
// as much as a fault for each page, and a quarter as much as a read before the first write, which faults twice.
func Mapped[T any](values []T) []T {
	var zero T
	if size := len(values) * int(unsafe.Sizeof(zero)); size >= leastFaulted {
		start, page := unsafe.Pointer(unsafe.SliceData(values)), os.Getpagesize()
		skipped := int(-uintptr(start)) & (page - 1)
		fault(unsafe.Slice((*byte)(start), size)[skipped:][:(size-skipped)&^(page-1)])
	}
	return values
}

// moved maps fresh memory, and returns its start with a copy of values. It goes in steps, so that a page is still
// in the cache when it is filled, and so that the other workers never wait out a long copy for the collector.
func moved[T any](fresh, values []T) []T {
	const step = 1 << 17
	for at := 0; at < len(fresh); at += step {
		copy(Mapped(fresh[at:min(at+step, len(fresh))]), values[min(at, len(values)):])
	}
	return fresh[:len(values)]
}
