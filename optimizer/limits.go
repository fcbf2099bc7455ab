package optimizer

import (
	"math"
	"slices"

	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/plan"
)

// end returns how many rows of its input a limit needs, or 0 for all of them.
func end(l *plan.Limit) int64 {
	if l.Count == plan.NoLimit || l.Count > math.MaxInt64-l.Offset {
		return 0
	}
	return l.Count + l.Offset
}

// combineLimits makes one limit of two:
//
//	Limit(3, Limit(5, in)) => Limit(3, in)
var combineLimits = rule("CombineLimits", func(_ *run, outer *plan.Limit) plan.Node {
	inner, ok := outer.Input.(*plan.Limit)
	if !ok || outer.Offset > math.MaxInt64-inner.Offset {
		return outer
	}
	count := outer.Count
	if left := max(inner.Count-outer.Offset, 0); inner.Count != plan.NoLimit && (count == plan.NoLimit || left < count) {
		count = left
	}
	return &plan.Limit{Input: inner.Input, Count: count, Offset: inner.Offset + outer.Offset}
})

// limitPushDown computes and reads no more rows than are kept:
//
//	Limit(3, Project(in)) => Project(Limit(3, in))
//	Limit(3, Union(a, b)) => Limit(3, Union(Limit(3, a), Limit(3, b)))
//
// It also limits the side of which an outer join or generator keeps every row. An inner join may drop any.
var limitPushDown = rule("LimitPushDown", func(_ *run, l *plan.Limit) plan.Node {
	if !isDeterministic(l.Input) {
		return l
	}
	if project, ok := l.Input.(*plan.Project); ok {
		return project.WithInputs([]plan.Node{l.WithInputs(project.Inputs())})
	}
	side := -1
	limited := plan.MapInputs(l.Input, func(input plan.Node) plan.Node {
		if side++; end(l) == 0 || !keepsEveryRowOf(l.Input, side) || makesAtMost(input, end(l)) {
			return input
		}
		return &plan.Limit{Input: input, Count: end(l)}
	})
	return plan.MapInputs(l, func(plan.Node) plan.Node { return limited })
})

func keepsEveryRowOf(n plan.Node, side int) bool {
	switch n := n.(type) {
	case *plan.Generate:
		return keepsEveryRow(n)
	case *plan.Join:
		return n.Kind != plan.Anti && n.Kind != plan.FullOuter && !dropsUnmatched(n, side)
	}
	return is[*plan.Union](n)
}

func makesAtMost(n plan.Node, rows int64) bool {
	switch n := n.(type) {
	case *plan.Limit:
		return n.Count != plan.NoLimit && n.Count <= rows
	case *plan.Values:
		return int64(len(n.Rows)) <= rows
	case *plan.Aggregate:
		return len(n.Keys) == 0 && rows > 0
	case *plan.Project, *plan.Filter:
		return makesAtMost(n.Inputs()[0], rows)
	}
	return false
}

// topN keeps only the first rows while it sorts:
//
//	Limit(3, Sort(in)) => Limit(3, Sort(top 3, in))
var topN = rule("TopN", func(_ *run, l *plan.Limit) plan.Node {
	ordered, ok := l.Input.(*plan.Sort)
	if !ok || end(l) == 0 || ordered.Top > 0 && ordered.Top <= end(l) {
		return l
	}
	return l.WithInputs([]plan.Node{&plan.Sort{Input: ordered.Input, Keys: ordered.Keys, Top: end(l)}})
})

// computeAfterTop leaves costly columns that the order does not need until the first rows are known:
//
//	Limit(3, Sort(top 3 by k, Project(k, f(x), in))) => Project(k, f(x), Limit(3, Sort(top 3 by k, Project(k, x, in))))
var computeAfterTop = rule("ComputeAfterTop", func(_ *run, l *plan.Limit) plan.Node {
	const mostRows = 1 << 15 // more are sorted whole, and x may be far wider than f(x)
	ordered, ok := l.Input.(*plan.Sort)
	if !ok || ordered.Top == 0 || ordered.Top > mostRows {
		return l
	}
	project, ok := ordered.Input.(*plan.Project)
	if !ok {
		return l
	}
	keys := expr.Columns(plan.Exprs(ordered)...)
	late, early := expr.Partition(project.Items, func(item plan.Item) bool {
		return cost(item.Expr) >= textCost && isSafe(item.Expr) && !keys.Has(item.Column.ID)
	})
	if len(late) == 0 {
		return l
	}
	defined, needed, kept := definitions(late), expr.Columns(plan.ExprsOf(late)...), expr.SetOf(plan.ColumnsOf(early))
	for _, column := range project.Input.Output() {
		if needed.Has(column.ID) && !kept.Has(column.ID) {
			early = append(early, plan.PassOn([]*expr.Column{column})...)
		}
	}
	top := l.WithInputs([]plan.Node{ordered.WithInputs([]plan.Node{&plan.Project{Input: project.Input, Items: early}})})
	return padded(top, project.Output(), func(column *expr.Column) expr.Expr { return defined[column.ID] })
})

// eliminateSorts drops an order that nothing can see:
//
//	Aggregate(count(*), Sort(in)) => Aggregate(count(*), in)
//
// So too under a join or another sort. collect_list and first see the order, and so does a sum of floats.
var eliminateSorts = rule("EliminateSorts", func(_ *run, n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Sort:
		constant, keys := expr.Partition(n.Keys, func(key expr.SortKey) bool { return isLiteral(key.Expr) })
		if len(keys) == 0 && n.Top == 0 {
			return n.Input
		}
		if len(constant) > 0 && len(keys) > 0 {
			return &plan.Sort{Input: n.Input, Keys: keys, Top: n.Top}
		}
	case *plan.Aggregate:
		if slices.ContainsFunc(n.Aggregates, seesOrder) {
			return n
		}
	case *plan.Join:
		// These stand for subqueries in expressions, which keep the order of the rows that they are for.
		if n.Kind == plan.Mark || n.Kind == plan.Single || makesAtMost(n.Right, 1) {
			return n
		}
	default:
		return n
	}
	if !isDeterministic(n) {
		return n
	}
	return plan.MapInputs(n, unsorted)
})

func seesOrder(item plan.Item) bool {
	call := item.Expr.(*expr.Aggregate)
	return call.Impl.Ordered || call.Result.IsFloating() && call.Name != "min" && call.Name != "max"
}

func unsorted(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Sort:
		if n.Top == 0 {
			return unsorted(n.Input)
		}
	case *plan.Project, *plan.Filter:
		if changed := plan.MapInputs(n, unsorted); changed != n && isDeterministic(n) {
			return changed
		}
	}
	return n
}
