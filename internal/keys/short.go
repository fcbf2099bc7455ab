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

// shortSlot holds a text padded with zeros, its length in the last byte of tail, and its number plus one.
type shortSlot struct {
	head uint64
	tail uint32
	id   int32
}

// window is the start of a text, and whatever follows it.
type window = [maxShort + 1]byte

// shortMasks has, for each length, the bits of a slot that hold text.
var shortMasks = func() (masks [16]shortSlot) {
	for n := range maxShort + 1 {
		masks[n] = shortSlot{head: 1<<(8*n) - 1, tail: 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// shortKey returns the first n bytes of text as a slot holds them. No slot holds a whole window.
func shortKey(text *window, n int32) (head uint64, tail uint32) {
	mask := &shortMasks[n&15]
	return binary.LittleEndian.Uint64(text[:]) & mask.head, binary.LittleEndian.Uint32(text[8:])&mask.tail | uint32(n)<<24
}

func (t *shortTable) home(head uint64, tail uint32) uint64 {
	high, low := bits.Mul64(head^0xc2b2ae3d27d4eb4f, uint64(tail)^0x9e3779b97f4a7c15)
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
	head, tail := shortKey(start, int32(len(text)))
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

// stride is about as many lines as a core fetches at once.
const stride = 16

// probes is the keys of a stride of rows, and the slots at which their searches start.
type probes struct {
	heads [stride]uint64
	tails [stride]uint32
	homes [stride]int32
}

// glance sets the numbers of the texts that are in the line of their first place, and returns the other rows.
// The lines of one stride are on their way while the stride before is searched and the one after is packed.
func (t *shortTable) glance(a *vector.Arena, v *vector.Vector, rows, ids []int32) []int32 {
	if len(v.Bytes) <= maxShort {
		return rows
	}
	var turns [2]probes
	spans, all, far := v.Spans(), vector.AllRows(stride), t.count > cachedKeys
	others, places, n := vector.Uninit[int32](a, len(rows)), vector.Uninit[int32](a, len(rows)), 0
	for turn, rest, behind := 0, rows, rows[:0]; len(rest)+len(behind) > 0; turn ^= 1 {
		ahead := rest[:min(stride, len(rest))]
		t.pack(&turns[turn], v.Bytes, spans, ahead)
		if far {
			vector.Prefetch(t.slots, turns[turn].homes[:], all)
		}
		for missed := search(t.slots, &turns[turn^1], behind, ids); missed != 0; missed &= missed - 1 {
			k := bits.TrailingZeros(missed)
			others[n], places[n] = behind[k], turns[turn^1].homes[k]
			n++
		}
		rest, behind = rest[len(ahead):], ahead
	}
	if far {
		vector.Prefetch(t.slots, places, vector.AllRows(n))
	}
	return others[:n]
}

// pack treats a text with no window after its start as a long one.
func (t *shortTable) pack(p *probes, text []byte, spans []vector.Span, rows []int32) {
	last := int32(len(text) - len(window{}))
	for k, i := range rows {
		span := spans[i]
		if span.Start > last {
			span = vector.Span{Len: maxShort + 1}
		}
		head, tail := shortKey((*window)(text[span.Start:]), min(span.Len, maxShort+1))
		k &= stride - 1
		p.heads[k], p.tails[k], p.homes[k] = head, tail, int32(t.home(head, tail))
	}
}

// search returns a bit for each row that it does not find, and leaves where it stopped as that row's home.
func search(slots []shortSlot, p *probes, rows, ids []int32) (missed uint) {
	for k, i := range rows {
		k &= stride - 1
		for at := p.homes[k]; ; {
			slot := &slots[at]
			if slot.head == p.heads[k] && slot.tail == p.tails[k] && slot.id != 0 {
				ids[i] = slot.id - 1
				break
			}
			if slot.id != 0 {
				if at++; at%slotsPerLine != 0 {
					continue
				}
			}
			p.homes[k], missed = at, missed|1<<k
			break
		}
	}
	return missed
}
