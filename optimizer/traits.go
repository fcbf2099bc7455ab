package optimizer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/plan"
	"github.com/nestql/nestql/internal/types"
)

// The rough costs of computing a call for one row, where arithmetic costs 1.
const (
	lookupCost  = 3
	textCost    = 10
	patternCost = 40
	parseCost   = 100
	maxCost     = 1 << 20

	elementsPerArray = 4
)

// cost estimates the work of computing e for one row. A column, a field of one and a literal are free.
func cost(e expr.Expr) int {
	total := 0
	for _, child := range e.Children() {
		total += cost(child)
	}
	switch e := e.(type) {
	case *expr.Call:
		total += kernelCost(e)
	case *expr.Lambda:
		total *= elementsPerArray
	case *expr.Logic, *expr.Case, *expr.Coalesce:
		total++
	}
	return min(total, maxCost)
}

func kernelCost(call *expr.Call) int {
	switch call.Name {
	case expr.IsNullName, expr.IsNotNullName, expr.NamedStruct, "size":
		return 1
	case expr.Subscript, expr.ArrayField, expr.In, "get", "element_at", "try_element_at":
		return lookupCost
	}
	isWide := func(e expr.Expr) bool { return e.Type().VariesInSize() }
	switch {
	case call.Impl.Merge != nil || call.Impl.Narrow != nil || strings.Contains(call.Name, "json"):
		return parseCost
	case call.Name == "rlike" || strings.HasPrefix(call.Name, "regexp"):
		return patternCost
	case !isWide(call) && !slices.ContainsFunc(call.Args, isWide):
		return 1
	case isComparison(call):
		return 2
	}
	return textCost
}

var comparisons = []string{expr.Equals, expr.NullSafeEquals, expr.Less, expr.LessOrEqual, expr.Greater, expr.GreaterOrEqual}

func isComparison(e expr.Expr) bool { return expr.CallOf(e, comparisons...) != nil }

func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

func isLiteral(e expr.Expr) bool { return is[*expr.Literal](e) }
func isLeaf(e expr.Expr) bool    { return isLiteral(e) || is[*expr.Column](e) }

// isSafe reports whether e may be computed for any row, any number of times.
func isSafe(e expr.Expr) bool { return expr.Deterministic(e) && !expr.CanFail(e) }

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func isDeterministic(n plan.Node) bool { return all(plan.Exprs(n), expr.Deterministic) }

// over matches the expressions that use no columns but these.
func over(columns expr.ColumnSet) func(expr.Expr) bool {
	return func(e expr.Expr) bool { return expr.Columns(e).SubsetOf(columns) }
}

func outputOf(n plan.Node) expr.ColumnSet { return expr.SetOf(n.Output()) }

func contains(list []expr.Expr, e expr.Expr) bool {
	return slices.ContainsFunc(list, func(other expr.Expr) bool { return expr.Equal(other, e) })
}

// equalMeansSame reports whether nothing can tell two equal values of t apart, as 0.0 from -0.0.
func equalMeansSame(t *types.Type) bool {
	return !t.Contains(func(t *types.Type) bool { return t.IsFloating() || t.Collation != types.UTF8Binary })
}

// countUses adds up how often e computes each column. A use in a lambda counts as many.
func countUses(e expr.Expr, weight int, uses map[expr.ColumnID]int) {
	switch e := e.(type) {
	case *expr.Column:
		uses[e.ID] += weight
	case *expr.Lambda:
		weight = elementsPerArray
	}
	for _, child := range e.Children() {
		countUses(child, weight, uses)
	}
}

func sameColumns(a, b []*expr.Column) bool {
	return slices.EqualFunc(a, b, func(a, b *expr.Column) bool { return a.ID == b.ID })
}

// exactly returns n with just these of its columns, in this order.
func exactly(n plan.Node, columns []*expr.Column) plan.Node {
	if sameColumns(n.Output(), columns) {
		return n
	}
	return &plan.Project{Input: n, Items: plan.PassOn(columns)}
}

// padded returns n with these columns: those that it lacks are computed by fill.
func padded(n plan.Node, columns []*expr.Column, fill func(*expr.Column) expr.Expr) plan.Node {
	items, present := plan.PassOn(columns), outputOf(n)
	for i, column := range columns {
		if !present.Has(column.ID) {
			items[i].Expr = fill(column)
		}
	}
	return &plan.Project{Input: n, Items: items}
}

func nullFor(column *expr.Column) expr.Expr { return expr.Null(column.DataType) }

func passesOn(item plan.Item) bool {
	column, ok := item.Expr.(*expr.Column)
	return ok && column.ID == item.Column.ID
}

// definitions maps each column that items compute to its expression.
func definitions(items []plan.Item) map[expr.ColumnID]expr.Expr {
	defined := map[expr.ColumnID]expr.Expr{}
	for _, item := range items {
		if !passesOn(item) {
			defined[item.Column.ID] = item.Expr
		}
	}
	return defined
}

// inline is expr.Substitute that takes a field straight from the struct that is built to hold it.
func inline(e expr.Expr, defined map[expr.ColumnID]expr.Expr) expr.Expr {
	return expr.Transform(e, func(e expr.Expr) expr.Expr {
		switch e := e.(type) {
		case *expr.Column:
			return cmp.Or(defined[e.ID], expr.Expr(e))
		case *expr.Field:
			if built := expr.CallOf(e.Input, expr.NamedStruct); built != nil {
				return built.Args[e.Index]
			}
		}
		return e
	})
}

func inlineAll(exprs []expr.Expr, defined map[expr.ColumnID]expr.Expr) []expr.Expr {
	exprs, _ = expr.MapAll(exprs, func(e expr.Expr) expr.Expr { return inline(e, defined) })
	return exprs
}

// replaceAll returns e with each outermost expression for which with gives one replaced by that.
func replaceAll(e expr.Expr, with func(expr.Expr) expr.Expr) expr.Expr {
	if isLiteral(e) {
		return e
	}
	if replacement := with(e); replacement != nil {
		return replacement
	}
	return expr.MapChildren(e, func(child expr.Expr) expr.Expr { return replaceAll(child, with) })
}

// strictArgs returns the arguments of which any NULL makes the call NULL.
func strictArgs(call *expr.Call) []expr.Expr {
	if call.Impl.Nulls == expr.SeesNulls {
		return nil
	}
	return call.Args[:cmp.Or(call.Impl.Operands, len(call.Args))]
}

// isNullWithout reports whether e is NULL whenever all the columns are.
func isNullWithout(e expr.Expr, columns expr.ColumnSet) bool {
	switch e := e.(type) {
	case *expr.Column:
		return columns.Has(e.ID)
	case *expr.Field:
		return isNullWithout(e.Input, columns)
	case *expr.Call:
		return slices.ContainsFunc(strictArgs(e), func(arg expr.Expr) bool { return isNullWithout(arg, columns) })
	}
	return false
}

// rejectsNulls reports whether a predicate is never true when all the columns are NULL.
func rejectsNulls(predicate expr.Expr, columns expr.ColumnSet) bool {
	rejects := func(e expr.Expr) bool { return rejectsNulls(e, columns) }
	if logic, ok := predicate.(*expr.Logic); ok {
		return logic.Or && all(logic.Terms, rejects) || !logic.Or && slices.ContainsFunc(logic.Terms, rejects)
	}
	if call := expr.CallOf(predicate, expr.IsNotNullName); call != nil {
		predicate = call.Args[0]
	}
	return isNullWithout(predicate, columns)
}

// anyRejectsNulls reports whether the conjuncts drop each row in which all the columns are NULL, before
// anything volatile meets it.
func anyRejectsNulls(conjuncts []expr.Expr, columns []*expr.Column) bool {
	set := expr.SetOf(columns)
	return all(conjuncts, expr.Deterministic) && slices.ContainsFunc(conjuncts, func(p expr.Expr) bool { return rejectsNulls(p, set) })
}
