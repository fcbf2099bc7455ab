package keys

import (
	"slices"

	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// Sieve rules out most of the keys of one index that another lacks, and reads no key to do it. Slots lie in
// the order of their hashes, so comparing two tables' tags is one pass over each.
type Sieve struct {
	table, other *slotTable
	suspects     []bool // by number
}

// siftedSlots is how many slots make one part.
const siftedSlots = 1 << 13

// NewSieve returns a sieve for two indexes of the same types, or nil if it would not rule out most keys.
func NewSieve(index, other Index) *Sieve {
	s := &Sieve{table: slotsOf(index), other: slotsOf(other)}
	if s.table == nil || s.other == nil {
		return nil
	}
	s.suspects = make([]bool, index.Len())
	if taken, shared := s.sift(0); 2*shared >= taken { // the order of hashes makes any part a fair sample
		return nil
	}
	if c, ok := index.(*column); ok {
		s.suspectUnhashed(c)
	}
	return s
}

// slotsOf returns the table that has the hashes of most of an index's keys, if there is one.
func slotsOf(index Index) *slotTable {
	switch index := index.(type) {
	case *wide:
		if t, isWhole := index.Index.(*tuples); isWhole {
			return &t.slotTable
		}
	case *tuples:
		return &index.slotTable
	case *column:
		if t, ok := index.values.(*texts); ok && 2*t.short.count < t.len() {
			return &t.long
		}
	}
	return nil
}

// suspectUnhashed marks NULL and the short texts, of which the table says nothing.
func (s *Sieve) suspectUnhashed(c *column) {
	if c.null != Absent {
		s.suspects[c.null] = true
	}
	for _, slot := range c.values.(*texts).short.slots {
		if slot.id != 0 {
			s.suspects[slot.id-1] = true
		}
	}
}

// Parts returns how many parts there are to Sift.
func (s *Sieve) Parts() int { return (len(s.table.slots) + siftedSlots - 1) / siftedSlots }

// Sift does one part of the work. Different parts may be sifted at once.
func (s *Sieve) Sift(part int) { s.sift(part) }

func (s *Sieve) sift(part int) (taken, shared int) {
	const step = 512
	var some [step]uint64
	slots, others, shift := s.table.slots[part*siftedSlots:], s.other.slots, s.other.shift&63
	for block := range slices.Chunk(slots[:min(siftedSlots, len(slots))], step) {
		occupied := compact(some[:], block)
		taken += len(occupied)
		for _, slot := range occupied {
			for at := slot >> shift; others[at] != 0; at = (at + 1) & uint64(len(others)-1) {
				if (others[at]^slot)&tagMask == 0 {
					s.suspects[uint32(slot)-1] = true
					shared++
					break
				}
			}
		}
	}
	return taken, shared
}

// Suspects returns those of n keys that the other index may have, counted from first. Every part has been sifted.
func (s *Sieve) Suspects(a *vector.Arena, first, n int) vector.Rows {
	return vector.TrueRows(a, vector.Of(a, types.Boolean, s.suspects[first:first+n]...), vector.AllRows(n))
}
