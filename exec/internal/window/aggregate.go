package window

import (
	"cmp"
	"slices"

	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/vector"
)

// framed computes one aggregate over the frames of some partitions.
type framed struct {
	*expr.Partitions
	impl    *expr.AggregateImpl
	scratch vector.Arena
	limit   int64 // of a state, and of the results
	// carried, if set, is the state of one group: the earlier pieces of the partition. It takes this one in.
	carried expr.Accumulator
}

// maxDirectFrame is the length, for each row, up to which frames are summed row by row, in Spark's own order.
const maxDirectFrame = 24

func (s *sorted) aggregate(f *Function, carried expr.Accumulator) (*vector.Vector, error) {
	w := s.inputOf(f)
	g := &framed{Partitions: w, impl: f.Aggregate, carried: carried, limit: s.MemoryLimit}
	_, merges := g.impl.New().(expr.Merger)
	merges = merges && !g.impl.Ordered
	start, end := f.Frame.Start.Kind, f.Frame.End.Kind
	overFrames := g.impl.OverFrames != nil && carried == nil
	switch {
	case overFrames && g.impl.Ordered: // it picks one row of each frame, which beats feeding them all to a state
	case start == expr.Unbounded && end == expr.Unbounded:
		return g.byRuns(w.Starts, false)
	case start == expr.Unbounded && end == expr.CurrentRow && merges && f.Frame.Range:
		return g.byRuns(s.peers(), true)
	case start == expr.Unbounded && end == expr.CurrentRow && merges:
		return g.byRuns(vector.AllRows(w.Len+1), true)
	}
	if w.Frames = s.frames(f); overFrames {
		return g.impl.OverFrames(w)
	}
	frames, frameOf := distinctFrames(w.Arena, w.Frames)
	total, compute := 0, g.directly
	for _, frame := range frames {
		total += int(frame.Len)
	}
	switch long := total > maxDirectFrame*w.Len; {
	case carried != nil || long && !merges && start == expr.Unbounded:
		return g.byGrowing()
	case long && merges:
		compute = g.byTree
	}
	results, err := compute(frames)
	if err != nil {
		return nil, err
	}
	return g.spread(results, frameOf), nil
}

// distinctFrames returns frames without those that repeat the one before, as those of peers do, and each row's place among them.
func distinctFrames(a *vector.Arena, frames []vector.Span) (distinct []vector.Span, frameOf []int32) {
	distinct, frameOf = vector.Uninit[vector.Span](a, len(frames))[:0], vector.Uninit[int32](a, len(frames))
	for i, frame := range frames {
		if i == 0 || frame != frames[i-1] {
			distinct = append(distinct, frame)
		}
		frameOf[i] = int32(len(distinct) - 1)
	}
	return distinct, frameOf
}

// spread gives each row its result, of some that are in the order of their rows.
func (g *framed) spread(results *vector.Vector, resultOf []int32) *vector.Vector {
	switch {
	case results.Len == g.Len:
		return results
	case 8*results.Len <= g.Len: // so the work on a result is done once for its rows
		return vector.Encoded(g.Arena, results.Flat(g.Arena), resultOf)
	}
	return results.Gather(g.Arena, resultOf)
}

// byRuns aggregates each run of rows. If running, a run then takes in those before it in its partition.
func (g *framed) byRuns(starts []int32, running bool) (*vector.Vector, error) {
	a, runs, state := g.Arena, len(starts)-1, g.impl.New()
	runOf := vector.AllRows(g.Len)
	if runs < g.Len {
		runOf = vector.Uninit[int32](a, g.Len)
		for r := range runs {
			for i := starts[r]; i < starts[r+1]; i++ {
				runOf[i] = int32(r)
			}
		}
	}
	state.Grow(runs)
	err := g.add(state, runOf, g.Args)
	if g.carried != nil && err == nil {
		g.scratch.Reset()
		state.Grow(runs + 1) // by way of a group of its own, the carried rows count as the earlier ones
		merger, first, spare := state.(expr.Merger), []int32{0}, []int32{int32(runs)}
		err = cmp.Or(merger.Merge(a, spare, g.carried.(expr.Merger), first), merger.Merge(a, first, merger, spare))
		err = cmp.Or(err, g.add(g.carried, vector.Alloc[int32](a, g.Len), g.Args))
	}
	if running && err == nil {
		into, from := vector.Uninit[int32](a, runs)[:0], vector.Uninit[int32](a, runs)[:0]
		for p, start := range g.Starts[:len(g.Starts)-1] {
			for r := runOf[start]; r < runOf[g.Starts[p+1]-1]; r++ {
				into, from = append(into, r+1), append(from, r)
			}
		}
		err = state.(expr.Merger).Merge(a, into, state.(expr.Merger), from)
	}
	if err != nil {
		return nil, err
	}
	results, err := state.Result(a, 0, runs)
	if err != nil {
		return nil, err
	}
	return g.spread(results, runOf), nil
}

func (g *framed) add(state expr.Accumulator, groups []int32, args []*vector.Vector) error {
	if len(groups) == 0 {
		return nil
	}
	if err := state.Add(&g.scratch, groups, vector.AllRows(len(groups)), args); err != nil {
		return err
	}
	return g.fits(state.Size())
}

// fits stops an aggregate such as collect_list, whose results grow with the square of a partition's size.
func (g *framed) fits(bytes int64) error {
	if bytes <= g.limit {
		return nil
	}
	return sqlerr.OutOfMemory.New("The frames of a window's aggregate need more than the memory limit of %d MB.", g.limit>>20).
		WithHint("Raise --memory-limit, or use smaller frames or partitions.")
}

// blockRows is how many pairs of a frame and one of its rows are worked on at a time.
const blockRows = 4096

// directly feeds each frame its own rows.
func (g *framed) directly(frames []vector.Span) (*vector.Vector, error) {
	state := g.impl.New()
	state.Grow(len(frames))
	pairs := pairBuffer{flush: func(groups, rows []int32) error {
		g.scratch.Reset()
		return g.add(state, groups, vector.Batch{Cols: g.Args}.Gather(&g.scratch, rows).Cols)
	}}
	for i, frame := range frames {
		pairs.addRun(int32(i), frame)
	}
	if err := pairs.finish(); err != nil {
		return nil, err
	}
	return state.Result(g.Arena, 0, len(frames))
}

// byTree builds a segment tree of states, whose leaves are the rows, and makes each frame of a few nodes.
func (g *framed) byTree(frames []vector.Span) (*vector.Vector, error) {
	n := int32(g.Len)
	tree, state := g.impl.New().(expr.Merger), g.impl.New().(expr.Merger)
	tree.Grow(2 * g.Len)
	state.Grow(len(frames))
	if err := g.add(tree, vector.AllRows(2 * g.Len)[n:], g.Args); err != nil {
		return nil, err
	}
	mergerInto := func(target expr.Merger) pairBuffer {
		return pairBuffer{flush: func(into, from []int32) error {
			g.scratch.Reset()
			return target.Merge(&g.scratch, into, tree, from)
		}}
	}
	nodes, wholes := mergerInto(tree), mergerInto(state)
	for node := 2*n - 1; node > 1; node-- {
		nodes.add(node/2, node)
	}
	wholes.err = nodes.finish()
	var right []int32 // the nodes are merged from left to right, since ties depend on the order of rows
	for i, frame := range frames {
		right = right[:0]
		for low, high := n+frame.Start, n+frame.End(); low < high; low, high = (low+1)/2, high/2 {
			if low&1 == 1 {
				wholes.add(int32(i), low)
			}
			if high&1 == 1 {
				right = append(right, high-1)
			}
		}
		for _, node := range slices.Backward(right) {
			wholes.add(int32(i), node)
		}
	}
	if err := wholes.finish(); err != nil {
		return nil, err
	}
	return state.Result(g.Arena, 0, len(frames))
}

// byGrowing serves frames that start with their partition, for a state that cannot be merged: it is read
// each time the frame has grown.
func (g *framed) byGrowing() (*vector.Vector, error) {
	results, resultOf := vector.New(g.Arena, g.Type, 0), vector.Uninit[int32](g.Arena, g.Len)
	for p, start := range g.Starts[:len(g.Starts)-1] {
		state, fed := g.carried, start
		if state == nil {
			state = oneGroup(g.impl)
		}
		for i := start; i < g.Starts[p+1]; i++ {
			if end := g.Frames[i].End(); end > fed || i == start {
				result, err := g.grow(state, int(fed), int(end-fed))
				if err = cmp.Or(err, g.fits(results.Size())); err != nil {
					return nil, err
				}
				results.Append(&g.scratch, result, vector.AllRows(1))
				fed = end
			}
			resultOf[i] = int32(results.Len - 1)
		}
	}
	return g.spread(results, resultOf), nil
}

func oneGroup(impl *expr.AggregateImpl) expr.Accumulator {
	state := impl.New()
	state.Grow(1)
	return state
}

func (g *framed) grow(state expr.Accumulator, start, n int) (*vector.Vector, error) {
	a := &g.scratch
	a.Reset()
	if err := g.add(state, vector.Alloc[int32](a, n), vector.Batch{Cols: g.Args}.Slice(a, start, n).Cols); err != nil {
		return nil, err
	}
	return state.Result(a, 0, 1)
}

// pairBuffer collects pairs of numbers, and flushes them in blocks until one fails.
type pairBuffer struct {
	flush         func(first, second []int32) error
	first, second []int32
	err           error
}

func (p *pairBuffer) add(first, second int32) {
	if p.first, p.second = append(p.first, first), append(p.second, second); len(p.first) == blockRows {
		p.err = p.finish()
	}
}

// addRun pairs first with each number of a span.
func (p *pairBuffer) addRun(first int32, seconds vector.Span) {
	for next := seconds.Start; next < seconds.End() && p.err == nil; {
		at := len(p.first)
		n := min(int(seconds.End()-next), blockRows-at)
		p.first, p.second = slices.Grow(p.first, n)[:at+n], slices.Grow(p.second, n)[:at+n]
		firsts, run := p.first[at:], p.second[at:]
		for k := range firsts {
			firsts[k], run[k] = first, next+int32(k)
		}
		if next += int32(n); at+n == blockRows {
			p.err = p.finish()
		}
	}
}

func (p *pairBuffer) finish() error {
	first, second := p.first, p.second
	if p.first, p.second = first[:0], second[:0]; p.err != nil || len(first) == 0 {
		return p.err
	}
	return p.flush(first, second)
}
