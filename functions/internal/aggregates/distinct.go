package aggregates

import (
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/fn"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

const invalidWithinGroup sqlerr.Class = "INVALID_WITHIN_GROUP_EXPRESSION"

var _ = Family.Add(fn.Function{
	Name: "collect_set", Kind: fn.Aggregate,
	Doc:      "Returns the different values that are not NULL as an array, in no promised order.",
	Examples: []fn.Example{{SQL: "SELECT sort_array(collect_set(x)) FROM VALUES (4), (NULL), (4), (1) t(x)", Want: "[1,4]"}},
	Overloads: []fn.Overload{{Signature: "(expr ANY) ARRAY", Bind: func(b *fn.Binding) (expr.Expr, error) {
		t := types.Array(b.Type(0), false)
		if t.Contains(func(t *types.Type) bool { return t.Kind == types.KindMap }) {
			return nil, b.Mismatch("UNSUPPORTED_INPUT_TYPE", "the values cannot hold maps")
		}
		b.Result, b.Distinct = t, false
		return b.Aggregate(expr.AggregateImpl{
			New: func() expr.Accumulator { return &tally{collector: newCollector(t)} }, NeverNull: true, IgnoresRepeats: true,
			Clear: func(state expr.Accumulator) { state.(*tally).clear() },
		}), nil
	}}},
})

var _ = Family.Add(fn.Function{
	Name: "mode", Kind: fn.Aggregate, WithinGroup: true,
	Doc: "Returns the most frequent value that is not NULL. Of several it is any, or the least if deterministic is true. " +
		"mode() WITHIN GROUP (ORDER BY expr) takes the first in that order.",
	Examples: []fn.Example{
		{SQL: "SELECT mode(x) FROM VALUES ('a'), ('b'), ('b') t(x)", Want: "b"},
		{SQL: "SELECT mode() WITHIN GROUP (ORDER BY x DESC) FROM VALUES (1), (2) t(x)", Want: "2"},
	},
	Overloads: []fn.Overload{{Signature: "(expr ANY?, deterministic CONST BOOLEAN?) the type of expr", Bind: bindMode}},
})

// orderedInput returns the one key of WITHIN GROUP, which holds the values of an inverse distribution function.
func orderedInput(b *fn.Binding) (expr.SortKey, error) {
	switch {
	case len(b.WithinGroup) == 0:
		return expr.SortKey{}, invalidWithinGroup.Sub("WITHIN_GROUP_MISSING").New("`%s` needs WITHIN GROUP (ORDER BY ...).", b.Name)
	case len(b.WithinGroup) > 1:
		return expr.SortKey{}, invalidWithinGroup.Sub("WRONG_NUM_ORDERINGS").New("`%s` orders by one expression, not %d.", b.Name, len(b.WithinGroup))
	case b.Distinct:
		return expr.SortKey{}, invalidWithinGroup.Sub("DISTINCT_UNSUPPORTED").New("`%s` does not take DISTINCT with WITHIN GROUP.", b.Name)
	}
	return b.WithinGroup[0], nil
}

func bindMode(b *fn.Binding) (expr.Expr, error) {
	prefers := 0
	switch {
	case len(b.Args) > 0 && len(b.WithinGroup) > 0:
		return nil, invalidWithinGroup.Sub("WRONG_NUM_ORDERINGS").New("`mode` takes an argument or WITHIN GROUP, not both.")
	case len(b.Args) == 0:
		key, err := orderedInput(b)
		if err != nil {
			return nil, err
		}
		if b.Args, prefers = []expr.Expr{key.Expr}, -1; key.Descending {
			prefers = 1
		}
	case len(b.Args) == 2 && expr.IsBool(b.Args[1], true):
		prefers = -1
	}
	t := b.Type(0)
	b.Args, b.Result = []expr.Expr{b.Args[0], expr.Int(int32(prefers))}, t
	return b.Aggregate(expr.AggregateImpl{New: func() expr.Accumulator { return &mostFrequent{newTally(t), prefers} }}), nil
}

type mostFrequent struct {
	tally
	prefers int // how the winner of a tie compares with the others; 0 for the one that came last
}

func (m *mostFrequent) Result(a *vector.Arena, first, n int) (*vector.Vector, error) {
	winners := vector.Uninit[int32](a, n)
	for k, group := range m.of[first : first+n] {
		winners[k] = -1
		for at, left := group.last, group.length; left > 0; at, left = m.previous[at], left-1 {
			if winners[k] < 0 || m.beats(at, winners[k]) {
				winners[k] = at
			}
		}
	}
	return m.values.GatherOrNull(a, winners), nil
}

func (m *mostFrequent) beats(x, y int32) bool {
	lead := m.entries[x].count - m.entries[y].count
	return lead > 0 || lead == 0 && m.prefers != 0 && vector.Compare(m.values, int(x), m.values, int(y)) == m.prefers
}
