package keys

import (
	"slices"

	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// tuples indexes keys of any types, by the general hash and comparison.
type tuples struct {
	slotTable
	stored  []*vector.Vector
	settled map[*vector.Vector]int // for each vector of floats in them, how many have no negative zero
}

func newTuples(ts []*types.Type) *tuples {
	t := &tuples{stored: make([]*vector.Vector, len(ts)), settled: map[*vector.Vector]int{}}
	for i, columnType := range ts {
		t.stored[i] = vector.New(nil, columnType, 0)
	}
	t.reserve(1)
	return t
}

func (t *tuples) Add(a *vector.Arena, cols []*vector.Vector, rows vector.Rows, ids []int32) {
	t.reserve(t.Len() + len(rows))
	fresh := t.lookUp(a, cols, rows, ids, true)
	for c, col := range cols {
		t.stored[c].Append(a, col, fresh)
		t.settle(t.stored[c])
	}
}

// settle makes a key the same whichever of its equal rows came first.
func (t *tuples) settle(v *vector.Vector) {
	switch {
	case v == nil:
	case v.Type.Kind == types.KindFloat:
		unsignZeros(vector.Values[float32](v)[t.settled[v]:])
		t.settled[v] = v.Len
	case v.Type.Kind == types.KindDouble:
		unsignZeros(vector.Values[float64](v)[t.settled[v]:])
		t.settled[v] = v.Len
	default:
		for _, child := range v.Children {
			t.settle(child)
		}
	}
}

func unsignZeros[T vector.Floating](values []T) {
	for i, x := range values {
		if x == 0 {
			values[i] = 0
		}
	}
}

func (t *tuples) Find(a *vector.Arena, cols []*vector.Vector, rows vector.Rows, ids []int32) {
	t.lookUp(a, cols, rows, ids, false)
}

func (t *tuples) lookUp(a *vector.Arena, cols []*vector.Vector, rows vector.Rows, ids []int32, add bool) (fresh []int32) {
	first, mask := t.Len(), uint64(len(t.slots)-1)
	fresh = vector.Uninit[int32](a, len(rows))[:0]
	holds := func(id int, i int32) bool {
		if id >= first {
			return sameRow(cols, int(fresh[id-first]), cols, int(i))
		}
		return sameRow(t.stored, id, cols, int(i))
	}
	hashes := Hashes(a, cols, rows)
	known := t.recognise(a, cols, rows, hashes)
	for k, hash := range hashes {
		if known[k] != Absent {
			ids[rows[k]] = known[k]
			continue
		}
		i, at := rows[k], hash>>t.shift
		for t.slots[at] != 0 && ((t.slots[at]^hash)&tagMask != 0 || !holds(int(uint32(t.slots[at]))-1, i)) {
			at = (at + 1) & mask
		}
		if t.slots[at] == 0 && add {
			fresh = append(fresh, i)
			t.slots[at] = hash&tagMask | uint64(first+len(fresh))
		}
		ids[i] = int32(uint32(t.slots[at])) - 1
	}
	return fresh
}

// recognise returns the numbers of most keys that the table has, by position in rows, and Absent for the rest.
func (t *tuples) recognise(a *vector.Arena, cols []*vector.Vector, rows vector.Rows, hashes []uint64) []int32 {
	found := vector.Uninit[int32](a, len(rows))
	guessed := t.guess(hashes, found, vector.Uninit[int32](a, len(rows)))
	ids, at, differs := vector.Pick(a, found, guessed), vector.Pick(a, rows, guessed), vector.Alloc[bool](a, len(guessed))
	for c, col := range cols {
		markDifferences(a, t.stored[c].Gather(a, ids), col.Gather(a, at), differs)
	}
	for k, position := range guessed {
		if differs[k] {
			found[position] = Absent
		}
	}
	return found
}

func sameRow(x []*vector.Vector, i int, y []*vector.Vector, j int) bool {
	return slices.EqualFunc(x, y, func(x, y *vector.Vector) bool { return vector.Compare(x, i, y, j) == 0 })
}

func (t *tuples) Keys(a *vector.Arena, ids []int32, cols []*vector.Vector) []*vector.Vector {
	for _, stored := range t.stored {
		cols = append(cols, stored.Gather(a, ids))
	}
	return cols
}

func (t *tuples) Clear() {
	for _, stored := range t.stored {
		stored.Clear()
	}
	clear(t.settled)
	clear(t.slots)
}

func (t *tuples) Fork() Index { return t }
func (t *tuples) Len() int    { return t.stored[0].Len }
func (t *tuples) Size() int64 { return vector.Batch{Cols: t.stored}.Size() + int64(len(t.slots)*8) }
