package aggregates

import (
	"github.com/nestql/nestql/internal/decimal"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/keys"
	"github.com/nestql/nestql/internal/vector"
)

// overFrames gives each frame the difference of two running totals. That is exact, since the values have at most 64 bits.
func (s summing) overFrames(w *expr.Partitions) (*vector.Vector, error) {
	a, v := w.Arena, w.Args[0].Flat(w.Arena)
	totals, counts := vector.Uninit[decimal.Int128](a, w.Len+1), vector.Uninit[int32](a, w.Len+1)
	totals[0], counts[0] = decimal.Int128{}, 0
	for i, x := range keys.Words(a, v)[:w.Len] {
		if totals[i+1], counts[i+1] = totals[i], counts[i]; !v.IsNull(i) {
			totals[i+1], counts[i+1] = totals[i].Add(decimal.From64(x)), counts[i]+1
		}
	}
	sums := &exactSum{summing: s}
	sums.Grow(w.Len)
	for i, frame := range w.Frames {
		count := counts[frame.End()] - counts[frame.Start]
		if count > 0 {
			sums.add(int32(i), totals[frame.End()].Sub(totals[frame.Start]))
		}
		if s.mean {
			sums.counts.of[i] = int64(count)
		}
	}
	return sums.Result(a, 0, w.Len)
}
