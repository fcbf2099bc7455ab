package keys

import (
	"bytes"

	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// markDifferences sets differs[i] where row i of x is another key than row i of y. A column at a time, the
// cache misses of its rows overlap.
func markDifferences(a *vector.Arena, x, y *vector.Vector, differs []bool) {
	all, both := vector.AllRows(len(differs)), x.Valid.And(a, y.Valid, len(differs))
	for _, i := range both.Reject(a, all) {
		differs[i] = differs[i] || x.IsNull(int(i)) != y.IsNull(int(i))
	}
	x, y = x.Flat(a), y.Flat(a)
	switch t, rows := x.Type, both.Select(a, all); {
	case FitsWord(t):
		markUnequal(Words(a, x), Words(a, y), rows, differs)
	case t.Layout() == types.LayoutInt128:
		markUnequal(vector.Values[[2]uint64](x), vector.Values[[2]uint64](y), rows, differs)
	case IsPlainText(t):
		for _, i := range rows {
			if !bytes.Equal(x.Raw(int(i)), y.Raw(int(i))) {
				differs[i] = true
			}
		}
	case t.Kind == types.KindStruct:
		for field := range t.Fields {
			markDifferences(a, x.Field(a, field), y.Field(a, field), differs)
		}
	case t.Kind == types.KindArray && x.Children[0] != nil && y.Children[0] != nil:
		markDifferentArrays(a, x, y, rows, differs)
	default:
		for _, i := range rows {
			differs[i] = differs[i] || vector.Compare(x, int(i), y, int(i)) != 0
		}
	}
}

func markUnequal[T comparable](x, y []T, rows vector.Rows, differs []bool) {
	for _, i := range rows {
		if x[i] != y[i] {
			differs[i] = true
		}
	}
}

func markDifferentArrays(a *vector.Arena, x, y *vector.Vector, rows vector.Rows, differs []bool) {
	xs, ys, alike, n := x.Spans(), y.Spans(), vector.Uninit[int32](a, len(rows))[:0], 0
	for _, i := range rows {
		if differs[i] = differs[i] || xs[i].Len != ys[i].Len; !differs[i] {
			alike, n = append(alike, i), n+int(xs[i].Len)
		}
	}
	vector.CheckLen(n)
	owners, inX, _ := vector.Unnest(a, xs, alike, n)
	_, inY, _ := vector.Unnest(a, ys, alike, n)
	elements := vector.Alloc[bool](a, n)
	markDifferences(a, x.Children[0].Gather(a, inX), y.Children[0].Gather(a, inY), elements)
	for k, different := range elements {
		if different {
			differs[owners[k]] = true
		}
	}
}
