package aggregates

import (
	"cmp"
	"slices"

	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/fn"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

const (
	topKNull        sqlerr.Class = "APPROX_TOP_K_NULL_ARG"
	topKNotPositive sqlerr.Class = "APPROX_TOP_K_NON_POSITIVE_ARG"
	topKTooFewItems sqlerr.Class = "APPROX_TOP_K_MAX_ITEMS_TRACKED_LESS_THAN_K"
)

var _ = Family.Add(fn.Function{
	Name: "approx_top_k", Kind: fn.Aggregate,
	Doc: "Returns the k most frequent values, NULL among them, with their counts. The counts are exact, whatever maxItemsTracked says.",
	Examples: []fn.Example{{
		SQL: "SELECT approx_top_k(x, 1) FROM VALUES ('a'), ('b'), ('b') t(x)", Want: `[{"item":"b","count":2}]`,
	}},
	Overloads: []fn.Overload{{Signature: "(expr ANY, k CONST INT = 5, maxItemsTracked CONST INT = 10000) ARRAY<STRUCT<item, count>>", Bind: bindTopK}},
})

func bindTopK(b *fn.Binding) (expr.Expr, error) {
	item := types.Field{Name: "item", Type: b.Type(0), Nullable: true}
	k, tracked := b.Constant(1), b.Constant(2)
	switch {
	case item.Type.IsNested() || item.Type.Kind == types.KindBinary || item.Type.Kind == types.KindVariant:
		return nil, b.WrongType(0, "a number, string, boolean, date or timestamp")
	case k.IsNull(0) || tracked.IsNull(0):
		return nil, topKNull.New("The k and maxItemsTracked of `%s` cannot be NULL.", b.Name)
	case k.Int(0) < 1:
		return nil, topKNotPositive.New("The k of `%s` must be positive, not %d.", b.Name, k.Int(0))
	case tracked.Int(0) < k.Int(0):
		return nil, topKTooFewItems.New("The maxItemsTracked of `%s` must be at least its k.", b.Name)
	}
	result := types.Array(types.Struct(item, types.Field{Name: "count", Type: types.BigInt}), false)
	b.Result = result
	return b.Aggregate(expr.AggregateImpl{NeverNull: true, New: func() expr.Accumulator {
		return &topK{newTally(types.Struct(item)), result, int(k.Int(0))}
	}}), nil
}

// topK tallies each value within a struct, so that NULL counts.
type topK struct {
	tally
	result *types.Type
	k      int
}

func (t *topK) Add(a *vector.Arena, groups []int32, rows vector.Rows, args []*vector.Vector) error {
	return t.tally.Add(a, groups, rows, t.asStructs(a, args[:1]))
}

func (t *topK) Result(a *vector.Arena, first, n int) (*vector.Vector, error) {
	spans := vector.Uninit[vector.Span](a, n)
	var top []int32
	for k, group := range t.of[first : first+n] {
		start := len(top)
		top = t.appendMembers(a, top, group)
		slices.SortStableFunc(top[start:], func(x, y int32) int { return cmp.Compare(t.entries[y].count, t.entries[x].count) })
		top = top[:min(len(top), start+t.k)]
		spans[k] = vector.Span{Start: int32(start), Len: int32(len(top) - start)}
	}
	counts := vector.Uninit[int64](a, len(top))
	for k, at := range top {
		counts[k] = t.entries[at].count
	}
	items := t.values.Field(a, 0).Gather(a, top)
	return vector.OfSpans(a, t.result, spans, vector.OfFields(a, t.result.Elem(), len(top), items, vector.Of(a, types.BigInt, counts...))), nil
}
