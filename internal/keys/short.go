package keys

import (
	"encoding/binary"
	"math/bits"

	"github.com/nestql/nestql/internal/vector"
)

// shortTable is open addressing for texts that fit in a slot, so that a lookup misses the cache only once.
type shortTable struct {
	slots []shortSlot
	shift uint
	count int
}

const (
	maxShort     = 11 // bytes of a text that a slot holds
	slotsPerLine = 4  // of the cache
)

// shortSlot holds a text padded with zeros, its length plus one in the last byte of tail, and its number plus one.
type shortSlot struct {
	head uint64
	tail uint32
	id   int32
}

// window is the start of a text, and whatever follows it.
type window = [maxShort + 1]byte

// shortMask is the bits of a window that a text of some length fills, and that length as a slot holds it.
type shortMask struct {
	head         uint64
	tail, length uint32
}

// shortMasks is by length. The last, for any text that is too long, gives a key that no slot holds.
var shortMasks = func() (masks [maxShort + 2]shortMask) {
	for n := range masks {
		masks[n] = shortMask{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1, uint32(n+1) << 24}
	}
	masks[maxShort+1].tail = 0
	return masks
}()

const (
	headSalt = 0xc2b2ae3d27d4eb4f
	tailSalt = 0x9e3779b97f4a7c15
)

func (t *shortTable) home(head uint64, tail uint32) uint64 {
	high, low := bits.Mul64(head^headSalt, uint64(tail)^tailSalt)
	return (high ^ low) >> (t.shift & 63)
}

// reserve makes the table at most five eighths full with n more texts.
func (t *shortTable) reserve(n int) {
	if n += t.count; 8*n < 5*len(t.slots) {
		return
	}
	old, order := t.slots, uint(bits.Len(uint(max(8*n/5, slotsPerLine))))
	t.slots, t.shift = vector.Alloc[shortSlot](nil, 1<<order), 64-order
	taken := 0
	for _, slot := range old { // without a branch, which would be a guess
		old[taken] = slot
		taken += int(uint32(-slot.id) >> 31)
	}
	for _, slot := range old[:taken] {
		*t.slotOf(slot.head, slot.tail) = slot
	}
}

// number returns the number of a short text. One that it lacks is Absent, or else is added as next.
func (t *shortTable) number(text []byte, next int32, add bool) int32 {
	var padded window
	start := &padded
	if cap(text) >= len(padded) {
		start = (*window)(text[:len(padded)])
	} else {
		copy(padded[:], text)
	}
	mask, le := &shortMasks[len(text)], binary.LittleEndian
	head, tail := le.Uint64(start[:])&mask.head, le.Uint32(start[8:])&mask.tail|mask.length
	slot := t.slotOf(head, tail)
	if slot.id == 0 && add {
		*slot = shortSlot{head, tail, next + 1}
		t.count++
	}
	return slot.id - 1
}

// slotOf returns the slot of a key, or the empty one that it would take.
func (t *shortTable) slotOf(head uint64, tail uint32) *shortSlot {
	for at := t.home(head, tail); ; at++ {
		if slot := &t.slots[at&uint64(len(t.slots)-1)]; slot.head == head && slot.tail == tail || slot.id == 0 {
			return slot
		}
	}
}

// glance sets the numbers of most of the texts that it holds, and returns the other rows. It searches a line
// of slots at a time, until most of the rows that are left seem to be new.
func (t *shortTable) glance(a *vector.Arena, v *vector.Vector, rows, ids []int32) []int32 {
	others := vector.Uninit[int32](a, len(rows))
	for line := 0; ; line++ {
		before := len(rows)
		if rows = t.searchLine(line, v, rows, ids, others); 2*len(rows) >= before {
			return rows
		}
	}
}
