//go:build !purego

package vector

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// accelerated is whether the routines in assembly are in use. Each does what it can from the front of its
// input, stops at a position that is out of range, and leaves the rest to the portable code.
var accelerated = cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// hasWindow reports whether b fills the register in which bits are looked up.
func hasWindow(b Bitmap) bool { return accelerated && len(b) >= 4 && len(b) < 1<<25 }

// fastGatherBits does whole words.
func fastGatherBits(out []uint64, b Bitmap, from []int32) (done int) {
	if !hasWindow(b) || len(from) < 64 {
		return 0
	}
	return gatherBitsAVX2(&out[0], &b[0], len(b), &from[0], len(from)>>6<<3) >> 3 << 6
}

func fastKeep(into Rows, b Bitmap, rows Rows) (done, kept int) {
	if !hasWindow(b) || len(rows) < 8 || len(into) < len(rows) {
		return 0, 0
	}
	return keepAVX2(&into[0], &b[0], len(b), &rows[0], len(rows)>>3)
}

func fastUnnest(parents, positions []int32, spans []Span, rows Rows) (done, elements int) {
	room := min(len(parents), cap(parents)-unnestSlack, cap(positions)-unnestSlack)
	if !accelerated || room <= 0 || len(rows) == 0 || len(spans) == 0 {
		return 0, 0
	}
	return unnestAVX2(&parents[0], &positions[0], room, &spans[0], len(spans), &rows[0], len(rows))
}

//go:noescape
func gatherBitsAVX2(out, bitmap *uint64, words int, from *int32, groups int) (groupsDone int)

//go:noescape
func keepAVX2(into *int32, bitmap *uint64, words int, rows *int32, groups int) (done, kept int)

//go:noescape
func unnestAVX2(parents, positions *int32, room int, spans *Span, lists int, rows *int32, n int) (done, elements int)

//go:noescape
func prefetch(base unsafe.Pointer, width uintptr, at []int32, rows Rows)
