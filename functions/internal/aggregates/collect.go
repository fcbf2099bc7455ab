package aggregates

import (
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/fn"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

var _ = Family.Add(fn.Function{
	Name: "collect_list", Aliases: []string{"array_agg"}, Kind: fn.Aggregate,
	Doc:      "Returns the values that are not NULL as an array, in the input's order.",
	Examples: []fn.Example{{SQL: "SELECT collect_list(x) FROM VALUES (4), (NULL), (4), (1) t(x)", Want: "[4,4,1]"}},
	Spell:    func(_ string, args []string) string { return spellFirstArgument("collect_list", args) },
	Overloads: []fn.Overload{{Signature: "(expr ANY) ARRAY", Bind: func(b *fn.Binding) (expr.Expr, error) {
		t := types.Array(b.Type(0), false)
		b.Result = t
		return b.Aggregate(expr.AggregateImpl{
			New: func() expr.Accumulator { return newCollector(t) }, NeverNull: true, Ordered: true,
			Clear:  func(state expr.Accumulator) { state.(*collector).clear() },
			Demand: func(f *expr.Flow) { f.Need(0, f.Result.Child(0)) },
		}), nil
	}}},
})

// collector gathers the values of each group that are not NULL into an array. Aggregates that need all
// of a group's values build on it. Values are stored as they come, and chained to those of their group.
type collector struct {
	states[chain]
	t        *types.Type
	values   *vector.Vector
	previous []int32 // for each value, the one before it in its group
}

type chain struct{ last, length int32 }

func newCollector(array *types.Type) *collector {
	return &collector{t: array, values: vector.New(nil, array.Elem(), 0)}
}

func (c *collector) clear() {
	c.of, c.previous = c.of[:0], c.previous[:0]
	c.values.Clear()
}

func (c *collector) Add(a *vector.Arena, groups []int32, rows vector.Rows, args []*vector.Vector) error {
	rows = args[0].Valid.Select(a, rows)
	c.values.Append(a, args[0], rows)
	c.previous = vector.Grow(nil, c.previous, len(rows))
	for _, i := range rows {
		group := &c.of[groups[i]]
		c.previous = append(c.previous, group.last)
		*group = chain{int32(len(c.previous) - 1), group.length + 1}
	}
	return nil
}

func (c *collector) Result(a *vector.Arena, first, n int) (*vector.Vector, error) {
	spans, total := vector.Uninit[vector.Span](a, n), int32(0)
	for k, group := range c.of[first : first+n] {
		spans[k], total = vector.Span{Start: total, Len: group.length}, total+group.length
	}
	from := vector.Uninit[int32](a, int(total))
	for k, group := range c.of[first : first+n] {
		for at, value := spans[k].End()-1, group.last; at >= spans[k].Start; at, value = at-1, c.previous[value] {
			from[at] = value
		}
	}
	return vector.OfSpans(a, c.t, spans, c.values.Gather(a, from)), nil
}

func (c *collector) Size() int64 { return c.states.Size() + c.values.Size() + int64(cap(c.previous)*4) }
