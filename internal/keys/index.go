// Package keys numbers the distinct keys of a grouping or a join.
//
// Each column has an index of its own, and a key of several columns is a pair of smaller keys' numbers.
// So a dictionary is looked up once for each entry, and small ranges need no hashing at all.
package keys

import (
	"slices"

	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// Absent is the number that Find gives a key that was never added.
const Absent = -1

// Index gives the distinct keys the numbers 0, 1, 2, ... NULL is a value like any other.
type Index interface {
	// Add sets ids[i], for each i in rows, to the number of the key in row i, new or not.
	Add(a *vector.Arena, cols []*vector.Vector, rows vector.Rows, ids []int32)
	// Find is Add that adds nothing.
	Find(a *vector.Arena, cols []*vector.Vector, rows vector.Rows, ids []int32)
	// Keys appends a view of the keys with the given numbers to cols. It is safe for concurrent use.
	Keys(a *vector.Arena, ids []int32, cols []*vector.Vector) []*vector.Vector
	// Fork returns the index for another goroutine to Find in. Neither may Add afterwards.
	Fork() Index
	// Clear forgets the keys, and keeps the memory. The index has no forks.
	Clear()
	Len() int
	Size() int64
}

// A key of up to maxPaired values is indexed by pairs, and one of more than maxWide is hashed whole.
const maxPaired, maxWide = 4, 32

// New returns an empty index of keys with these types.
func New(ts []*types.Type) Index {
	switch n := leaves(ts); {
	case n > 1 && slices.ContainsFunc(ts, (*types.Type).HoldsCollated): // pairs would give each key the spelling of the first like it
	case n <= maxPaired:
		return paired(ts)
	case n <= maxWide:
		return &wide{paired(ts), ts}
	}
	return newTuples(ts)
}

func paired(ts []*types.Type) Index {
	switch n := len(ts); n {
	case 0:
		return &nothing{}
	case 1:
		return newColumn(ts[0])
	default:
		return &pair{left: paired(ts[:n-1]), right: newColumn(ts[n-1])}
	}
}

// nothing indexes the key of no columns.
type nothing struct{ seen int }

func (n *nothing) Add(a *vector.Arena, cols []*vector.Vector, rows vector.Rows, ids []int32) {
	n.seen = max(n.seen, min(len(rows), 1))
	n.Find(a, cols, rows, ids)
}

func (n *nothing) Find(_ *vector.Arena, _ []*vector.Vector, rows vector.Rows, ids []int32) {
	if n.seen == 1 && len(rows) == len(ids) {
		clear(ids)
		return
	}
	for _, i := range rows {
		ids[i] = int32(n.seen - 1)
	}
}

func (n *nothing) Keys(_ *vector.Arena, _ []int32, cols []*vector.Vector) []*vector.Vector {
	return cols
}
func (n *nothing) Fork() Index { return n }
func (n *nothing) Clear()      { n.seen = 0 }
func (n *nothing) Len() int    { return n.seen }
func (n *nothing) Size() int64 { return 0 }
