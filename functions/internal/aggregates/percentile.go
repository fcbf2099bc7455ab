package aggregates

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/fn"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

const negativeFrequency sqlerr.Class = "NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION"

var _ = Family.Add(fn.Function{
	Name: "percentile", Kind: fn.Aggregate,
	Doc: "Returns the exact percentile at a fraction from 0 to 1, or at each of an array of them, between two values if need be. " +
		"Each row counts as often as its frequency says.",
	Examples: []fn.Example{{SQL: "SELECT percentile(x, array(0.25, 1)) FROM VALUES (10), (20) t(x)", Want: "[12.5,20.0]"}},
	Overloads: []fn.Overload{{
		Signature: "(expr NUMERIC|YEAR_MONTH|DAY_TIME, percentage CONST DOUBLE|ARRAY, frequency INTEGRAL = 1) DOUBLE or INTERVAL",
		Bind:      ranking{}.bind,
	}},
})

var _ = Family.Add(fn.Function{
	Name: "median", Kind: fn.Aggregate,
	Doc:      "Returns the middle value, or the mean of the two in the middle.",
	Examples: []fn.Example{{SQL: "SELECT median(x) FROM VALUES (1), (2), (4), (9) t(x)", Want: "3.0"}},
	Overloads: []fn.Overload{{Signature: "(expr NUMERIC|YEAR_MONTH|DAY_TIME) DOUBLE or INTERVAL", Bind: func(b *fn.Binding) (expr.Expr, error) {
		b.Args = append(b.Args, expr.Const(types.Double, 0.5))
		return ranking{}.bind(b)
	}}},
})

var _ = Family.Add(fn.Function{
	Name: "percentile_cont", Kind: fn.Aggregate, WithinGroup: true,
	Doc:       "Is percentile for the values of WITHIN GROUP (ORDER BY expr), counted in that order.",
	Examples:  []fn.Example{{SQL: "SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY x DESC) FROM VALUES (10), (20) t(x)", Want: "17.5"}},
	Overloads: []fn.Overload{withinGroup(false)},
})

var _ = Family.Add(fn.Function{
	Name: "percentile_disc", Kind: fn.Aggregate, WithinGroup: true,
	Doc:       "Returns the first value of WITHIN GROUP (ORDER BY expr) by which at least a given fraction of the values have come.",
	Examples:  []fn.Example{{SQL: "SELECT percentile_disc(0.25) WITHIN GROUP (ORDER BY x) FROM VALUES (10), (20) t(x)", Want: "10.0"}},
	Overloads: []fn.Overload{withinGroup(true)},
})

func withinGroup(discrete bool) fn.Overload {
	return fn.Overload{Signature: "(percentage CONST DOUBLE|ARRAY) DOUBLE or INTERVAL", Bind: func(b *fn.Binding) (expr.Expr, error) {
		key, err := orderedInput(b)
		if err != nil {
			return nil, err
		}
		b.Args = []expr.Expr{key.Expr, b.Args[0]}
		switch t := b.Type(0); {
		case t.Kind == types.KindString || t.Kind == types.KindVoid:
			err = b.CastArg(0, types.Double)
		case !t.IsNumeric() && !t.IsANSIInterval():
			err = b.Mismatch("UNEXPECTED_INPUT_TYPE", "the values must be numbers or intervals, not %s", sqlerr.Clip(t.SQL()))
		}
		if err != nil {
			return nil, err
		}
		return ranking{discrete: discrete, descending: key.Descending}.bind(b)
	}}
}

// ranking is what an exact percentile is bound to.
type ranking struct {
	fractions
	discrete, descending bool
}

func (r ranking) bind(b *fn.Binding) (_ expr.Expr, err error) {
	value := types.Double
	switch b.Type(0).Kind {
	case types.KindYearMonth:
		value = types.YearMonth
	case types.KindDayTime:
		value = types.DayTime
	}
	if r.fractions, err = bindFractions(b, 1, value); err != nil {
		return nil, err
	}
	if frequency := b.Constant(2); !frequency.IsNull(0) && frequency.Int(0) == 1 {
		b.Args = b.Args[:2]
	}
	impl := expr.AggregateImpl{New: func() expr.Accumulator { return &percentiles{ranking: r} }, OverFrames: r.overFrames}
	if len(b.Args) == 3 {
		impl = expr.AggregateImpl{New: func() expr.Accumulator { return &weightedPercentiles{ranking: r} }}
	}
	call := b.Aggregate(impl)
	if r.descending {
		call.Variant += " descending"
	}
	return call, nil
}

// find writes the percentiles of total values, given the value at each rank from 0.
func (r ranking) find(total int64, at func(rank int64) int64, out []float64) bool {
	if total == 0 {
		return false
	}
	value := func(rank float64) float64 {
		if r.descending {
			return fromOrderedBits(at(total - 1 - int64(rank)))
		}
		return fromOrderedBits(at(int64(rank)))
	}
	for k, fraction := range r.at {
		if r.discrete {
			out[k] = value(max(math.Ceil(float64(total)*fraction)-1, 0))
			continue
		}
		position := float64(total-1) * fraction
		below, above := math.Floor(position), math.Ceil(position)
		low, high := value(below), value(above)
		if out[k] = low; low != high {
			out[k] = float64((above-position)*low) + float64((position-below)*high)
		}
	}
	return true
}

// percentiles keeps every value, as its orderedBits.
type percentiles struct {
	lists[int64]
	ranking
}

func (p *percentiles) Add(a *vector.Arena, groups []int32, rows vector.Rows, args []*vector.Vector) error {
	values, rows := doubles(a, args[0], rows)
	for _, i := range rows {
		p.add(groups[i], orderedBits(values[i]))
	}
	return nil
}

// mostSelections is how many percentiles are cheaper to select one by one than to sort for.
const mostSelections = 4

func (p *percentiles) Result(a *vector.Arena, first, n int) (*vector.Vector, error) {
	return p.results(a, n, func(k int, out []float64) bool {
		values := p.of[first+k]
		if len(p.at) > mostSelections {
			slices.Sort(values)
			return p.find(int64(len(values)), func(rank int64) int64 { return values[rank] }, out)
		}
		return p.find(int64(len(values)), func(rank int64) int64 { return selectRank(values, int(rank)) }, out)
	}), nil
}

// selectRank reorders values as little as it takes to find the one at a rank. It sorts what is left when
// that is little, or when its pivots have been unlucky.
func selectRank(values []int64, rank int) int64 {
	for tries := 2 * bits.Len(uint(len(values))); len(values) > 16 && tries > 0; tries-- {
		x, y, z := values[0], values[len(values)/2], values[len(values)-1]
		pivot := max(min(x, y), min(max(x, y), z))
		below := partition(values, pivot)
		if rank < below {
			values = values[:below]
			continue
		}
		values, rank = values[below:], rank-below
		if below == 0 { // the pivot is the least, so set its equals apart
			equal := partition(values, pivot+1)
			if rank < equal {
				return pivot
			}
			values, rank = values[equal:], rank-equal
		}
	}
	slices.Sort(values)
	return values[rank]
}

// partition moves the values below limit to the front, without a branch, and counts them.
func partition(values []int64, limit int64) (below int) {
	for i, x := range values {
		values[i], values[below] = values[below], x
		if x < limit {
			below++
		}
	}
	return below
}

type weightedPercentiles struct {
	lists[weightedValue]
	ranking
}

type weightedValue struct{ bits, count int64 }

func (p *weightedPercentiles) Add(a *vector.Arena, groups []int32, rows vector.Rows, args []*vector.Vector) error {
	values, rows := doubles(a, args[0], args[2].Valid.Select(a, rows))
	for _, i := range rows {
		count := args[2].Int(int(i))
		if count < 0 {
			return negativeFrequency.New("The frequency of `percentile` cannot be negative, as %d is.", count)
		}
		p.add(groups[i], weightedValue{orderedBits(values[i]), count})
	}
	return nil
}

func (p *weightedPercentiles) Result(a *vector.Arena, first, n int) (*vector.Vector, error) {
	var ends []int64 // the rank after each value
	var err error
	out := p.results(a, n, func(k int, out []float64) bool {
		values, total := p.of[first+k], int64(0)
		slices.SortFunc(values, func(x, y weightedValue) int { return cmp.Compare(x.bits, y.bits) })
		ends = vector.Grow(a, ends[:0], len(values))
		for _, v := range values {
			if total += v.count; total < 0 {
				err = sqlerr.ArithmeticOverflow.New("The sum of the frequencies of `percentile` does not fit BIGINT.")
				return false
			}
			ends = append(ends, total)
		}
		return p.find(total, func(rank int64) int64 {
			return values[sort.Search(len(ends)-1, func(i int) bool { return ends[i] > rank })].bits
		}, out)
	})
	return out, err
}
