//go:build !amd64 || purego

package vector

import "unsafe"

// accelerated is whether the routines in assembly are in use. Here there are none.
var accelerated = false

func fastGatherBits(_ []uint64, _ Bitmap, _ []int32) (done int)      { return 0 }
func fastKeep(_ Rows, _ Bitmap, _ Rows) (done, kept int)             { return 0, 0 }
func fastUnnest(_, _ []int32, _ []Span, _ Rows) (done, elements int) { return 0, 0 }
func prefetch(_ unsafe.Pointer, _ uintptr, _ []int32, _ Rows)        {}
