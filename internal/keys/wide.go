package keys

import (
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// wide indexes a key of many values. Pairs are several times faster while most of the values repeat, and several
// times slower when many are near unique. So it starts with pairs, and moves to tuples if their tables grow too many.
type wide struct {
	Index
	ts []*types.Type
}

func (w *wide) Add(a *vector.Arena, cols []*vector.Vector, rows vector.Rows, ids []int32) {
	const entriesPerKey, smallTables = 3, 4096
	w.Index.Add(a, cols, rows, ids)
	if entriesOf(w.Index) > entriesPerKey*w.Len()+smallTables {
		w.Index = asTuples(w.Index, w.ts)
	}
}

// entriesOf counts what all the hash tables of an index hold.
func entriesOf(index Index) int {
	switch index := index.(type) {
	case *record:
		return entriesOf(index.fields)
	case *pair:
		n := entriesOf(index.left) + entriesOf(index.right)
		if index.decisive == bothSides {
			n += index.Len()
		}
		return n
	}
	return index.Len()
}

// asTuples returns an index in which each key keeps its number.
func asTuples(index Index, ts []*types.Type) *tuples {
	const step = 1024
	t, a := newTuples(ts), &vector.Arena{}
	for start := 0; start < index.Len(); start += step {
		a.Reset()
		ids := vector.Uninit[int32](a, min(step, index.Len()-start))
		for k := range ids {
			ids[k] = int32(start + k)
		}
		t.Add(a, index.Keys(a, ids, nil), vector.AllRows(len(ids)), ids)
	}
	return t
}
