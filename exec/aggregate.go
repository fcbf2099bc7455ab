package exec

import (
	"slices"

	"github.com/nestql/nestql/exec/internal/group"
	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/internal/eval"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/plan"
	"github.com/nestql/nestql/internal/vector"
)

func (b *builder) aggregate(n *plan.Aggregate, needed expr.ColumnSet) relation {
	var in inputs
	for _, key := range n.Keys {
		in.push(key.Expr)
	}
	expand, _ := n.Input.(*plan.Expand)
	if expand != nil {
		in = inputs{exprs: in.exprs} // no argument may share the column of a key, which differs by set
	}
	spec, items := &group.Spec{Keys: len(n.Keys)}, neededItems(n.Aggregates, needed)
	for _, item := range items {
		a := item.Expr.(*expr.Aggregate)
		args, constants := in.arguments(guardedArgs(a))
		spec.Aggregates = append(spec.Aggregates, group.Aggregate{Impl: a.Impl, Args: args, Constants: constants, Mask: in.of(a.Filter), Distinct: a.Distinct})
	}
	spec.Types, spec.Progress = typesOf(in.exprs), b.progressOf(n.Input)
	columns := plan.ColumnsOf(slices.Concat(n.Keys, items))
	if expand != nil && spec.Mergeable() && !spec.HasDistinct() {
		if keys, arguments, ok := groupingSets(expand, in.exprs, spec.Keys); ok {
			return relation{b.aggregateSets(n, expand, spec, keys, arguments), columns}
		}
	}
	return relation{group.Stream(b.env(n), spec, b.project(n.Input, n, in.exprs)), columns}
}

// progressOf returns how far the scan has got whose rows stream through n, or nil if there is none.
func (b *builder) progressOf(n plan.Node) func() float64 {
	switch n := n.(type) {
	case *plan.Project:
		return b.progressOf(n.Input)
	case *plan.Filter:
		return b.progressOf(n.Input)
	case *plan.Generate:
		return b.progressOf(n.Input)
	case *plan.Scan:
		return b.env(n).Metrics.Scan.Progress.Fraction
	}
	return nil
}

// guardedArgs returns an aggregate's arguments such that a row which its FILTER drops cannot fail.
func guardedArgs(a *expr.Aggregate) []expr.Expr {
	args, _ := expr.MapAll(a.Args, func(arg expr.Expr) expr.Expr {
		if a.Filter != nil && expr.CanFail(arg) {
			return expr.If(a.Filter, arg, expr.Null(arg.Type()))
		}
		return arg
	})
	return args
}

// groupingSets puts an aggregation's keys and arguments in terms of the input of n. It succeeds if every
// projection has the same arguments, and keys that are columns or literals.
func groupingSets(n *plan.Expand, exprs []expr.Expr, keyCount int) (keys [][]expr.Expr, arguments []expr.Expr, ok bool) {
	isComputed := func(e expr.Expr) bool {
		_, isColumn := e.(*expr.Column)
		_, isLiteral := e.(*expr.Literal)
		return !isColumn && !isLiteral
	}
	for k, projection := range n.Projections {
		values := map[expr.ColumnID]expr.Expr{}
		for i, column := range n.Columns {
			values[column.ID] = projection[i]
		}
		row, _ := expr.MapAll(exprs, func(e expr.Expr) expr.Expr { return expr.Substitute(e, values) })
		if k == 0 {
			arguments = row[keyCount:]
		}
		if slices.ContainsFunc(row[:keyCount], isComputed) || !slices.EqualFunc(arguments, row[keyCount:], expr.Equal) {
			return nil, nil, false
		}
		keys = append(keys, row[:keyCount])
	}
	return keys, arguments, len(keys) > 1
}

// aggregateSets runs an Aggregate and the Expand below it as one operator.
func (b *builder) aggregateSets(n *plan.Aggregate, expand *plan.Expand, spec *group.Spec, keys [][]expr.Expr, arguments []expr.Expr) pipe.Stream {
	drawn := expr.Columns(slices.Concat(keys...)...).Sorted()
	layout, expanded := eval.LayoutOf(drawn), b.env(expand)
	sets := group.Sets{Types: typesOf(expr.Exprs(drawn)), NewKeys: func() (steps []pipe.Step) {
		for _, set := range keys {
			steps = append(steps, projection(set, layout))
		}
		return steps
	}}
	count := func(_ *vector.Arena, batch vector.Batch) (vector.Batch, error) {
		expanded.Metrics.Rows.Add(int64(len(batch.Rows) * len(keys)))
		return batch, nil
	}
	in := b.project(expand.Input, n, append(expr.Exprs(drawn), arguments...))
	return group.StreamSets(b.env(n), spec, sets, expanded.Map(in, func() pipe.Step { return count }))
}
