package aggregates

import (
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/fn"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

var _ = Family.Add(fn.Function{
	Name: "min_by", Kind: fn.Aggregate,
	Doc:       "Returns the value of a row whose key is the least that is not NULL.",
	Examples:  []fn.Example{{SQL: "SELECT min_by(name, age) FROM VALUES ('oak', 90), ('elm', 40), ('ash', NULL) t(name, age)", Want: "elm"}},
	Overloads: []fn.Overload{extremeBy(-1)},
})

var _ = Family.Add(fn.Function{
	Name: "max_by", Kind: fn.Aggregate,
	Doc:       "Returns the value of a row whose key is the greatest that is not NULL.",
	Examples:  []fn.Example{{SQL: "SELECT max_by(name, age) FROM VALUES ('oak', 90), ('elm', 40), ('ash', NULL) t(name, age)", Want: "oak"}},
	Overloads: []fn.Overload{extremeBy(1)},
})

func extremeBy(sign int) fn.Overload {
	return fn.Overload{Signature: "(value ANY, key ANY) the type of value", Bind: func(b *fn.Binding) (expr.Expr, error) {
		value, key := b.Type(0), b.Type(1)
		if b.Result, b.Distinct = value, false; !key.Orderable() {
			return nil, b.Mismatch("INVALID_ORDERING_TYPE", "values of %s have no order", key.SQL())
		}
		return b.Aggregate(expr.AggregateImpl{
			New:    func() expr.Accumulator { return &keyedExtreme{newHeld(value), newHeld(key), sign} },
			Demand: carriesFirst,
		}), nil
	}}
}

// keyedExtreme keeps the value whose key compares with the others as sign says. Of equals, the last wins.
type keyedExtreme struct {
	held
	keys held
	sign int
}

func (e *keyedExtreme) Grow(n int) {
	e.held.Grow(n)
	e.keys.Grow(n)
}

func (e *keyedExtreme) Size() int64 { return e.held.Size() + e.keys.Size() }

func (e *keyedExtreme) Prefetch(groups []int32, rows vector.Rows) {
	vector.Prefetch(e.slots, groups, rows)
	if e.keys.values.Type.Layout() == types.LayoutInt64 {
		vector.Prefetch(vector.Values[int64](e.keys.values), groups, rows)
	}
}

func (e *keyedExtreme) Add(a *vector.Arena, groups []int32, rows vector.Rows, args []*vector.Vector) error {
	keys := args[1].Flat(a)
	rows = keys.Valid.Select(a, rows)
	switch keys.Type.Layout() {
	case types.LayoutInt32:
		addByIntegers(a, e, groups, rows, args[0], vector.Values[int32](keys))
		return nil
	case types.LayoutInt64:
		addByIntegers(a, e, groups, rows, args[0], vector.Values[int64](keys))
		return nil
	case types.LayoutFloat64:
		rows = e.contenders(a, groups, rows, vector.Values[float64](keys))
	}
	c := e.keys.choose(a, len(rows))
	for _, i := range rows {
		c.offer(groups[i], keys, i, e.sign, true)
	}
	e.commit(a, &c, args[0], keys)
	return nil
}

// addByIntegers keeps the best keys up to date as it goes, so it needs no general comparison.
func addByIntegers[T vector.Signed](a *vector.Arena, e *keyedExtreme, groups []int32, rows vector.Rows, values *vector.Vector, offered []T) {
	c, best, valid := e.choose(a, len(rows)), vector.Values[T](e.keys.values), e.keys.values.Valid
	for _, i := range rows {
		group := groups[i]
		first := valid != nil && !valid.Get(int(group))
		if first {
			valid.Set(int(group))
		}
		if first || e.sign > 0 && offered[i] >= best[group] || e.sign < 0 && offered[i] <= best[group] {
			best[group] = offered[i]
			c.take(group, i)
		}
	}
	c.commit(a, values)
}

// contenders drops the rows that lose to what their group holds, without the general comparison.
func (e *keyedExtreme) contenders(a *vector.Arena, groups []int32, rows vector.Rows, offered []float64) vector.Rows {
	kept, best := vector.Uninit[int32](a, len(rows))[:0], vector.Values[float64](e.keys.values)
	for _, i := range rows {
		group := groups[i]
		if loses := e.sign > 0 && offered[i] < best[group] || e.sign < 0 && offered[i] > best[group]; !loses || e.keys.values.IsNull(int(group)) {
			kept = append(kept, i)
		}
	}
	return kept
}

func (e *keyedExtreme) commit(a *vector.Arena, c *choice, values, keys *vector.Vector) {
	e.set(a, c.groups, values, c.rows)
	c.commit(a, keys)
}

func (e *keyedExtreme) Merge(a *vector.Arena, into []int32, other expr.Merger, from []int32) error {
	c, part := e.keys.choose(a, len(from)), other.(*keyedExtreme)
	c.offerGroups(into, &part.keys, from, e.sign, true)
	e.commit(a, &c, part.values, part.keys.values)
	return nil
}
