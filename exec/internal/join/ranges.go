package join

import (
	"math"
	"slices"
	"sort"

	"github.com/nestql/nestql/exec/internal/order"
	"github.com/nestql/nestql/internal/eval"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/keys"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// Range is what a residual implies of each pair, as under BETWEEN: Low.Build <= Low.Probe, and
// High.Build >= High.Probe. One of the two may be unset.
type Range struct{ Low, High Bound }

// Bound is two values of one type that has order.RoughWords. Each reads just its own side.
type Bound struct{ Build, Probe expr.Expr }

// worthSearching reports whether a search among the rows of a key beats testing them all. It weighs each key by its
// rows, since a key that is frequent on one side tends to be so on the other.
func (l *lookup) worthSearching() bool {
	const leastRows = 8
	pairs := int64(0)
	for id := range l.index.Len() {
		rows := int64(l.starts[id+1] - l.starts[id])
		pairs += rows * rows
	}
	return len(l.sorted) >= 4*leastRows && pairs >= leastRows*int64(len(l.sorted))
}

// rangeIndex narrows the candidates of a probe row to a run of its key's rows, which are sorted by their low
// values. The residual still tests each, so ties and rounding can only cost time.
type rangeIndex struct {
	// By place in lookup.sorted: the row's low value, and the greatest high value of its key's rows up to it.
	lows, reaches []int64
}

// bounds evaluates one side's part in a Range.
type bounds struct{ low, high *eval.Program }

func newBounds(low, high expr.Expr, layout eval.Layout) (b bounds) {
	if low != nil {
		b.low = eval.Compile(low, layout)
	}
	if high != nil {
		b.high = eval.Compile(high, layout)
	}
	return b
}

// of returns each row's values, nil where the Range lacks one, and the rows in which neither is NULL. It reports
// false if a value fails: whether the query does is for the residual to say, which may never reach that row.
func (e bounds) of(a *vector.Arena, b vector.Batch) (lows, highs []int64, known vector.Rows, ok bool) {
	var words [2][]int64
	known = b.Rows
	for k, program := range []*eval.Program{e.low, e.high} {
		if program == nil {
			continue
		}
		v, err := program.Eval(a, b)
		if err != nil {
			return nil, nil, nil, false
		}
		words[k], known = order.RoughWords(a, v.Flat(a)), v.Valid.Select(a, known)
	}
	return words[0], words[1], known, true
}

// indexRanges sorts each key's rows by their low values, or by their high ones if the Range has no others.
func (t *table) indexRanges(a *vector.Arena) {
	l := t.lookup
	if !l.worthSearching() {
		return
	}
	lows, highs, ok := t.buildBounds(a)
	if !ok {
		return
	}
	rank := vector.Of(nil, types.BigInt, lows...)
	if t.Range.Low.Build == nil {
		rank = vector.Of(nil, types.BigInt, highs...)
		lows = slices.Repeat([]int64{math.MinInt64}, len(lows)) // those of the rows with a NULL would be out of order
	}
	byRank, _ := order.Permute(nil, vector.NewBatch(t.rows.Len, rank), []order.Key{{}}, order.OneThread) // OneThread cannot fail
	keyed := slices.DeleteFunc(byRank.Rows, func(row int32) bool { return l.ids[row] == keys.Absent })
	l.sorted, l.starts = keys.Buckets(nil, l.ids, keyed, l.index.Len())
	l.inOrder, l.ranges = false, &rangeIndex{make([]int64, len(l.sorted)), make([]int64, len(l.sorted))}
	for id := range l.index.Len() {
		reach := int64(math.MinInt64)
		for k := l.starts[id]; k < l.starts[id+1]; k++ {
			reach = max(reach, highs[l.sorted[k]])
			l.ranges.lows[k], l.ranges.reaches[k] = lows[l.sorted[k]], reach
		}
	}
}

// buildBounds returns the values of each build row. One with a NULL gets a range that is inside out.
func (t *table) buildBounds(a *vector.Arena) (lows, highs []int64, ok bool) {
	const step = 1 << 12
	n, e := t.rows.Len, newBounds(t.Range.Low.Build, t.Range.High.Build, t.Layout)
	lows, highs = slices.Repeat([]int64{math.MaxInt64}, n), slices.Repeat([]int64{math.MinInt64}, n)
	for first := 0; first < n; first += step {
		a.Reset()
		b := t.rows.Slice(a, first, min(step, n-first))
		b.Cols = append(a.Vectors(len(t.Probe.Types)), b.Cols...)
		someLows, someHighs, known, ok := e.of(a, b)
		if !ok {
			return nil, nil, false
		}
		for _, i := range known {
			lows[first+int(i)], highs[first+int(i)] = wordOr(someLows, i, math.MinInt64), wordOr(someHighs, i, math.MaxInt64)
		}
	}
	return lows, highs, true
}

func wordOr(words []int64, i int32, otherwise int64) int64 {
	if words == nil {
		return otherwise
	}
	return words[i]
}

// narrow shortens the candidates of each of b's rows.
func (r *rangeIndex) narrow(a *vector.Arena, e bounds, b vector.Batch, candidates []vector.Span) {
	lows, highs, known, ok := e.of(a, b)
	if !ok {
		return
	}
	for k, i := range b.Rows {
		all := candidates[k]
		if candidates[k].Len = 0; len(known) == 0 || known[0] != i {
			continue
		}
		known = known[1:]
		start, _ := slices.BinarySearch(r.reaches[all.Start:all.End()], wordOr(highs, i, math.MinInt64))
		rest, low := r.lows[int(all.Start)+start:all.End()], wordOr(lows, i, math.MaxInt64)
		n := sort.Search(len(rest), func(k int) bool { return rest[k] > low })
		candidates[k] = vector.Span{Start: all.Start + int32(start), Len: int32(n)}
	}
}
