package vector

import "unsafe"

// Prefetch starts to bring values[at[i]] into the cache, for each i in rows. A loop that does its work as it
// loads can wait for only a few misses at a time. It is advice, so a position may be out of range.
func Prefetch[T any](values []T, at []int32, rows Rows) {
	var zero T
	prefetch(unsafe.Pointer(unsafe.SliceData(values)), unsafe.Sizeof(zero), at, rows)
}
