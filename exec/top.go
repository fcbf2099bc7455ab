package exec

import (
	"slices"

	"github.com/nestql/nestql/exec/internal/order"
	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/plan"
	"github.com/nestql/nestql/internal/vector"
)

// top returns the first rows of n's input, as exprs. Its bound on the first key goes back to the scans.
func (b *builder) top(n *plan.Sort, spec *order.Spec, exprs []expr.Expr) pipe.Stream {
	key := n.Keys[0]
	bound := b.boundOnScan(n.Input, key)
	in, scans := b.project(n.Input, n, exprs), b.channelOf(n.Input, key.Expr)
	top := order.Top(b.env(n), spec, int(n.Top), in, func(v *vector.Vector, row int) {
		if scans.sendBound(key, v, row); bound != nil {
			bound.Tighten(v, row)
		}
	})
	return func(p *pipe.Pipeline, next pipe.Next) error {
		defer scans.withdraw()
		if bound != nil {
			bound.Reset()
		}
		return top(p, next)
	}
}

// boundOnScan makes the bound one more filter of the scan right below n, if the key is a column or field of it.
func (b *builder) boundOnScan(n plan.Node, key expr.SortKey) *order.Bound {
	if !isPath(key.Expr) || !order.HasRoughWords(key.Expr.Type()) {
		return nil
	}
	switch n := n.(type) {
	case *plan.Project:
		// A volatile function numbers the rows that it meets.
		if slices.ContainsFunc(plan.Exprs(n), func(e expr.Expr) bool { return !expr.Deterministic(e) }) {
			return nil
		}
		defined := map[expr.ColumnID]expr.Expr{}
		for _, item := range n.Items {
			defined[item.Column.ID] = item.Expr
		}
		key.Expr = expr.Substitute(key.Expr, defined)
		return b.boundOnScan(n.Input, key)
	case *plan.Scan:
		if n.Source.Info().DecodesLate {
			bound := order.NewBound(key)
			b.lastFilters[n] = bound.Filter()
			return bound
		}
	}
	return nil
}

func isPath(e expr.Expr) bool {
	if field, ok := e.(*expr.Field); ok {
		return isPath(field.Input)
	}
	_, ok := e.(*expr.Column)
	return ok
}
