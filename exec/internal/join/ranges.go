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

// Bound is two values of one type that has an order. Each reads just its own side.
type Bound struct{ Build, Probe expr.Expr }

func (b Bound) needsScale() bool { return b.Build != nil && !order.HasRoughWords(b.Build.Type()) }

// How many rows a key must have for a search among them to beat testing them all: by words, and by anything dearer.
const leastRanged, leastSearched = 8, 64

// rangeIndex narrows the candidates of a probe row to a run of its key's rows, which are sorted by their low
// values. The residual still tests each, so ties and rounding can only cost time.
type rangeIndex struct {
	// By place in lookup.sorted: the row's low value, and the greatest high value of its key's rows up to it.
	lows, reaches []int64
	// peaks has the high values by place, then the greatest of each 16 of those, and so on. It is nil unless some
	// range encloses another, which a run then has to pass over.
	peaks  [][]int64
	scales [2]scale // of the low and the high values
}

const peakBits = 4

// bounds evaluates the probe side's low and high values. It has nil where the Range lacks one.
type bounds [2]*eval.Program

func newBounds(r *Range, layout eval.Layout) (b bounds) {
	for k, bound := range []Bound{r.Low, r.High} {
		if bound.Probe != nil {
			b[k] = eval.Compile(bound.Probe, layout)
		}
	}
	return b
}

// indexRanges sorts each key's rows by their low values, or by their high ones if the Range has no others.
func (t *table) indexRanges(a *vector.Arena) {
	least := leastRanged
	if t.Range.Low.needsScale() || t.Range.High.needsScale() {
		least = leastSearched
	}
	if len(t.sorted) < 4*leastRanged || t.rowsPerKey() < least {
		return
	}
	l, r, known := t.lookup, &rangeIndex{}, t.rows.Rows
	var words [2][]int64
	for k, bound := range []Bound{t.Range.Low, t.Range.High} {
		if bound.Build == nil {
			continue
		}
		values, ok := t.valuesOf(a, bound.Build)
		if !ok {
			return
		}
		r.scales[k], words[k] = newScale(values)
		known = values.Valid.Select(nil, known)
	}
	lows, highs, rank := words[0], words[1], words[0]
	if lows == nil {
		rank = highs
	}
	byRank, _ := order.Permute(nil, vector.NewBatch(len(known), vector.Of(nil, types.BigInt, vector.Pick(nil, rank, known)...)), []order.Key{{}}, order.OneThread) // OneThread cannot fail
	replace(byRank.Rows, known)
	keyed := slices.DeleteFunc(byRank.Rows, func(row int32) bool { return l.ids[row] == keys.Absent })
	l.sorted, l.starts = keys.Buckets(nil, l.ids, keyed, l.index.Len())
	l.inOrder, l.ranges = false, r
	r.lows, r.reaches = make([]int64, len(l.sorted)), make([]int64, len(l.sorted))
	encloses := false
	for id := range l.index.Len() {
		reach := int64(math.MinInt64)
		for k := l.starts[id]; k < l.starts[id+1]; k++ {
			high := wordOr(highs, l.sorted[k], math.MaxInt64)
			reach, encloses = max(reach, high), encloses || high < reach
			r.lows[k], r.reaches[k] = wordOr(lows, l.sorted[k], math.MinInt64), reach
		}
	}
	if encloses {
		r.peaks = peaksOf(vector.Pick(nil, highs, l.sorted))
	}
}

// valuesOf returns an expression's value for each build row, flat.
func (t *table) valuesOf(a *vector.Arena, e expr.Expr) (_ *vector.Vector, ok bool) {
	values, program := vector.New(nil, e.Type(), 0), eval.Compile(e, t.Layout)
	for _, b := range t.batches(a) {
		v, err := attempt(a, program, b)
		if err != nil || values.Size() > min(a.Limit/8, vector.MaxLen/2) {
			return nil, false
		}
		values.Append(a, v, b.Rows)
	}
	return values, true
}

func peaksOf(highs []int64) [][]int64 {
	peaks := [][]int64{highs}
	for len(highs) > 1 {
		var above []int64
		for some := range slices.Chunk(highs, 1<<peakBits) {
			above = append(above, slices.Max(some))
		}
		peaks, highs = append(peaks, above), above
	}
	return peaks
}

func wordOr(words []int64, i int32, otherwise int64) int64 {
	if words == nil {
		return otherwise
	}
	return words[i]
}

// narrow shortens the candidates of each of b's rows. If appendReaching may shorten some much more, it returns the
// rows' high values.
func (r *rangeIndex) narrow(a *vector.Arena, e bounds, b vector.Batch, candidates []vector.Span) []int64 {
	var words [2][]int64
	known, total := b.Rows, 0
	for k, program := range e {
		if program == nil {
			continue
		}
		v, err := attempt(a, program, b)
		if err != nil {
			return nil
		}
		known = v.Valid.Select(a, known)
		words[k] = r.scales[k].words(a, v, known)
	}
	lows, highs := words[0], words[1]
	for k, i := range b.Rows {
		all := candidates[k]
		if candidates[k].Len = 0; len(known) == 0 || known[0] != i {
			continue
		}
		known = known[1:]
		start, _ := slices.BinarySearch(r.reaches[all.Start:all.End()], wordOr(highs, i, math.MinInt64))
		rest, low := r.lows[int(all.Start)+start:all.End()], wordOr(lows, i, math.MaxInt64)
		n := sort.Search(len(rest), func(k int) bool { return rest[k] > low })
		candidates[k], total = vector.Span{Start: all.Start + int32(start), Len: int32(n)}, total+n
	}
	if r.peaks == nil || total < len(b.Rows)<<peakBits {
		return nil
	}
	return highs
}

// appendReaching appends the rows in a run of sorted whose high value is at least high.
func (r *rangeIndex) appendReaching(rows, sorted []int32, run vector.Span, high int64) []int32 {
	for k := int(run.Start); k < int(run.End()); {
		level := 0
		for level < len(r.peaks) && r.peaks[level][k>>(peakBits*level)] < high {
			level++
		}
		if level == 0 {
			rows, k = append(rows, sorted[k]), k+1
		} else {
			k |= 1<<(peakBits*(level-1)) - 1
			k++
		}
	}
	return rows
}
