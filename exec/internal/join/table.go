package join

import (
	"iter"
	"slices"
	"sync/atomic"

	"github.com/nestql/nestql/internal/eval"
	"github.com/nestql/nestql/internal/keys"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/vector"
)

// table is the build side in memory.
type table struct {
	*Spec
	rows vector.Batch
	*lookup
	// matched has a bit for each build row that has met a probe row or, with no residual, for each key.
	matched []atomic.Uint32
	// For Spec.Unknown: every row, and the rows with a NULL test, by the keys that are not tests.
	everyRow, nullRows *lookup
	links              []linkIndex // optional, by Spec.Links
}

// lookup finds the build rows of a key.
type lookup struct {
	index    keys.Index
	keys     int
	ids      []int32 // by build row; keys.Absent for a row that can match nothing
	unique   bool    // no key has two rows
	numbered bool    // and each key has the number of its row
	// The key numbered id has the rows sorted[starts[id]:starts[id+1]].
	sorted, starts []int32
	inOrder        bool        // sorted is every row in turn
	ranges         *rangeIndex // optional
}

func (j *joiner) newTable(rows vector.Batch) *table {
	t := &table{Spec: j.Spec, rows: rows}
	for _, col := range rows.Cols {
		col.ID = vector.NewID()
	}
	t.lookup = t.newLookup(j.keys(), rows.Rows, j.Pairs || j.Residual != nil)
	if j.Range != nil {
		t.indexRanges(j.env.Arena())
	}
	if j.Build.Keep != None {
		t.matched = make([]atomic.Uint32, rows.Len/32+1)
	}
	if u := j.Unknown; u != nil {
		others := j.keys() - u.Tests
		t.everyRow = t.newLookup(others, rows.Rows, u.Residual != nil)
		t.nullRows = t.newLookup(others, nullIn(nil, rows.Cols[others:j.keys()], rows.Len, rows.Rows), u.Residual != nil)
	}
	return t
}

// nullIn returns those of rows in which any of cols is NULL.
func nullIn(a *vector.Arena, cols []*vector.Vector, n int, rows vector.Rows) vector.Rows {
	var valid vector.Bitmap
	for _, col := range cols {
		valid = valid.And(a, col.Valid, n)
	}
	return valid.Reject(a, rows)
}

// newLookup indexes rows by their first keys. It lists the rows of each key only if asked to.
func (t *table) newLookup(keyCount int, rows vector.Rows, listed bool) *lookup {
	const step = 1 << 14
	l := &lookup{index: keys.New(t.Build.Types[:keyCount]), keys: keyCount, ids: slices.Repeat([]int32{keys.Absent}, t.rows.Len)}
	for k, col := range t.rows.Cols[:keyCount] {
		if !t.NullSafe[k] {
			rows = col.Valid.Select(nil, rows)
		}
	}
	a, keyed := &vector.Arena{}, vector.NewBatch(t.rows.Len, t.rows.Cols[:keyCount]...)
	for first := 0; first < len(rows); first += step {
		if first == step {
			keys.Expect(l.index, step, len(rows))
		}
		some := rows[first:min(first+step, len(rows))]
		a.Reset()
		ids := vector.Uninit[int32](a, len(some))
		l.index.Add(a, keyed.WithRows(some).Compact(a).Cols, vector.AllRows(len(some)), ids)
		for k, i := range some {
			l.ids[i] = ids[k]
		}
	}
	if l.unique, l.numbered = l.index.Len() == len(rows), slices.Equal(l.ids, t.rows.Rows); l.numbered {
		l.sorted, l.starts = t.rows.Rows, vector.AllRows(t.rows.Len+1)
	} else if listed {
		l.sorted, l.starts = keys.Buckets(nil, l.ids, rows, l.index.Len())
	}
	l.inOrder = slices.Equal(l.sorted, t.rows.Rows)
	return l
}

// rowsPerKey is a mean that weighs each key by its rows, since a key that is frequent on one side tends to be so on the other.
func (l *lookup) rowsPerKey() int {
	pairs := int64(0)
	for id := range l.index.Len() {
		rows := int64(l.starts[id+1] - l.starts[id])
		pairs += rows * rows
	}
	return int(pairs / int64(max(len(l.sorted), 1)))
}

// batches yields the build rows as a residual sees them, with the number of each batch's first. It resets a for each.
func (t *table) batches(a *vector.Arena) iter.Seq2[int, vector.Batch] {
	const step = 1 << 12
	return func(yield func(int, vector.Batch) bool) {
		for first := 0; first < t.rows.Len; first += step {
			a.Reset()
			b := t.rows.Slice(a, first, min(step, t.rows.Len-first))
			if b.Cols = append(a.Vectors(len(t.Probe.Types)), b.Cols...); !yield(first, b) {
				return
			}
		}
	}
}

// attempt evaluates an expression for a search, which is given up if that fails or needs too much memory. Whether the
// query fails is for the residual to say, which may never reach the row, and can take fewer at a time.
func attempt(a *vector.Arena, program *eval.Program, b vector.Batch) (_ *vector.Vector, err error) {
	limit := a.Limit
	a.Limit /= 4 // the search needs some too
	defer func() { a.Limit = limit }()
	defer sqlerr.Recover(&err)
	return program.Eval(a, b)
}

func (t *table) mark(i int32) {
	if word, bit := &t.matched[i>>5], uint32(1)<<(i&31); word.Load()&bit == 0 {
		word.Or(bit)
	}
}

func (t *table) isMatched(row int32) bool {
	i := row
	if t.Residual == nil {
		i = t.ids[row]
	}
	return i != keys.Absent && t.matched[i>>5].Load()>>(i&31)&1 != 0
}

// kept returns those of n build rows that come out on their own, once the probe side has ended.
func (t *table) kept(a *vector.Arena, start, n int) (vector.Batch, error) {
	rows := vector.Uninit[int32](a, n)[:0]
	for i := int32(start); i < int32(start+n); i++ {
		if t.isMatched(i) == (t.Build.Keep == Matched) {
			rows = append(rows, i)
		}
	}
	cols := a.Vectors(len(t.Probe.Output) + len(t.Build.Output))[:0]
	for _, c := range t.Probe.Output {
		cols = append(cols, vector.Nulls(a, t.Probe.Types[c], len(rows)))
	}
	for _, c := range t.Build.Output {
		cols = append(cols, t.column(a, c, rows))
	}
	return vector.NewBatch(len(rows), cols...), nil
}

// column returns a build column's values in the given rows. Text stays codes into the column, so that
// what is above works on each build row once.
func (t *table) column(a *vector.Arena, c int, rows []int32) *vector.Vector {
	col := t.rows.Cols[c]
	switch {
	case col.Dict == nil && (col.Type.IsBytes() || col.Len == 1):
		return vector.Encoded(a, col, rows)
	case len(rows) > 0 && vector.IsRun(rows):
		return col.Slice(a, int(rows[0]), len(rows))
	}
	return col.Gather(a, rows)
}
