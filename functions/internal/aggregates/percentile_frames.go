package aggregates

import (
	"math/bits"
	"slices"

	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/vector"
)

// overFrames sorts all the values once, and keeps count of which are in the frame as it moves.
func (r ranking) overFrames(w *expr.Partitions) (*vector.Vector, error) {
	a := w.Arena
	values, rows := doubles(a, w.Args[0], vector.AllRows(w.Len))
	sorted := vector.Uninit[int64](a, len(rows))
	for k, i := range rows {
		sorted[k] = orderedBits(values[i])
	}
	sortBits(a, sorted)
	inFrame := census{places: vector.Alloc[int32](a, w.Len), sums: vector.Alloc[int32](a, len(rows)+1)}
	for _, i := range rows {
		place, _ := slices.BinarySearch(sorted, orderedBits(values[i]))
		inFrame.places[i] = int32(place + 1)
	}
	at := func(rank int64) int64 { return sorted[inFrame.placeOf(int32(rank))] }
	return r.results(a, w.Len, func(i int, out []float64) bool {
		if w.Frames[i].Len == 0 {
			return false
		}
		inFrame.moveTo(w.Frames[i])
		return r.find(int64(inFrame.total), at, out)
	}), nil
}

// census counts the values of a run of rows by their places in sorted order, in a Fenwick tree.
type census struct {
	places     []int32 // by row, from 1; 0 for NULL
	sums       []int32
	start, end int32
	total      int32
}

func (c *census) moveTo(frame vector.Span) {
	for ; c.end < frame.End(); c.end++ {
		c.count(c.end, 1)
	}
	for ; c.start > frame.Start; c.start-- {
		c.count(c.start-1, 1)
	}
	for ; c.start < frame.Start; c.start++ {
		c.count(c.start, -1)
	}
	for ; c.end > frame.End(); c.end-- {
		c.count(c.end-1, -1)
	}
}

func (c *census) count(row, change int32) {
	if c.places[row] == 0 {
		return
	}
	c.total += change
	for node := int(c.places[row]); node < len(c.sums); node += node & -node {
		c.sums[node] += change
	}
}

// placeOf returns the place, from 0, of the counted value at a rank.
func (c *census) placeOf(rank int32) (place int) {
	for step := 1 << bits.Len(uint(len(c.sums))); step > 0; step >>= 1 {
		if next := place + step; next < len(c.sums) && c.sums[next] <= rank {
			place, rank = next, rank-c.sums[next]
		}
	}
	return place
}
