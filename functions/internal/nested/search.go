package nested

import (
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/fn"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// searching returns the overload of a function that looks for its second argument in its first.
func searching(signature string, kind types.Kind, widen widening, impl func(list *types.Type) expr.Impl) []fn.Overload {
	return fn.Form(signature, func(b *fn.Binding) (expr.Expr, error) {
		if b.Result.Kind == types.KindBoolean && b.Type(1).Kind == types.KindVoid {
			return nil, b.Mismatch("NULL_TYPE", "the value is a NULL with no type")
		}
		if err := requireKind(b, 0, kind); err != nil {
			return nil, err
		}
		if err := unifyNeedle(b, widen); err != nil {
			return nil, err
		}
		return b.Scalar(impl(b.Type(0))), nil
	})
}

var _ = Family.Add(fn.Function{
	Name: "array_contains",
	Doc:  "Tells whether the array holds value. If it does not, but holds a NULL, the result is NULL.",
	Examples: []fn.Example{
		{SQL: "array_contains(array(4, NULL), 4)", Want: "true"}, {SQL: "array_contains(array(4, NULL), 5)", Want: "NULL"},
	},
	Overloads: searching("(array ARRAY, value ANY) BOOLEAN", types.KindArray, widest, func(list *types.Type) expr.Impl {
		return expr.Impl{Kernel: contains, Infallible: true, Shares: true, AddsNoNulls: !list.ContainsNull()}
	}),
})

var _ = Family.Add(fn.Function{
	Name:     "map_contains_key",
	Doc:      "Tells whether the map has the key, whatever its value.",
	Examples: example("map_contains_key(map('x', NULL), 'x')", "true"),
	Overloads: searching("(map MAP, key ANY) BOOLEAN", types.KindMap, widest, func(*types.Type) expr.Impl {
		return expr.Impl{Kernel: contains, Shares: true, Demand: func(f *expr.Flow) { f.Need(0, entriesNeed(types.Whole, nil)) }}.Safe()
	}),
})

func contains(c *expr.Context) *vector.Vector {
	out, spans, among := c.New(), c.Args[0].Spans(), c.Args[0].Children[0]
	results, found := vector.Values[bool](out), find(c)
	for i, at := range found {
		results[i] = at >= 0
	}
	if among.Valid != nil {
		for _, i := range c.Rows {
			if !results[i] && hasNull(among, spans[i]) {
				c.Null(i)
			}
		}
	}
	return out
}

var _ = Family.Add(fn.Function{
	Name:     "array_position",
	Doc:      "Returns the position of the first element equal to value, counted from 1, or 0 if there is none.",
	Examples: example("array_position(array('a', 'b', 'b'), 'b')", "2"),
	Overloads: searching("(array ARRAY, value ANY) BIGINT", types.KindArray, tightest, func(*types.Type) expr.Impl {
		return expr.Impl{Kernel: func(c *expr.Context) *vector.Vector {
			out, spans, found := c.New(), c.Args[0].Spans(), find(c)
			positions := vector.Values[int64](out)
			for _, i := range c.Rows {
				positions[i] = int64(max(found[i]-spans[i].Start+1, 0))
			}
			return out
		}}.Safe()
	}),
})

var _ = Family.Add(fn.Function{
	Name:     "array_remove",
	Doc:      "Returns the array without the elements equal to value. NULL elements stay.",
	Examples: example("array_remove(array(4, NULL, 5, 4), 4)", "[null,5]"),
	Overloads: fn.Form("(array ARRAY, value ANY) ARRAY", func(b *fn.Binding) (expr.Expr, error) {
		if err := requireKind(b, 0, types.KindArray); err != nil {
			return nil, err
		}
		if err := unifyNeedle(b, tightest); err != nil {
			return nil, err
		}
		return b.Returning(b.Type(0), expr.Impl{Kernel: remove}.Safe())
	}),
})

func remove(c *expr.Context) *vector.Vector {
	e := c.Args[0].Elements(c.Arena, c.Rows)
	needles := c.Args[1]
	if c.Const[1] {
		needles = vector.Repeat(c.Arena, needles, int(c.Rows[0]), c.Len)
	}
	ids, _ := identify(c, zerosEqual, e.Children[0], needles)
	kept, n := vector.Uninit[int32](c.Arena, e.Len), int32(0)
	for at, i := range e.Parents {
		kept[n] = int32(at)
		n += bit(ids[0][at] != ids[1][i])
	}
	return keeping(c, e, kept[:n])
}
