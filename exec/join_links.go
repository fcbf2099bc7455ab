package exec

import (
	"github.com/nestql/nestql/exec/internal/join"
	"github.com/nestql/nestql/internal/expr"
)

// linksOf returns links of which any pair that meets a condition has one, or nil. Like rangeOf, it looks no
// further than a test that can fail.
func linksOf(condition expr.Expr, build, probe expr.ColumnSet) (links []join.Link) {
	switch e := condition.(type) {
	case *expr.Call:
		switch x, y, ok := sharers(e); {
		case ok && readsOnly(x.Expr, build) && readsOnly(y.Expr, probe):
			return []join.Link{{Build: x, Probe: y}}
		case ok && readsOnly(y.Expr, build) && readsOnly(x.Expr, probe):
			return []join.Link{{Build: y, Probe: x}}
		}
	case *expr.Logic:
		for _, term := range e.Terms {
			switch own := linksOf(term, build, probe); {
			case e.Or && own != nil:
				links = append(links, own...)
			case e.Or || own != nil || expr.CanFail(term) || !expr.Deterministic(term):
				return own
			}
		}
	}
	return links
}

// sharers returns the arguments of a call that is true only if they have a value in common.
func sharers(call *expr.Call) (x, y join.Values, ok bool) {
	if !call.Impl.Shares && call.Name != expr.Equals || !expr.Deterministic(call) {
		return x, y, false
	}
	x = join.Values{Expr: call.Args[0], Listed: call.Impl.Shares}
	y = join.Values{Expr: call.Args[1], Listed: x.Listed && x.Expr.Type().SameShape(call.Args[1].Type())}
	return x, y, (!x.Listed || x.Expr.Type().IsList()) && x.Type().SameShape(y.Type())
}
