package vector

import "math/bits"

// Bitmap has a bit for each row: 1 for a value, 0 for NULL. A nil Bitmap has every bit set.
// The bits past the last row mean nothing.
type Bitmap []uint64

func words(n int) int { return (n + 63) >> 6 }

// NewBitmap returns n bits, all set or all clear.
func NewBitmap(a *Arena, n int, set bool) Bitmap {
	b := Bitmap(Alloc[uint64](a, max(1, words(n))))
	if set {
		for i := range b {
			b[i] = ^uint64(0)
		}
	}
	return b
}

// Get returns bit i of a Bitmap that is not nil.
func (b Bitmap) Get(i int) bool { return b[i>>6]>>(uint(i)&63)&1 != 0 }

// Bit is Get as 0 or 1, for loops without branches.
func (b Bitmap) Bit(i int32) uint64 { return b[i>>6] >> (uint(i) & 63) & 1 }

// Set sets bit i.
func (b Bitmap) Set(i int) { b[i>>6] |= 1 << (uint(i) & 63) }

// Clear clears bit i.
func (b Bitmap) Clear(i int) { b[i>>6] &^= 1 << (uint(i) & 63) }

// SetRange sets the bits from start up to end.
func (b Bitmap) SetRange(start, end int) {
	for start < end {
		n := min(64-start&63, end-start)
		b[start>>6] |= ^uint64(0) >> (64 - n) << (start & 63)
		start += n
	}
}

// Count returns how many of the first n bits are set.
func (b Bitmap) Count(n int) int {
	if b == nil {
		return n
	}
	count := 0
	for _, word := range b[:n>>6] {
		count += bits.OnesCount64(word)
	}
	if n&63 != 0 {
		count += bits.OnesCount64(b[n>>6] << (64 - n&63))
	}
	return count
}

// And returns the first n bits that are set in both. The result may be either operand.
func (b Bitmap) And(a *Arena, other Bitmap, n int) Bitmap {
	if b == nil {
		return other
	}
	if other == nil || n == 0 {
		return b
	}
	both := Uninit[uint64](a, words(n))
	for i := range both {
		both[i] = b[i] & other[i]
	}
	return both
}

// Select returns those of rows whose bit is set. The result may be rows itself.
func (b Bitmap) Select(a *Arena, rows Rows) Rows {
	if b == nil {
		return rows
	}
	return b.keep(rows, Uninit[int32](a, len(rows)))
}

// keep is Select into a buffer, which may be rows.
func (b Bitmap) keep(rows, into Rows) Rows {
	if b == nil {
		return rows
	}
	done, n := fastKeep(into, b, rows)
	for _, i := range rows[done:] {
		into[n] = i
		n += int(b.Bit(i))
	}
	return into[:n]
}

// Gather returns the bits at the given positions.
func (b Bitmap) Gather(a *Arena, from []int32) Bitmap {
	if b == nil || len(from) == 0 {
		return nil
	}
	out := Uninit[uint64](a, words(len(from)))
	for w := fastGatherBits(out, b, from) >> 6; w < len(out); w++ {
		word := uint64(0)
		for k, i := range from[w<<6 : min(w<<6+64, len(from))] {
			word |= b.Bit(i) << (uint(k) & 63)
		}
		out[w] = word
	}
	return out
}

// Slice returns n bits from start.
func (b Bitmap) Slice(a *Arena, start, n int) Bitmap {
	if b == nil || n == 0 {
		return nil
	}
	b, shift := b[start>>6:], uint(start)&63
	if shift == 0 {
		return b
	}
	out := Uninit[uint64](a, words(n))
	for w := range out {
		out[w] = b[w] >> shift
		if w+1 < len(b) {
			out[w] |= b[w+1] << (64 - shift)
		}
	}
	return out
}

// Reject returns those of rows whose bit is clear.
func (b Bitmap) Reject(a *Arena, rows Rows) Rows {
	if b == nil || len(rows) == 0 {
		return nil
	}
	rejected, n := Uninit[int32](a, len(rows)), uint64(0)
	last := int(rows[len(rows)-1])
	if last == len(rows)-1 && b.Count(len(rows)) < len(rows)/2 {
		inverse := Bitmap(Uninit[uint64](a, len(b)))
		for w, word := range b {
			inverse[w] = ^word
		}
		return inverse.keep(rows, rejected)
	}
	if last == len(rows)-1 {
		for w, word := range b[:words(len(rows))] {
			for word = ^word; word != 0 && w<<6+bits.TrailingZeros64(word) <= last; word &= word - 1 {
				rejected[n] = int32(w<<6 + bits.TrailingZeros64(word))
				n++
			}
		}
		return rejected[:n]
	}
	if words(last+1) < len(rows)/8 && b.Count(last+1) == last+1 {
		return nil
	}
	for _, i := range rows {
		rejected[n] = i
		n += b.Bit(i) ^ 1
	}
	return rejected[:n]
}
