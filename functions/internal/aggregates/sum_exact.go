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
// Most sums fit a word, so a group's sum is in two parts, and the wide one exists only once it is needed.
type exactSum struct {
	states[narrowTotal]
	wide   states[wideTotal]
	counts counter // only for a mean
	summing
}

// narrowTotal is twice a sum, plus one once it has had a value.
type narrowTotal int64

// plus also returns a number that is negative if the sum does not fit.
func (t narrowTotal) plus(x int64) (sum narrowTotal, overflow int64) {
	twice := x << 1
	word := int64(t) + twice
	return narrowTotal(word | 1), (x ^ twice) | (word^twice)&(word^int64(t))
}

type wideTotal struct {
	sum   decimal.Int128
	flags int64 // odd once it has had a value, and negative once the 128 bits have overflowed
}

func (t *wideTotal) add(x decimal.Int128) {
	sum := t.sum.Add(x)
	t.sum, t.flags = sum, t.flags|(sum.Hi^x.Hi)&(sum.Hi^t.sum.Hi)|1
}

func (s *exactSum) Grow(n int) {
	if s.states.Grow(n); s.mean {
		s.counts.Grow(n)
	}
}

func (s *exactSum) Size() int64 { return s.states.Size() + s.wide.Size() + s.counts.Size() }

// widened returns the wide part of every group.
func (s *exactSum) widened() []wideTotal {
	s.wide.Grow(len(s.of))
	return s.wide.of
}

// total returns both parts of a group's sum as one.
func (s *exactSum) total(group int) (total wideTotal) {
	if group < len(s.wide.of) {
		total = s.wide.of[group]
	}
	if narrow := s.of[group]; narrow != 0 {
		total.add(decimal.From64(int64(narrow >> 1)))
	}
	return total
}

func (s *exactSum) add(group int32, x decimal.Int128) {
	if sum, overflow := s.of[group].plus(x.Int64()); overflow >= 0 && x.IsInt64() {
		s.of[group] = sum
	} else {
		s.widened()[group].add(x)
	}
}

func (s *exactSum) Add(a *vector.Arena, groups []int32, rows vector.Rows, args []*vector.Vector) error {
	add := [...]func(*exactSum, *vector.Arena, []int32, vector.Rows, *vector.Vector){
		types.LayoutInt8: addIntegers[int8], types.LayoutInt16: addIntegers[int16], types.LayoutInt32: addIntegers[int32],
		types.LayoutInt64: addIntegers[int64], types.LayoutInt128: addLongDecimals,
	}
	if add[args[0].Type.Layout()](s, a, groups, rows, args[0]); s.mean {
		return s.counts.Add(a, groups, rows, args[:1])
	}
	return nil
}

func addIntegers[T vector.Signed](s *exactSum, a *vector.Arena, groups []int32, rows vector.Rows, v *vector.Vector) {
	values, rows := present[T](a, v, rows)
	if len(s.of) == 1 && len(rows) > 0 {
		var low, high int64 // sums of halves, which a batch cannot overflow
		for _, i := range rows {
			low, high = low+int64(uint32(values[i])), high+int64(values[i])>>32
		}
		s.add(0, decimal.Mul64(high, 1<<32).Add(decimal.From64(low)))
		return
	}
	if rows = addWhileNarrow(s.of, groups, rows, values); len(rows) > 0 {
		wide := s.widened()
		for _, i := range rows {
			wide[groups[i]].add(decimal.From64(int64(values[i])))
		}
	}
}

// addWhileNarrow returns the rows from the first whose sum does not fit.
func addWhileNarrow[T vector.Signed](totals []narrowTotal, groups []int32, rows vector.Rows, values []T) vector.Rows {
	for k, i := range rows {
		total := &totals[groups[i]]
		sum, overflow := total.plus(int64(values[i]))
		if overflow < 0 {
			return rows[k:]
		}
		*total = sum
	}
	return nil
}

func addLongDecimals(s *exactSum, a *vector.Arena, groups []int32, rows vector.Rows, v *vector.Vector) {
	values, rows := present[decimal.Int128](a, v, rows)
	if len(s.of) == 1 && len(rows) > 0 {
		total := &s.widened()[0]
		if sum, ok := sumOfSmall(values, rows); ok {
			total.add(sum)
			return
		}
		for _, i := range rows {
			total.add(values[i])
		}
		return
	}
	if rows = addDecimalsWhileNarrow(s.of, groups, rows, values); len(rows) > 0 {
		wide := s.widened()
		for _, i := range rows {
			wide[groups[i]].add(values[i])
		}
	}
}

// sumOfSmall is for values of up to 96 bits, which no batch has enough of to overflow.
func sumOfSmall(values []decimal.Int128, rows vector.Rows) (sum decimal.Int128, ok bool) {
	var large int64
	for _, i := range rows {
		x := values[i]
		sum, large = sum.Add(x), large|(x.Hi+1<<31)
	}
	return sum, large>>32 == 0
}

func addDecimalsWhileNarrow(totals []narrowTotal, groups []int32, rows vector.Rows, values []decimal.Int128) vector.Rows {
	for k, i := range rows {
		x, total := values[i], &totals[groups[i]]
		sum, overflow := total.plus(x.Int64())
		if overflow < 0 || !x.IsInt64() {
			return rows[k:]
		}
		*total = sum
	}
	return nil
}

func (s *exactSum) Merge(a *vector.Arena, into []int32, other expr.Merger, from []int32) error {
	o := other.(*exactSum)
	merged := 0
	if len(o.wide.of) == 0 {
		merged = mergeWhileNarrow(s.of, into, o.of, from)
	}
	for k := merged; k < len(from); k++ {
		total := o.total(int(from[k]))
		if total.flags < 0 {
			s.widened()[into[k]].flags |= total.flags
		} else if total.flags != 0 {
			s.add(into[k], total.sum)
		}
	}
	if s.mean {
		return s.counts.Merge(a, into, &o.counts, from)
	}
	return nil
}

// mergeWhileNarrow returns how many groups it merged before the first whose sum does not fit.
func mergeWhileNarrow(totals []narrowTotal, into []int32, others []narrowTotal, from []int32) int {
	for k, group := range from {
		total, other := &totals[into[k]], others[group]
		sum, overflow := total.plus(int64(other >> 1))
		if overflow < 0 {
			return k
		}
		if other != 0 {
			*total = sum
		}
	}
	return len(from)
}

func (s *exactSum) Result(a *vector.Arena, first, n int) (*vector.Vector, error) {
	out := vector.New(a, s.result, n)
	set := setterOf(out)
	for i := range n {
		total := s.total(first + i)
		value, fits := total.sum, total.flags > 0 && s.holds(total.sum)
		if fits && s.mean {
			value, fits = decimal.Div(value, s.input.Scale, decimal.From64(s.counts.of[first+i]), 0, s.result.Scale)
			fits = fits && (s.result.Kind != types.KindDecimal || value.Fits(s.result.Precision))
		}
		switch {
		case fits:
			set(i, value)
		case total.flags == 0 || s.try || !s.ansi && s.result.Kind == types.KindDecimal:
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
