package exec

import (
	"github.com/nestql/nestql/exec/internal/join"
	"github.com/nestql/nestql/internal/expr"
)

// rangeOf finds the comparisons of the two sides that bound a row's matches. It looks no further than a
// test that can fail, since that would have met the pairs that the later ones rule out.
func rangeOf(residual expr.Expr, build, probe expr.ColumnSet) *join.Range {
	var r join.Range
	for _, test := range expr.Conjuncts(residual) {
		less, more := orderedBy(test)
		switch {
		case r.Low.Build == nil && readsOnly(less, build) && readsOnly(more, probe):
			r.Low = join.Bound{Build: less, Probe: more}
			continue
		case r.High.Build == nil && readsOnly(more, build) && readsOnly(less, probe):
			r.High = join.Bound{Build: more, Probe: less}
			continue
		}
		if expr.CanFail(test) || !expr.Deterministic(test) {
			break
		}
	}
	if r.Low.Build == nil && r.High.Build == nil {
		return nil
	}
	return &r
}

// orderedBy returns the lesser and the greater side of an inequality, or else nil.
func orderedBy(test expr.Expr) (less, more expr.Expr) {
	call := expr.CallOf(test, expr.Less, expr.LessOrEqual, expr.Greater, expr.GreaterOrEqual)
	if call == nil || !expr.Deterministic(call) || !call.Args[0].Type().SameShape(call.Args[1].Type()) || !call.Args[0].Type().Orderable() {
		return nil, nil
	}
	if call.Name == expr.Less || call.Name == expr.LessOrEqual {
		return call.Args[0], call.Args[1]
	}
	return call.Args[1], call.Args[0]
}

// readsOnly reports whether e reads columns of one side, and no others.
func readsOnly(e expr.Expr, side expr.ColumnSet) bool {
	if e == nil {
		return false
	}
	read := expr.Columns(e)
	return len(read) > 0 && read.SubsetOf(side)
}
