package aggregates

import (
	"cmp"

	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/fn"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

const summable = "(expr NUMERIC|YEAR_MONTH|DAY_TIME|TIMESTAMP) NUMERIC or INTERVAL"

var _ = Family.Add(fn.Function{
	Name: "sum", Kind: fn.Aggregate,
	Doc: "Adds up the values that are not NULL. Integers give a BIGINT, and a decimal gains ten digits.",
	Examples: []fn.Example{
		{SQL: "SELECT sum(x) FROM VALUES (1.5), (2.25), (NULL) t(x)", Want: "3.75"},
		{SQL: "SELECT sum(x) FROM VALUES (9223372036854775807), (1) t(x)", Fails: sqlerr.ArithmeticOverflow},
	},
	Overloads: []fn.Overload{{Signature: summable, Bind: summing{}.bind}},
})

var _ = Family.Add(fn.Function{
	Name: "try_sum", Kind: fn.Aggregate,
	Doc:       "As `sum`, but NULL where the sum overflows.",
	Examples:  []fn.Example{{SQL: "SELECT try_sum(x) FROM VALUES (9223372036854775807), (1) t(x)", Want: "NULL"}},
	Overloads: []fn.Overload{{Signature: summable, Bind: summing{try: true}.bind}},
})

var _ = Family.Add(fn.Function{
	Name: "avg", Aliases: []string{"mean"}, Kind: fn.Aggregate,
	Doc:       "Returns the mean of the values that are not NULL. A decimal gains four places; other numbers give a DOUBLE.",
	Examples:  []fn.Example{{SQL: "SELECT avg(x) FROM VALUES (1), (4), (NULL) t(x)", Want: "2.5"}},
	Overloads: []fn.Overload{{Signature: summable, Bind: summing{mean: true}.bind}},
})

var _ = Family.Add(fn.Function{
	Name: "try_avg", Kind: fn.Aggregate,
	Doc:       "As `avg`, but NULL where the sum overflows.",
	Examples:  []fn.Example{{SQL: "SELECT try_avg(x) FROM VALUES (1.0), (2.0) t(x)", Want: "1.50000"}},
	Overloads: []fn.Overload{{Signature: summable, Bind: summing{mean: true, try: true}.bind}},
})

// summing is what sum and avg are bound to.
type summing struct {
	mean, try, ansi bool
	input, result   *types.Type
	span            sqlerr.Span
}

func (s summing) bind(b *fn.Binding) (expr.Expr, error) {
	if b.Type(0).Kind == types.KindTimestamp { // as seconds
		if err := cmp.Or(b.Uncast(0), b.CastArg(0, types.Double)); err != nil {
			return nil, err
		}
	}
	s.input, s.ansi, s.span = b.Type(0), b.Settings.ANSI, b.Span
	switch t := s.input; {
	case t.Kind == types.KindDecimal && s.mean:
		s.result = types.Decimal(min(t.Precision+4, types.MaxPrecision), min(t.Scale+4, types.MaxPrecision))
	case t.Kind == types.KindDecimal:
		s.result = types.Decimal(min(t.Precision+10, types.MaxPrecision), t.Scale)
	case t.IsANSIInterval() && s.mean:
		s.result = map[types.Kind]*types.Type{types.KindYearMonth: types.YearMonth, types.KindDayTime: types.DayTime}[t.Kind]
	case t.IsANSIInterval():
		s.result = t
	case t.IsFloating() || s.mean:
		s.result = types.Double
	default:
		s.result = types.BigInt
	}
	b.Result = s.result
	if s.result == types.Double {
		return b.Aggregate(expr.AggregateImpl{New: func() expr.Accumulator { return &floatSum{mean: s.mean} }}), nil
	}
	impl := expr.AggregateImpl{New: func() expr.Accumulator { return &exactSum{summing: s} }}
	if s.input.Layout() <= types.LayoutInt64 {
		impl.OverFrames = s.overFrames
	}
	return b.Aggregate(impl), nil
}

type floatSum struct {
	states[floatTotal]
	mean bool
}

type floatTotal struct {
	sum   float64
	count int64
}

func (s *floatSum) Add(a *vector.Arena, groups []int32, rows vector.Rows, args []*vector.Vector) error {
	add := [...]func(*vector.Arena, []floatTotal, []int32, vector.Rows, *vector.Vector){
		types.LayoutInt8: addFloats[int8], types.LayoutInt16: addFloats[int16], types.LayoutInt32: addFloats[int32],
		types.LayoutInt64: addFloats[int64], types.LayoutFloat32: addFloats[float32], types.LayoutFloat64: addFloats[float64],
	}
	add[args[0].Type.Layout()](a, s.of, groups, rows, args[0])
	return nil
}

func addFloats[T vector.Number](a *vector.Arena, totals []floatTotal, groups []int32, rows vector.Rows, v *vector.Vector) {
	values, rows := present[T](a, v, rows)
	if len(totals) == 1 {
		sum := totals[0].sum
		for _, i := range rows {
			sum += float64(values[i])
		}
		totals[0] = floatTotal{sum, totals[0].count + int64(len(rows))}
		return
	}
	for _, i := range rows {
		total := &totals[groups[i]]
		total.sum += float64(values[i])
		total.count++
	}
}

func (s *floatSum) Merge(_ *vector.Arena, into []int32, other expr.Merger, from []int32) error {
	totals := other.(*floatSum).of
	for k, group := range from {
		total := &s.of[into[k]]
		total.sum += totals[group].sum
		total.count += totals[group].count
	}
	return nil
}

func (s *floatSum) Result(a *vector.Arena, first, n int) (*vector.Vector, error) {
	return results(a, types.Double, s.of[first:first+n], func(t *floatTotal) (float64, bool) {
		if s.mean {
			return t.sum / float64(t.count), t.count > 0
		}
		return t.sum, t.count > 0
	}), nil
}
