package aggregates

import (
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/fn"
	"github.com/nestql/nestql/internal/vector"
)

var _ = Family.Add(fn.Function{
	Name: "first", Aliases: []string{"first_value"}, Kind: fn.Aggregate, NullTreatment: true,
	Doc:       "Returns the value of the first row in the input's order or, when told to ignore NULLs, the first that is not NULL.",
	Examples:  []fn.Example{{SQL: "SELECT first(x), first(x, true) FROM VALUES (NULL), (8), (3) t(x)", Want: "NULL\t8"}},
	Overloads: []fn.Overload{edge(false)}, Spell: spellFirstArgument,
})

var _ = Family.Add(fn.Function{
	Name: "last", Aliases: []string{"last_value"}, Kind: fn.Aggregate, NullTreatment: true,
	Doc:       "Returns the value of the last row in the input's order or, when told to ignore NULLs, the last that is not NULL.",
	Examples:  []fn.Example{{SQL: "SELECT last(x) IGNORE NULLS FROM VALUES (8), (3), (NULL) t(x)", Want: "3"}},
	Overloads: []fn.Overload{edge(true)}, Spell: spellFirstArgument,
})

var _ = Family.Add(fn.Function{
	Name: "any_value", Kind: fn.Aggregate, NullTreatment: true,
	Doc:       "Returns the value of some row. Here that is the first, as for `first`.",
	Examples:  []fn.Example{{SQL: "SELECT any_value(x, true) FROM VALUES (NULL), ('only') t(x)", Want: "only"}},
	Overloads: []fn.Overload{edge(false)}, Spell: spellFirstArgument,
})

func spellFirstArgument(name string, args []string) string { return name + "(" + args[0] + ")" }

func edge(last bool) fn.Overload {
	return fn.Overload{Signature: "(expr ANY, ignoreNulls CONST BOOLEAN?) the type of expr", Bind: func(b *fn.Binding) (expr.Expr, error) {
		if len(b.Args) == 2 {
			b.IgnoreNulls = b.IgnoreNulls || expr.IsBool(b.Args[1], true)
		}
		t, rule := b.Type(0), edgeRule{last, b.IgnoreNulls}
		b.Args, b.Result = b.Args[:1], t
		return b.Aggregate(expr.AggregateImpl{
			New:     func() expr.Accumulator { return &edgeValue{held: newHeld(t), edgeRule: rule} },
			Ordered: true, TakesPlaces: true, Demand: carriesFirst, OverFrames: rule.overFrames,
		}), nil
	}}
}

type edgeRule struct{ last, ignoreNulls bool }

// edgeValue takes the place of each row from a second argument. Without one, the rows come in order.
type edgeValue struct {
	held
	edgeRule
	places states[int32] // of each group's row, plus 1; or 0
}

func (e *edgeValue) Grow(n int) {
	e.held.Grow(n)
	e.places.Grow(n)
}

func (e *edgeValue) Size() int64 { return e.held.Size() + e.places.Size() }

func (e *edgeValue) offer(c *choice, group, row, place int32) {
	if held := &e.places.of[group]; *held == 0 || (place >= *held) == e.last {
		*held = place
		c.take(group, row)
	}
}

func (e *edgeValue) Add(a *vector.Arena, groups []int32, rows vector.Rows, args []*vector.Vector) error {
	if e.ignoreNulls {
		rows = args[0].Valid.Select(a, rows)
	}
	var places []int32
	if len(args) > 1 {
		places = vector.Values[int32](args[1].Flat(a))
	} else {
		places = vector.Alloc[int32](a, len(groups))
	}
	c := e.choose(a, len(rows))
	for _, i := range rows {
		e.offer(&c, groups[i], i, places[i]+1)
	}
	c.commit(a, args[0])
	return nil
}

func (e *edgeValue) Merge(a *vector.Arena, into []int32, other expr.Merger, from []int32) error {
	c, source := e.choose(a, len(into)), other.(*edgeValue)
	for k, group := range from {
		if place := source.places.of[group]; place != 0 {
			e.offer(&c, into[k], group, place)
		}
	}
	c.commit(a, source.values)
	return nil
}

func (r edgeRule) overFrames(w *expr.Partitions) (*vector.Vector, error) {
	candidates, before := w.Candidates(r.ignoreNulls)
	from := vector.Uninit[int32](w.Arena, w.Len)
	for i, frame := range w.Frames {
		switch first, end := before[frame.Start], before[frame.End()]; {
		case first == end:
			from[i] = -1
		case r.last:
			from[i] = candidates[end-1]
		default:
			from[i] = candidates[first]
		}
	}
	return w.Args[0].GatherOrNull(w.Arena, from), nil
}
