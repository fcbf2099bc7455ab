// Package keys numbers the distinct keys of a grouping or a join.
//
// Each column has an index of its own, and a key of several columns is a pair of smaller keys' numbers.
// So a dictionary is looked up once for each entry, and small ranges need no hashing at all.
package keys

import (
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

// maxPaired is the most columns that are indexed by pairs; wider keys are hashed whole.
const maxPaired = 4

// New returns an empty index of keys with these types.
func New(ts []*types.Type) Index {
	switch n := len(ts); {
	case n == 0:
		return &nothing{}
	case n == 1:
		return newColumn(ts[0])
	case n <= maxPaired:
		return &pair{left: New(ts[:n-1]), right: New(ts[n-1:])}
	}
	return newTuples(ts)
}

// nothing indexes the key of no columns.
type nothing struct{ seen int }

func (n *nothing) Add(a *vector.Arena, cols []*vector.Vector, rows vector.Rows, ids []int32) {
	n.seen = max(n.seen, min(len(rows), 1))
	n.Find(a, cols, rows, ids)
}

func (n *nothing) Find(_ *vector.Arena, _ []*vector.Vector, rows vector.Rows, ids []int32) {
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

// pair indexes a key by the number of its last column and the number of the others, side by side in a word.
type pair struct {
	left, right Index
	shift       uint // the bits of the left number
	words       wordTable
}

func (p *pair) Add(a *vector.Arena, cols []*vector.Vector, rows vector.Rows, ids []int32) {
	last, rightIDs := len(cols)-1, vector.Uninit[int32](a, len(ids))
	p.left.Add(a, cols[:last], rows, ids)
	p.right.Add(a, cols[last:], rows, rightIDs)
	if p.left.Len() > 1<<p.shift {
		p.widen()
	}
	p.words.add(a, p.pack(a, rows, ids, rightIDs), rows, ids)
}

func (p *pair) Find(a *vector.Arena, cols []*vector.Vector, rows vector.Rows, ids []int32) {
	last, rightIDs := len(cols)-1, vector.Uninit[int32](a, len(ids))
	p.left.Find(a, cols[:last], rows, ids)
	p.right.Find(a, cols[last:], rows, rightIDs)
	p.words.find(a, p.pack(a, rows, ids, rightIDs), rows, ids)
}

// pack gives a negative word, which no table holds, where either number is Absent.
func (p *pair) pack(a *vector.Arena, rows vector.Rows, left, right []int32) []int64 {
	packed, shift := vector.Uninit[int64](a, len(left)), p.shift&63
	for _, i := range rows {
		packed[i] = int64(right[i])<<shift | int64(left[i])
	}
	return packed
}

func (p *pair) widen() {
	old := p.shift
	for p.left.Len() > 1<<p.shift {
		p.shift++
	}
	for id, word := range p.words.keys {
		p.words.keys[id] = word>>old<<p.shift | word&(1<<old-1)
	}
	p.words.direct, p.words.slots = nil, nil // rebuilt by the next add
}

func (p *pair) Keys(a *vector.Arena, ids []int32, cols []*vector.Vector) []*vector.Vector {
	left, right := vector.Uninit[int32](a, len(ids)), vector.Uninit[int32](a, len(ids))
	for k, id := range ids {
		word := p.words.keys[id]
		left[k], right[k] = int32(word&(1<<p.shift-1)), int32(word>>p.shift)
	}
	return p.right.Keys(a, right, p.left.Keys(a, left, cols))
}

func (p *pair) Clear() {
	p.left.Clear()
	p.right.Clear()
	p.words.clear()
}

func (p *pair) Fork() Index { return &pair{p.left.Fork(), p.right.Fork(), p.shift, p.words} }
func (p *pair) Len() int    { return len(p.words.keys) }
func (p *pair) Size() int64 { return p.left.Size() + p.right.Size() + p.words.size() }
