package vector

import (
	"encoding/binary"
	"sync/atomic"
)

// Rows is a selection of row numbers, ascending and without repeats. When it has as many entries as
// its vector has rows it is dense, and a kernel may ignore it.
type Rows = []int32

var counting atomic.Pointer[[]int32]

// AllRows returns 0, 1, ..., n-1, for reading only.
func AllRows(n int) Rows {
	if known := counting.Load(); known != nil && len(*known) >= n {
		return (*known)[:n:n]
	}
	rows := make([]int32, max(n+n/2, 4096))
	for i := range rows {
		rows[i] = int32(i)
	}
	counting.Store(&rows)
	return rows[:n:n]
}

// Without returns the rows that are not in drop, a subset of rows.
func Without(a *Arena, rows, drop Rows) Rows {
	if len(drop) == 0 {
		return rows
	}
	rest := Uninit[int32](a, len(rows)-len(drop))[:0]
	for _, i := range rows {
		if len(drop) > 0 && drop[0] == i {
			drop = drop[1:]
		} else {
			rest = append(rest, i)
		}
	}
	return rest
}

// TrueRows returns those of rows in which the boolean vector v is true, and so not NULL.
func TrueRows(a *Arena, v *Vector, rows Rows) Rows {
	if accelerated && len(rows) >= 64 && 4*len(rows) >= v.Len && v.Entries().Len <= 4*len(rows) {
		return TrueBits(a, v).Select(a, rows)
	}
	kept, n := Uninit[int32](a, len(rows)), 0
	if v.Dict != nil {
		truth, codes := Values[uint8](v.Dict), v.Codes
		for _, i := range rows {
			kept[n] = i
			n += int(truth[codes[i]] & 1)
		}
	} else {
		truth := Values[uint8](v)
		for _, i := range rows {
			kept[n] = i
			n += int(truth[i] & 1)
		}
	}
	return v.Valid.keep(kept[:n], kept)
}

// TrueBits returns a bit for each row of a boolean vector, which is set where it is true.
func TrueBits(a *Arena, v *Vector) Bitmap {
	truth := bitsOf(a, Values[uint8](v.Entries()))
	if v.Dict != nil {
		truth = truth.Gather(a, v.Codes)
	}
	return truth.And(a, v.Valid, v.Len)
}

// bitsOf returns the lowest bit of each byte, in at least the four words that the fast loops want.
func bitsOf(a *Arena, truth []uint8) Bitmap {
	b, i := NewBitmap(a, max(len(truth), 256), false), 0
	for ; i+8 <= len(truth); i += 8 {
		b[i>>6] |= binary.LittleEndian.Uint64(truth[i:]) & 0x0101010101010101 * 0x0102040810204080 >> 56 << (uint(i) & 63)
	}
	for ; i < len(truth); i++ {
		b[i>>6] |= uint64(truth[i]&1) << (uint(i) & 63)
	}
	return b
}
