package aggregates

import (
	"github.com/nestql/nestql/internal/decimal"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// exactSum adds integers, decimals and intervals in 128 bits, and checks the range once, at the end. So
// whether it overflows does not depend on the order of the rows.
//
// Most sums fit 64 bits, so a group's sum is in two parts, and the wide one exists only once it is needed.
type exactSum struct {
	states[exactTotal]
	wide states[wideTotal]
	summing
}

type exactTotal struct{ sum, count int64 }

type wideTotal struct {
	sum      decimal.Int128
	overflow int64 // negative once the 128 bits have overflowed
}

func (t *wideTotal) add(x decimal.Int128) {
	sum := t.sum.Add(x)
	t.sum, t.overflow = sum, t.overflow|(sum.Hi^x.Hi)&(sum.Hi^t.sum.Hi)
}

// tryAdd reports false, and adds nothing, if the sum would not fit.
func (t *exactTotal) tryAdd(x, count int64) bool {
	sum := t.sum + x
	if (sum^x)&(sum^t.sum) < 0 {
		return false
	}
	t.sum, t.count = sum, t.count+count
	return true
}

func (s *exactSum) Size() int64 { return s.states.Size() + s.wide.Size() }

func (s *exactSum) wideOf(group int32) wideTotal {
	if int(group) < len(s.wide.of) {
		return s.wide.of[group]
	}
	return wideTotal{}
}

// widened returns the wide part of every group.
func (s *exactSum) widened() []wideTotal {
	if len(s.wide.of) < len(s.of) {
		s.wide.Grow(len(s.of))
	}
	return s.wide.of
}

func (s *exactSum) add(group int32, x decimal.Int128, count int64) {
	if total := &s.of[group]; !x.IsInt64() || !total.tryAdd(x.Int64(), count) {
		s.widened()[group].add(x)
		total.count += count
	}
}

func (s *exactSum) Add(a *vector.Arena, groups []int32, rows vector.Rows, args []*vector.Vector) error {
	add := [...]func(*exactSum, *vector.Arena, []int32, vector.Rows, *vector.Vector){
		types.LayoutInt8: addIntegers[int8], types.LayoutInt16: addIntegers[int16], types.LayoutInt32: addIntegers[int32],
		types.LayoutInt64: addIntegers[int64], types.LayoutInt128: addLongDecimals,
	}
	add[args[0].Type.Layout()](s, a, groups, rows, args[0])
	return nil
}

func addIntegers[T vector.Signed](s *exactSum, a *vector.Arena, groups []int32, rows vector.Rows, v *vector.Vector) {
	values, rows := present[T](a, v, rows)
	if len(s.of) == 1 {
		var low, high int64 // sums of halves, which a batch cannot overflow
		for _, i := range rows {
			low, high = low+int64(uint32(values[i])), high+int64(values[i])>>32
		}
		s.add(0, decimal.Mul64(high, 1<<32).Add(decimal.From64(low)), int64(len(rows)))
		return
	}
	if rows = addWhileNarrow(s.of, groups, rows, values); len(rows) > 0 {
		totals, wide := s.of, s.widened()
		for _, i := range rows {
			wide[groups[i]].add(decimal.From64(int64(values[i])))
			totals[groups[i]].count++
		}
	}
}

// addWhileNarrow returns the rows from the first whose sum does not fit.
func addWhileNarrow[T vector.Signed](totals []exactTotal, groups []int32, rows vector.Rows, values []T) vector.Rows {
	for k, i := range rows {
		if !totals[groups[i]].tryAdd(int64(values[i]), 1) {
			return rows[k:]
		}
	}
	return nil
}

func addLongDecimals(s *exactSum, a *vector.Arena, groups []int32, rows vector.Rows, v *vector.Vector) {
	values, rows := present[decimal.Int128](a, v, rows)
	if rows = addDecimalsWhileNarrow(s.of, groups, rows, values); len(rows) > 0 {
		totals, wide := s.of, s.widened()
		for _, i := range rows {
			wide[groups[i]].add(values[i])
			totals[groups[i]].count++
		}
	}
}

func addDecimalsWhileNarrow(totals []exactTotal, groups []int32, rows vector.Rows, values []decimal.Int128) vector.Rows {
	for k, i := range rows {
		if x := values[i]; !x.IsInt64() || !totals[groups[i]].tryAdd(x.Int64(), 1) {
			return rows[k:]
		}
	}
	return nil
}

func (s *exactSum) Merge(_ *vector.Arena, into []int32, other expr.Merger, from []int32) error {
	o := other.(*exactSum)
	for k, group := range from {
		total, wide := o.of[group], o.wideOf(group)
		if !s.of[into[k]].tryAdd(total.sum, total.count) {
			s.add(into[k], decimal.From64(total.sum), total.count)
		}
		if wide != (wideTotal{}) {
			mine := &s.widened()[into[k]]
			mine.add(wide.sum)
			mine.overflow |= wide.overflow
		}
	}
	return nil
}

func (s *exactSum) Result(a *vector.Arena, first, n int) (*vector.Vector, error) {
	out := vector.New(a, s.result, n)
	set := setterOf(out)
	for i, total := range s.of[first : first+n] {
		wide := s.wideOf(int32(first + i))
		wide.add(decimal.From64(total.sum))
		value, fits := wide.sum, total.count > 0 && wide.overflow >= 0 && s.holds(wide.sum)
		if fits && s.mean {
			value, fits = decimal.Div(value, s.input.Scale, decimal.From64(total.count), 0, s.result.Scale)
			fits = fits && (s.result.Kind != types.KindDecimal || value.Fits(s.result.Precision))
		}
		switch {
		case fits:
			set(i, value)
		case total.count == 0 || s.try || !s.ansi && s.result.Kind == types.KindDecimal:
			out.SetNull(i)
		default:
			return nil, s.overflow()
		}
	}
	return out, nil
}

// holds reports whether a sum fits the type that Spark adds in.
func (s *exactSum) holds(sum decimal.Int128) bool {
	switch s.input.Kind {
	case types.KindDecimal:
		return sum.Fits(min(s.input.Precision+10, types.MaxPrecision))
	case types.KindYearMonth:
		return sum.IsInt64() && sum.Int64() == int64(int32(sum.Lo))
	}
	return sum.IsInt64() || s.input.IsIntegral() && !s.ansi && !s.try // which wraps around
}

func (s *exactSum) overflow() error {
	class, try := sqlerr.ArithmeticOverflow, "try_sum"
	if s.input.IsANSIInterval() {
		class = "INTERVAL_ARITHMETIC_OVERFLOW"
	}
	if s.mean {
		try = "try_avg"
	}
	return class.At(s.span, "A sum of %s values overflows.", s.input.SQL()).WithHint("Use `%s` to get NULL instead.", try)
}

func setterOf(v *vector.Vector) func(i int, x decimal.Int128) {
	switch v.Type.Layout() {
	case types.LayoutInt32:
		values := vector.Values[int32](v)
		return func(i int, x decimal.Int128) { values[i] = int32(x.Lo) }
	case types.LayoutInt64:
		values := vector.Values[int64](v)
		return func(i int, x decimal.Int128) { values[i] = int64(x.Lo) }
	}
	values := vector.Values[decimal.Int128](v)
	return func(i int, x decimal.Int128) { values[i] = x }
}
