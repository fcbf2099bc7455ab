package exec

import (
	"github.com/nestql/nestql/exec/internal/order"
	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/exec/internal/window"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/plan"
	"github.com/nestql/nestql/internal/vector"
)

func (in *inputs) sortKeys(keys []expr.SortKey) (sortKeys []order.Key) {
	for _, key := range keys {
		sortKeys = append(sortKeys, order.Key{Column: in.of(key.Expr), Descending: key.Descending, NullsFirst: key.NullsFirst})
	}
	return sortKeys
}

func (b *builder) sort(n *plan.Sort, needed expr.ColumnSet) relation {
	var in inputs
	columns, _ := neededOf(n.Output(), needed)
	for _, column := range columns {
		in.push(column)
	}
	spec := &order.Spec{Keys: in.sortKeys(n.Keys)}
	spec.Types = typesOf(in.exprs)
	var sorted pipe.Stream
	env := b.env(n)
	switch {
	case n.Top > 0 && n.Top <= order.MaxTop && len(n.Keys) > 0:
		sorted = b.top(n, spec, in.exprs)
	case n.Top > 0:
		sorted = limited(env, order.Stream(env, spec, b.project(n.Input, n, in.exprs)), 0, n.Top)
	default:
		sorted = order.Stream(env, spec, b.project(n.Input, n, in.exprs))
	}
	dropKeys := func(_ *vector.Arena, batch vector.Batch) (vector.Batch, error) {
		batch.Cols = batch.Cols[:len(columns)]
		return batch, nil
	}
	return relation{env.Map(sorted, func() pipe.Step { return dropKeys }), columns}
}

func (b *builder) window(n *plan.Window, needed expr.ColumnSet) relation {
	var in inputs
	spec := &window.Spec{PartitionKeys: len(n.PartitionBy), Top: n.Top, MemoryLimit: b.options.Memory.Limit()}
	for _, key := range n.PartitionBy {
		spec.Keys = append(spec.Keys, order.Key{Column: in.push(key), NullsFirst: true})
	}
	spec.Keys = append(spec.Keys, in.sortKeys(n.OrderBy)...)
	columns, _ := neededOf(n.Input.Output(), needed)
	spec.Output = in.ofAll(expr.Exprs(columns))
	for _, f := range n.Functions {
		if needed.Has(f.Column.ID) {
			columns, spec.Functions = append(columns, f.Column), append(spec.Functions, in.windowFunction(f))
		}
	}
	spec.Types = typesOf(in.exprs)
	return relation{window.Stream(b.env(n), spec, b.project(n.Input, n, in.exprs)), columns}
}

func (in *inputs) windowFunction(f plan.WindowFunction) window.Function {
	bound := window.Function{
		Type: f.Expr.Type(), Frame: f.Frame, StartValue: in.of(f.Frame.Start.Value), EndValue: in.of(f.Frame.End.Value),
	}
	if a, ok := f.Expr.(*expr.Aggregate); ok {
		bound.Args, bound.Constants = in.arguments(a.Args) // a window takes no FILTER
		bound.Aggregate = &a.Impl
	} else {
		a := f.Expr.(*expr.Analytic)
		bound.Args, bound.Constants = in.arguments(a.Args)
		bound.Analytic = &a.Impl
	}
	return bound
}
