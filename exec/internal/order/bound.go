package order

import (
	"math"
	"sync/atomic"

	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// Bound is the value that the first key of a top-N must reach, for a scan to test before it decodes the other
// columns. It is safe for concurrent use.
type Bound struct {
	key   expr.SortKey
	flip  int64
	limit atomic.Int64 // the greatest rough word of a wanted row, after flip
}

// NewBound returns a bound that every row reaches, for a key that HasRoughWords.
func NewBound(key expr.SortKey) *Bound {
	b := &Bound{key: key}
	if key.Descending {
		b.flip = -1
	}
	b.Reset()
	return b
}

// Reset lets every row reach b again.
func (b *Bound) Reset() { b.limit.Store(math.MaxInt64) }

// Tighten takes a value that no wanted row comes after.
func (b *Bound) Tighten(v *vector.Vector, row int) {
	if v.IsNull(row) {
		return
	}
	word := RoughWords(nil, v.Slice(nil, row, 1).Flat(nil))[0] ^ b.flip
	for old := b.limit.Load(); word < old && !b.limit.CompareAndSwap(old, word); old = b.limit.Load() {
	}
}

// Filter returns the condition that the key may reach b.
func (b *Bound) Filter() expr.Expr {
	kernel := func(c *expr.Context) *vector.Vector {
		v, out, limit, flip := c.Args[0], c.New(), b.limit.Load(), b.flip
		reaches := vector.Values[bool](out)
		for i, word := range RoughWords(c.Arena, v) {
			reaches[i] = word^flip <= limit
		}
		for _, i := range v.Valid.Reject(c.Arena, c.Rows) {
			reaches[i] = b.key.NullsFirst || limit == math.MaxInt64
		}
		return out
	}
	return &expr.Call{Name: "reaches", Args: []expr.Expr{b.key.Expr}, Result: types.Boolean, Impl: expr.Impl{Kernel: kernel, Nulls: expr.SeesNulls}.Safe()}
}
