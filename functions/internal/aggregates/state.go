package aggregates

import (
	"unsafe"

	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/fn"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// states is a value of S, which holds no pointers, for each group. It gives an accumulator Grow, Size,
// Reserve and Prefetch.
type states[S any] struct{ of []S }

func (s *states[S]) Grow(n int) {
	old := len(s.of)
	s.of = vector.Grow(nil, s.of, n-old)[:n]
	clear(s.of[old:])
}

func (s *states[S]) Reserve(a *vector.Arena, n int) { s.of = vector.GrowAhead(a, s.of, n-len(s.of)) }

func (s *states[S]) Size() int64 {
	var zero S
	return int64(cap(s.of)) * int64(unsafe.Sizeof(zero))
}

func (s *states[S]) Prefetch(groups []int32, rows vector.Rows) { vector.Prefetch(s.of, groups, rows) }

// present returns an argument as flat values, and those of rows in which it is not NULL.
func present[T any](a *vector.Arena, v *vector.Vector, rows vector.Rows) ([]T, vector.Rows) {
	return vector.Values[T](v.Flat(a)), v.Valid.Select(a, rows)
}

// results returns a vector with a value for each of some states. Where value reports false, it is NULL.
func results[S, R any](a *vector.Arena, t *types.Type, of []S, value func(*S) (R, bool)) *vector.Vector {
	out := vector.New(a, t, len(of))
	values := vector.Values[R](out)
	for i := range of {
		var ok bool
		if values[i], ok = value(&of[i]); !ok {
			out.SetNull(i)
		}
	}
	return out
}

// fixed returns the overload that always has one implementation, and the signature's result.
func fixed(signature string, impl expr.AggregateImpl) fn.Overload {
	return fn.Overload{Signature: signature, Bind: func(b *fn.Binding) (expr.Expr, error) { return b.Aggregate(impl), nil }}
}

// carriesFirst is the Demand of an aggregate whose result is a value of its first argument.
func carriesFirst(f *expr.Flow) { f.Need(0, f.Result) }
