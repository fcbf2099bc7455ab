package aggregates

import (
	"bytes"
	"math"

	"github.com/nestql/nestql/internal/decimal"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/fn"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

var _ = Family.Add(fn.Function{
	Name: "min", Kind: fn.Aggregate,
	Doc:       "Returns the least value that is not NULL.",
	Examples:  []fn.Example{{SQL: "SELECT min(x) FROM VALUES ('pear'), ('fig'), (NULL) t(x)", Want: "fig"}},
	Overloads: []fn.Overload{extreme(-1)},
})

var _ = Family.Add(fn.Function{
	Name: "max", Kind: fn.Aggregate,
	Doc:       "Returns the greatest value that is not NULL. NaN is greater than every number.",
	Examples:  []fn.Example{{SQL: "SELECT max(x) FROM VALUES (array(2, 9)), (array(3)) t(x)", Want: "[3]"}},
	Overloads: []fn.Overload{extreme(1)},
})

// extreme keeps the value that compares with the others as sign says.
func extreme(sign int) fn.Overload {
	return fn.Overload{Signature: "(expr ANY) the type of expr", Bind: func(b *fn.Binding) (expr.Expr, error) {
		t := b.Type(0)
		if b.Result, b.Distinct = t, false; !t.Orderable() {
			return nil, b.Mismatch("INVALID_ORDERING_TYPE", "values of %s have no order", t.SQL())
		}
		return b.Aggregate(expr.AggregateImpl{OverFrames: slidingExtremes(sign), New: func() expr.Accumulator {
			switch t.Layout() {
			case types.LayoutInt32:
				return &integerExtreme[int32]{t: t, flip: int32(min(sign, 0))}
			case types.LayoutInt64:
				return &integerExtreme[int64]{t: t, flip: int64(min(sign, 0))}
			case types.LayoutInt128:
				return &longExtreme{t: t, flip: int64(min(sign, 0))}
			case types.LayoutFloat64:
				return &doubleExtreme{integerExtreme: integerExtreme[int64]{t: t, flip: int64(min(sign, 0))}}
			}
			return &anyExtreme{newHeld(t), sign}
		}}), nil
	}}
}

// integerExtreme keeps the greatest value or, with every bit flipped, the least.
type integerExtreme[T int32 | int64] struct {
	states[greatest[T]]
	t    *types.Type
	flip T
}

type greatest[T any] struct {
	value T
	seen  bool
}

func (e *integerExtreme[T]) Grow(n int) {
	old, lowest := len(e.of), T(1)<<(8*e.t.Width()-1)
	e.states.Grow(n)
	for i := old; i < n; i++ {
		e.of[i].value = lowest
	}
}

func (e *integerExtreme[T]) Add(a *vector.Arena, groups []int32, rows vector.Rows, args []*vector.Vector) error {
	values, rows := present[T](a, args[0], rows)
	e.add(groups, rows, values)
	return nil
}

func (e *integerExtreme[T]) add(groups []int32, rows vector.Rows, values []T) {
	states, flip := e.of, e.flip
	if len(states) == 1 && len(rows) > 0 {
		best := states[0].value
		for _, i := range rows {
			best = max(best, values[i]^flip)
		}
		states[0] = greatest[T]{best, true}
		return
	}
	for _, i := range rows {
		state := &states[groups[i]]
		state.value, state.seen = max(state.value, values[i]^flip), true
	}
}

func (e *integerExtreme[T]) greatest() []greatest[T] { return e.of }

func (e *integerExtreme[T]) Merge(_ *vector.Arena, into []int32, other expr.Merger, from []int32) error {
	states := other.(interface{ greatest() []greatest[T] }).greatest()
	for k, group := range from {
		state := &e.of[into[k]]
		state.value, state.seen = max(state.value, states[group].value), state.seen || states[group].seen
	}
	return nil
}

func (e *integerExtreme[T]) Result(a *vector.Arena, first, n int) (*vector.Vector, error) {
	return results(a, e.t, e.of[first:first+n], func(s *greatest[T]) (T, bool) { return s.value ^ e.flip, s.seen }), nil
}

// doubleExtreme compares doubles as the integers that sort alike.
type doubleExtreme struct {
	integerExtreme[int64]
	negativeZero bool // has come. It is equal to 0.0, so of the two a group keeps the first.
}

// sortable turns the bits of a double into an integer of the same order, and back.
func sortable(word int64) int64 { return word ^ int64(uint64(word>>63)>>1) }

func (e *doubleExtreme) Add(a *vector.Arena, groups []int32, rows vector.Rows, args []*vector.Vector) error {
	values, rows := present[float64](a, args[0], rows)
	words := vector.Uninit[int64](a, len(values))
	for _, i := range rows {
		x := values[i]
		if math.IsNaN(x) {
			x = math.NaN() // whose sign bit is clear
		}
		if words[i] = sortable(int64(math.Float64bits(x))); words[i] == -1 {
			e.negativeZero = true
		}
	}
	if !e.negativeZero {
		e.add(groups, rows, words)
		return nil
	}
	for _, i := range rows {
		e.of[groups[i]] = greaterDouble(e.of[groups[i]], greatest[int64]{words[i] ^ e.flip, true})
	}
	return nil
}

func greaterDouble(first, second greatest[int64]) greatest[int64] {
	bothZero := uint64(first.value+1)|uint64(second.value+1) < 2
	if bothZero || second.value <= first.value {
		return first
	}
	return second
}

func (e *doubleExtreme) Merge(a *vector.Arena, into []int32, other expr.Merger, from []int32) error {
	source := other.(*doubleExtreme)
	if e.negativeZero = e.negativeZero || source.negativeZero; !e.negativeZero {
		return e.integerExtreme.Merge(a, into, other, from)
	}
	for k, group := range from {
		first, second := e.of[into[k]], source.of[group]
		if source == e {
			first, second = second, first
		}
		e.of[into[k]] = greaterDouble(first, second)
	}
	return nil
}

func (e *doubleExtreme) Result(a *vector.Arena, first, n int) (*vector.Vector, error) {
	return results(a, e.t, e.of[first:first+n], func(s *greatest[int64]) (int64, bool) { return sortable(s.value ^ e.flip), s.seen }), nil
}

// longExtreme is integerExtreme for long decimals.
type longExtreme struct {
	states[greatest[decimal.Int128]]
	t    *types.Type
	flip int64
}

func (e *longExtreme) flipped(x decimal.Int128) decimal.Int128 {
	return decimal.Int128{Hi: x.Hi ^ e.flip, Lo: x.Lo ^ uint64(e.flip)}
}

func (e *longExtreme) offer(group int32, x decimal.Int128) {
	if state := &e.of[group]; !state.seen || state.value.Less(x) {
		state.value, state.seen = x, true
	}
}

func (e *longExtreme) Add(a *vector.Arena, groups []int32, rows vector.Rows, args []*vector.Vector) error {
	values, rows := present[decimal.Int128](a, args[0], rows)
	for _, i := range rows {
		e.offer(groups[i], e.flipped(values[i]))
	}
	return nil
}

func (e *longExtreme) Merge(_ *vector.Arena, into []int32, other expr.Merger, from []int32) error {
	states := other.(*longExtreme).of
	for k, group := range from {
		if states[group].seen {
			e.offer(into[k], states[group].value)
		}
	}
	return nil
}

func (e *longExtreme) Result(a *vector.Arena, first, n int) (*vector.Vector, error) {
	return results(a, e.t, e.of[first:first+n], func(s *greatest[decimal.Int128]) (decimal.Int128, bool) { return e.flipped(s.value), s.seen }), nil
}

// anyExtreme serves every type that has an order.
type anyExtreme struct {
	held
	sign int
}

func (e *anyExtreme) Add(a *vector.Arena, groups []int32, rows vector.Rows, args []*vector.Vector) error {
	v := args[0].Flat(a)
	rows = v.Valid.Select(a, rows)
	if v.Type.IsBytes() && v.Type.Collation == types.UTF8Binary {
		rows = e.textContenders(a, groups, rows, v)
	}
	c := e.choose(a, len(rows))
	for _, i := range rows {
		c.offer(groups[i], v, i, e.sign, false)
	}
	c.commit(a, v)
	return nil
}

// textContenders drops the rows that do not beat what their group holds, without the general comparison.
func (e *anyExtreme) textContenders(a *vector.Arena, groups []int32, rows vector.Rows, v *vector.Vector) vector.Rows {
	contenders := vector.Uninit[int32](a, len(rows))[:0]
	for _, i := range rows {
		if group := int(groups[i]); bytes.Compare(v.Raw(int(i)), e.values.Raw(group)) == e.sign || e.values.IsNull(group) {
			contenders = append(contenders, i)
		}
	}
	return contenders
}

func (e *anyExtreme) Merge(a *vector.Arena, into []int32, other expr.Merger, from []int32) error {
	c, part := e.choose(a, len(from)), other.(*anyExtreme)
	c.offerGroups(into, &part.held, from, e.sign, false)
	c.commit(a, part.values)
	return nil
}
