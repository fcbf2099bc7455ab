package aggregates

import (
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/keys"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// slidingExtremes is the OverFrames of extreme. Of equal values it takes the first.
func slidingExtremes(sign int) func(w *expr.Partitions) (*vector.Vector, error) {
	return func(w *expr.Partitions) (*vector.Vector, error) {
		v := w.Args[0]
		beats := func(x, y int32) bool { return vector.Compare(v, int(x), v, int(y)) == sign }
		if v.Type.Layout() <= types.LayoutInt64 {
			words, flip := keys.Words(w.Arena, v.Flat(w.Arena)), int64(min(sign, 0))
			beats = func(x, y int32) bool { return words[x]^flip > words[y]^flip }
		}
		return v.GatherOrNull(w.Arena, winners(w, beats)), nil
	}
}

// winners returns the row of each frame that no other beats, or -1. It queues the rows that no later one has
// beaten yet, so each is compared about twice while the frames move forward.
func winners(w *expr.Partitions, beats func(x, y int32) bool) []int32 {
	from, queue, v := vector.Uninit[int32](w.Arena, w.Len), vector.Uninit[int32](w.Arena, w.Len), w.Args[0]
	var head, tail, start, next int32 // the queue covers the rows from start up to next
	for i, frame := range w.Frames {
		if from[i] = -1; frame.Len == 0 {
			continue
		}
		if frame.Start < start || frame.Start >= next || frame.End() < next {
			head, tail, next = 0, 0, frame.Start
		}
		for start = frame.Start; next < frame.End(); next++ {
			if v.IsNull(int(next)) {
				continue
			}
			for tail > head && beats(next, queue[tail-1]) {
				tail--
			}
			queue[tail], tail = next, tail+1
		}
		for head < tail && queue[head] < start {
			head++
		}
		if head < tail {
			from[i] = queue[head]
		}
	}
	return from
}
