package optimizer

import (
	"cmp"
	"slices"

	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/plan"
)

// pushFilterIntoJoin tests rows before or while they are paired:
//
//	Filter(p, Join(Inner, a, b)) => Join(Inner, p, a, b)
//	Filter(p, Join(LeftOuter, a, b)) => Join(LeftOuter, Filter(p, a), b), if p is about a
//
// A test of the side that an outer join pads stays above, where it meets the rows of NULLs.
var pushFilterIntoJoin = rule("PushFilterIntoJoin", func(_ *run, f *plan.Filter) plan.Node {
	j, ok := f.Input.(*plan.Join)
	if !ok || j.Kind == plan.FullOuter || !isDeterministic(j) {
		return f
	}
	if j.Kind == plan.Inner {
		forced := forcedByKey(f.Conjuncts, j)
		into, above := split(f.Conjuncts[forced:], moreRows, expr.Deterministic)
		if forced+len(into) == 0 {
			return f
		}
		return plan.Where(withConjuncts(j, slices.Concat(j.Conjuncts, f.Conjuncts[:forced], into)), above)
	}
	side, inputs := 0, j.Inputs()
	if j.Kind == plan.RightOuter {
		side = 1
	}
	below, above := splitFor(inputs[side], f.Conjuncts, j.Kind == plan.Semi || j.Kind == plan.Anti, inputs[side])
	if len(below) == 0 {
		return f
	}
	inputs[side] = plan.Where(inputs[side], below)
	return plan.Where(j.WithInputs(inputs), above)
})

// finishFilterInJoin lets a join search by a comparison of its two sides that can fail:
//
//	Filter(a.ts > b.ts - 5, Join(Inner, p, a, b)) => Join(Inner, p AND a.ts > b.ts - 5, a, b)
//
// As the last conjuncts they meet the same pairs, since the joins have their final order.
var finishFilterInJoin = rule("FinishFilterInJoin", func(_ *run, f *plan.Filter) plan.Node {
	j, ok := f.Input.(*plan.Join)
	if !ok || j.Kind != plan.Inner || !isDeterministic(j) || !isDeterministic(f) {
		return f
	}
	left, right := over(outputOf(j.Left)), over(outputOf(j.Right))
	comparesSides := func(e expr.Expr) bool {
		call, ok := e.(*expr.Call)
		return ok && (isComparison(e) || call.Impl.Shares) && !left(e) && !right(e) &&
			all(call.Args, func(arg expr.Expr) bool { return left(arg) || right(arg) })
	}
	n := len(f.Conjuncts)
	for n > 0 && !expr.Any(f.Conjuncts[n-1], comparesSides) {
		n--
	}
	if keys, _ := j.Keys(f.Conjuncts[:n]); len(keys) > 0 || n == 0 {
		return f
	}
	return plan.Where(withConjuncts(j, slices.Concat(j.Conjuncts, f.Conjuncts[:n])), f.Conjuncts[n:])
})

// optimizeJoinCondition finds a key in a null-safe equality that is spelled out:
//
//	Join(x = y OR x IS NULL AND y IS NULL, a, b) => Join(x <=> y, a, b)
//
// A key is computed for every row, so one that can fail must have no other conjunct to guard it.
var optimizeJoinCondition = rule("OptimizeJoinCondition", func(r *run, j *plan.Join) plan.Node {
	conjuncts, _ := expr.MapAll(j.Conjuncts, func(p expr.Expr) expr.Expr {
		or, ok := p.(*expr.Logic)
		if !ok || !or.Or || len(or.Terms) != 2 || !expr.Deterministic(p) || len(j.Conjuncts) > 1 && expr.CanFail(p) {
			return p
		}
		for k, term := range or.Terms {
			if equal := expr.CallOf(term, expr.Equals); equal != nil && testsForNull(expr.Conjuncts(or.Terms[1-k]), equal.Args) {
				return cmp.Or(r.call(expr.NullSafeEquals, equal.Args...), p)
			}
		}
		return p
	})
	if slices.Equal(conjuncts, j.Conjuncts) {
		return j
	}
	return withConjuncts(j, conjuncts)
})

// testsForNull reports whether tests are just IS NULL of each of values.
func testsForNull(tests, values []expr.Expr) bool {
	var tested []expr.Expr
	for _, test := range tests {
		call := expr.CallOf(test, expr.IsNullName)
		if call == nil || !contains(values, call.Args[0]) {
			return false
		}
		tested = append(tested, call.Args[0])
	}
	return all(values, func(value expr.Expr) bool { return contains(tested, value) })
}

// forcedByKey returns how many of the first conjuncts must move into n, though they can fail, because
// the last of them is a key of a join there. Left above, it would make that join quadratic. The ones
// before it go along, as they may guard it.
func forcedByKey(conjuncts []expr.Expr, n plan.Node) (count int) {
	for i, p := range conjuncts {
		if !expr.Deterministic(p) {
			break
		}
		if expr.CanFail(p) && isKeyWithin(n, p) {
			count = i + 1
		}
	}
	return count
}

// isKeyWithin reports whether p is an equality between the sides of a join at or below n.
func isKeyWithin(n plan.Node, p expr.Expr) bool {
	call := expr.CallOf(p, expr.Equals, expr.NullSafeEquals)
	if call == nil || len(expr.Columns(call.Args[0])) == 0 || len(expr.Columns(call.Args[1])) == 0 {
		return false
	}
	return plan.Any(n, func(n plan.Node) bool {
		j, ok := n.(*plan.Join)
		if !ok {
			return false
		}
		keys, _ := j.Keys([]expr.Expr{p})
		return len(keys) > 0
	})
}

// splitFor is split for one input of a join, in which the keys of the joins within keyed force their way.
func splitFor(input plan.Node, conjuncts []expr.Expr, meets reach, keyed plan.Node) (below, above []expr.Expr) {
	fits, forced := over(outputOf(input)), forcedByKey(conjuncts, keyed)
	below, above = expr.Partition(conjuncts[:forced], fits)
	more, rest := split(conjuncts[forced:], meets || len(above) > 0, fits)
	return append(below, more...), append(above, rest...)
}

func withConjuncts(j *plan.Join, conjuncts []expr.Expr) *plan.Join {
	return plan.Edit(j, func(j *plan.Join) { j.Conjuncts = conjuncts })
}

// dropsUnmatched reports whether the rows of an input that have no match play no part in j's result.
func dropsUnmatched(j *plan.Join, side int) bool {
	if side == 0 {
		return j.Kind == plan.Inner || j.Kind == plan.Semi || j.Kind == plan.RightOuter
	}
	return j.Kind != plan.RightOuter && j.Kind != plan.FullOuter
}

// pushJoinConditions filters a side by the conjuncts that are about it alone:
//
//	Join(Inner, a.k = b.k AND b.x > 1, a, b) => Join(Inner, a.k = b.k, a, Filter(b.x > 1, b))
//
// A side whose unmatched rows are kept, as the left of an outer or anti join, is not filtered.
var pushJoinConditions = rule("PushJoinConditions", func(_ *run, j *plan.Join) plan.Node {
	conjuncts, possible := tidy(j.Conjuncts)
	if !possible {
		conjuncts = []expr.Expr{expr.Bool(false)}
	}
	inputs := j.Inputs()
	for side, input := range inputs {
		if dropsUnmatched(j, side) && len(conjuncts) > 0 {
			var below []expr.Expr
			below, conjuncts = splitFor(input, conjuncts, moreRows, j)
			inputs[side] = plan.Where(input, below)
		}
	}
	if slices.Equal(inputs, j.Inputs()) && slices.EqualFunc(conjuncts, j.Conjuncts, expr.Equal) {
		return j
	}
	return withConjuncts(j, conjuncts).WithInputs(inputs)
})

// eliminateOuterJoin makes no rows of NULLs for a filter, or for the join above, to drop:
//
//	Filter(b.x > 1, Join(LeftOuter, a, b)) => Filter(b.x > 1, Join(Inner, a, b))
var eliminateOuterJoin = rule("EliminateOuterJoin", func(_ *run, n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Filter:
		return plan.MapInputs(n, func(input plan.Node) plan.Node { return withoutPadding(input, n.Conjuncts) })
	case *plan.Join:
		side := -1
		return plan.MapInputs(n, func(input plan.Node) plan.Node {
			if side++; dropsUnmatched(n, side) {
				return withoutPadding(input, n.Conjuncts)
			}
			return input
		})
	}
	return n
})

func withoutPadding(n plan.Node, conjuncts []expr.Expr) plan.Node {
	j, ok := n.(*plan.Join)
	if !ok || j.Kind != plan.LeftOuter && j.Kind != plan.RightOuter && j.Kind != plan.FullOuter {
		return n
	}
	padsLeft := j.Kind != plan.LeftOuter && !anyRejectsNulls(conjuncts, j.Left.Output())
	padsRight := j.Kind != plan.RightOuter && !anyRejectsNulls(conjuncts, j.Right.Output())
	kind := plan.Inner
	switch {
	case padsLeft && padsRight:
		kind = plan.FullOuter
	case padsLeft:
		kind = plan.RightOuter
	case padsRight:
		kind = plan.LeftOuter
	}
	if kind == j.Kind {
		return n
	}
	return plan.Edit(j, func(j *plan.Join) { j.Kind = kind })
}

// outerJoinToAntiJoin makes no pairs where only the left rows without one are wanted:
//
//	Project(a.x, Filter(b.k IS NULL, Join(LeftOuter, a.k = b.k, a, b))) => Project(a.x, Join(LeftAnti, a.k = b.k, a, b))
//
// It must be a value that no match has as NULL: b.y IS NULL is also true for some pairs.
var outerJoinToAntiJoin = rule("OuterJoinToAntiJoin", func(_ *run, n plan.Node) plan.Node {
	if !is[*plan.Project](n) && !is[*plan.Aggregate](n) {
		return n
	}
	f, ok := n.Inputs()[0].(*plan.Filter)
	if !ok {
		return n
	}
	j, ok := f.Input.(*plan.Join)
	if !ok || j.Kind != plan.LeftOuter || !isDeterministic(f) {
		return n
	}
	keys, _ := j.Keys(j.Conjuncts)
	unmatched, rest := expr.Partition(f.Conjuncts, func(p expr.Expr) bool {
		test := expr.CallOf(p, expr.IsNullName)
		return test != nil && isNullWithout(test.Args[0], outputOf(j.Right)) && slices.ContainsFunc(keys, func(key plan.JoinKey) bool {
			return !key.NullSafe && expr.Equal(key.Right, test.Args[0])
		})
	})
	if len(unmatched) == 0 || !all(append(plan.Exprs(n), rest...), over(outputOf(j.Left))) {
		return n
	}
	return n.WithInputs([]plan.Node{plan.Where(plan.Edit(j, func(j *plan.Join) { j.Kind = plan.Anti }), rest)})
})

// markJoinToSemiJoin keeps just the rows that a filter on the mark would:
//
//	Filter(m, Join(Mark m, a, b)) => Project(true AS m, Join(LeftSemi, a, b))
//	Filter(NOT m, Join(Mark m, a, b)) => Project(false AS m, Join(LeftAnti, a, b))
//
// NOT IN is no anti join where a NULL can make the mark NULL.
var markJoinToSemiJoin = rule("MarkJoinToSemiJoin", func(_ *run, f *plan.Filter) plan.Node {
	j, ok := f.Input.(*plan.Join)
	if !ok || j.Kind != plan.Mark || !isDeterministic(f) {
		return f
	}
	kind := plan.Semi
	if !contains(f.Conjuncts, j.Mark) {
		kind = plan.Anti
		if slices.ContainsFunc(j.Tests, expr.Expr.Nullable) || !slices.ContainsFunc(f.Conjuncts, func(p expr.Expr) bool {
			not := expr.CallOf(p, expr.Not)
			return not != nil && expr.Equal(not.Args[0], j.Mark)
		}) {
			return f
		}
	}
	filtering := &plan.Join{Kind: kind, Left: j.Left, Right: j.Right, Conjuncts: slices.Concat(j.Conjuncts, j.Tests)}
	return plan.Where(padded(filtering, j.Output(), func(*expr.Column) expr.Expr { return expr.Bool(kind == plan.Semi) }), f.Conjuncts)
})
