package nested

import (
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/fn"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// The kernels here keep a set of values as a slice with an entry for each identity. An entry holds the
// stamp of the row that last had the value, so that nothing is cleared between rows.

func stampOf(row int32) int32 { return row + 1 }

var _ = Family.Add(fn.Function{
	Name:     "array_distinct",
	Doc:      "Returns the array with only the first of any equal elements.",
	Examples: example("array_distinct(array(5, 4, 5, NULL, NULL))", "[5,4,null]"),
	Overloads: fn.Form("(array ARRAY) ARRAY", func(b *fn.Binding) (expr.Expr, error) {
		if err := requireOrder(b, b.Type(0)); err != nil {
			return nil, err
		}
		return b.Returning(b.Type(0), expr.Impl{Kernel: func(c *expr.Context) *vector.Vector { return distinct(c, c.Args[0]) }}.Safe())
	}),
})

func distinct(c *expr.Context, arrays *vector.Vector) *vector.Vector {
	e := arrays.Elements(c.Arena, c.Rows)
	ids, count := identify(c, zerosDiffer, e.Children[0])
	seen, kept, n := vector.Alloc[int32](c.Arena, count), vector.Uninit[int32](c.Arena, e.Len), int32(0)
	for at, id := range ids[0] {
		stamp := stampOf(e.Parents[at])
		kept[n] = int32(at)
		n += bit(seen[id] != stamp)
		seen[id] = stamp
	}
	return keeping(c, e, kept[:n])
}

// onTwoSets returns the overload of a function of two arrays. containsNull gives that of its result.
func onTwoSets(containsNull func(x, y bool) bool, kernel expr.Kernel) []fn.Overload {
	return fn.Form("(left ARRAY, right ARRAY) ARRAY", func(b *fn.Binding) (expr.Expr, error) {
		common, err := unifyPair(b, types.KindArray, tightest, "BINARY_ARRAY_DIFF_TYPES")
		if err != nil {
			return nil, err
		}
		return b.Returning(types.Array(common, containsNull(b.Type(0).ContainsNull(), b.Type(1).ContainsNull())), expr.Impl{Kernel: kernel}.Safe())
	})
}

var _ = Family.Add(fn.Function{
	Name:      "array_union",
	Doc:       "Returns the distinct elements of left and then of right.",
	Examples:  example("array_union(array(5, 4, 5), array(3, 4))", "[5,4,3]"),
	Overloads: onTwoSets(func(x, y bool) bool { return x || y }, func(c *expr.Context) *vector.Vector { return distinct(c, concatenate(c)) }),
})

var _ = Family.Add(fn.Function{
	Name:      "array_intersect",
	Doc:       "Returns the distinct elements of left that are also in right.",
	Examples:  example("array_intersect(array(5, 4, 4), array(3, 4))", "[4]"),
	Overloads: onTwoSets(func(x, y bool) bool { return x && y }, func(c *expr.Context) *vector.Vector { return sift(c, true) }),
})

var _ = Family.Add(fn.Function{
	Name:      "array_except",
	Doc:       "Returns the distinct elements of left that are not in right.",
	Examples:  example("array_except(array(5, 4, 5), array(3, 4))", "[5]"),
	Overloads: onTwoSets(func(x, _ bool) bool { return x }, func(c *expr.Context) *vector.Vector { return sift(c, false) }),
})

// membership tells, row by row, which elements of the first argument are in the second.
type membership struct {
	left, right vector.Elements
	ids         [2][]int32
	inRight     []int32
	rightRow    int32 // whose elements were marked last
	constant    bool  // all rows have one right array, which is marked once
}

func newMembership(c *expr.Context) membership {
	m, rightRows := membership{constant: c.Const[1], rightRow: -1}, c.Rows
	if m.constant {
		rightRows = c.Rows[:1]
	}
	m.left, m.right = c.Args[0].Elements(c.Arena, c.Rows), c.Args[1].Elements(c.Arena, rightRows)
	var count int
	m.ids, count = identify(c, zerosDiffer, m.left.Children[0], m.right.Children[0])
	m.inRight = vector.Alloc[int32](c.Arena, count)
	return m
}

func (m *membership) enter(row int32) {
	if m.constant && m.rightRow >= 0 {
		return
	}
	m.rightRow = row
	for _, id := range m.ids[1][m.right.Spans[row].Start:m.right.Spans[row].End()] {
		m.inRight[id] = stampOf(row)
	}
}

func (m *membership) has(id int32) bool { return m.inRight[id] == stampOf(m.rightRow) }

// sift keeps the distinct elements of the first argument that are in the second, or that are not.
func sift(c *expr.Context, shared bool) *vector.Vector {
	m := newMembership(c)
	seen, kept, n := vector.Alloc[int32](c.Arena, len(m.inRight)), vector.Uninit[int32](c.Arena, m.left.Len), int32(0)
	for _, i := range c.Rows {
		m.enter(i)
		for at := m.left.Spans[i].Start; at < m.left.Spans[i].End(); at++ {
			id := m.ids[0][at]
			kept[n] = at
			n += bit(seen[id] != stampOf(i)) & bit(m.has(id) == shared)
			seen[id] = stampOf(i)
		}
	}
	return keeping(c, m.left, kept[:n])
}

var _ = Family.Add(fn.Function{
	Name:     "arrays_overlap",
	Doc:      "Tells whether two arrays share an element that is not NULL. If not, the result is NULL when neither is empty and one holds a NULL.",
	Examples: example("arrays_overlap(array(5, 4), array(3, 4))", "true"),
	Overloads: fn.Form("(left ARRAY, right ARRAY) BOOLEAN", func(b *fn.Binding) (expr.Expr, error) {
		if _, err := unifyPair(b, types.KindArray, tightest, "BINARY_ARRAY_DIFF_TYPES"); err != nil {
			return nil, err
		}
		return b.Scalar(expr.Impl{Kernel: overlap, Infallible: true, Shares: true, AddsNoNulls: !b.Type(0).ContainsNull() && !b.Type(1).ContainsNull()}), nil
	}),
})

func overlap(c *expr.Context) *vector.Vector {
	m, out := newMembership(c), c.New()
	results := vector.Values[bool](out)
	for _, i := range c.Rows {
		m.enter(i)
		s, nulls := m.left.Spans[i], m.has(nullID)
		for _, id := range m.ids[0][s.Start:s.End()] {
			if id == nullID {
				nulls = true
			} else if m.has(id) {
				results[i] = true
				break
			}
		}
		if nulls && !results[i] && s.Len > 0 && m.right.Spans[m.rightRow].Len > 0 {
			c.Null(i)
		}
	}
	return out
}
