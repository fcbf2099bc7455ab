package optimizer_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nestql/nestql/internal/types"
)

// relation is a query, and its columns, whose names no other query has.
type relation struct {
	sql     string
	columns []term
}

func joinTerms(terms []term) string {
	texts := make([]string, len(terms))
	for i, x := range terms {
		texts[i] = x.sql
	}
	return strings.Join(texts, ", ")
}

// selecting returns SELECT items, under new names, followed by rest.
func (w *writer) selecting(items []term, rest string, args ...any) (r relation) {
	named := make([]term, len(items))
	for i, item := range items {
		r.columns = append(r.columns, w.name(item.t))
		named[i] = termf(item.t, "%s AS %s", item, r.columns[i])
	}
	r.sql = "SELECT " + joinTerms(named) + " " + fmt.Sprintf(rest, args...)
	return r
}

func (r relation) String() string { return "(" + r.sql + ")" }

func (w *writer) some(most int, one func([]term) term, scope []term) (terms []term) {
	for range 1 + w.IntN(most) {
		w.exprBudget = 4
		terms = append(terms, one(scope))
	}
	return terms
}

func (w *writer) query() string {
	w.joinsLeft = 2
	r := w.relation(1 + w.IntN(5))
	return w.selecting(w.some(3, w.value, r.columns), "FROM %s", r).sql
}

func (w *writer) relation(depth int) relation {
	if depth == 0 {
		var columns []term
		for _, field := range w.schema.Fields {
			columns = append(columns, term{field.Name, field.Type})
		}
		return w.selecting(columns, "FROM t")
	}
	input := w.relation(depth - 1)
	operators := []func(relation) relation{
		w.filter, w.filter, w.filter, w.filter, w.project, w.project, w.generate, w.generate, w.generate,
		w.aggregate, w.window, w.topN, w.union, w.guarded,
	}
	if w.joinsLeft > 0 && w.oneIn(4) {
		w.joinsLeft--
		operators = []func(relation) relation{w.join, w.join, w.join, w.subquery, w.shared}
	}
	w.exprBudget = 5
	return pick(w.dice, operators...)(input)
}

func (w *writer) filter(in relation) relation {
	return relation{fmt.Sprintf("SELECT * FROM %s WHERE %s", in, w.predicate(in.columns)), in.columns}
}

func (w *writer) project(in relation) relation {
	items := w.some(4, w.value, in.columns)
	repeated := pick(w.dice, items...)
	return w.selecting(append(items, w.step(repeated, in.columns), pick(w.dice, in.columns...)), "FROM %s", in)
}

func (w *writer) generate(in relation) relation {
	x, ok := w.find(in.columns, (*types.Type).IsList)
	if !ok {
		return in
	}
	var made []term
	function, parts := pick(w.dice, "explode", "posexplode"), x.t.Fields
	if function == "posexplode" {
		made = append(made, w.name(types.Int))
	} else if x.t.Kind == types.KindArray && x.t.Elem().Kind == types.KindStruct && w.oneIn(3) {
		function, parts = "inline", x.t.Elem().Fields
	}
	for _, part := range parts {
		made = append(made, w.name(part.Type))
	}
	outer := pick(w.dice, "", "", "OUTER")
	sql := fmt.Sprintf("SELECT * FROM %s LATERAL VIEW %s %s(%s) AS %s", in, outer, function, x, joinTerms(made))
	if w.oneIn(2) {
		sql += " WHERE " + w.predicate(made)
	} else if outer == "" && w.oneIn(3) {
		sql += fmt.Sprintf(" WHERE 6 div size(%s) > 2", x) // the generator is its guard
	}
	return relation{sql, slices.Concat(in.columns, made)}
}

// aggregation returns an aggregate that does not depend on the order of its rows.
func (w *writer) aggregation(scope []term) term {
	x := w.scalar(scope)
	switch choice := w.IntN(6); {
	case choice == 0:
		return termf(types.BigInt, "count(%s)", pick(w.dice, "*", w.value(scope).sql))
	case choice == 1 && x.t.IsIntegral():
		return termf(types.BigInt, "sum(%s)", x)
	case choice == 2:
		return termf(types.Array(x.t, true), pick(w.dice, "sort_array(collect_list(%s))", "sort_array(collect_set(%s))"), x)
	}
	return termf(x.t, pick(w.dice, "min(%s)", "max(%s)"), x)
}

func (w *writer) orderable(scope []term) term {
	x, _ := w.find(scope, (*types.Type).Orderable)
	return x
}

func (w *writer) aggregate(in relation) relation {
	x := w.scalar(in.columns)
	aggregates := append(w.some(3, w.aggregation, in.columns),
		termf(types.BigInt, "count(%s %s) FILTER (WHERE %s)", pick(w.dice, "", "DISTINCT"), x, w.predicate(in.columns)))
	if w.oneIn(5) {
		return w.selecting(aggregates, "FROM %s", in)
	}
	keyed := w.selecting(slices.Concat(w.some(2, w.orderable, in.columns), []term{{"0", types.Int}}), "")
	keys := keyed.columns[:len(keyed.columns)-1]
	grouping := fmt.Sprintf(pick(w.dice, "%s", "%s", "ROLLUP(%s)", "CUBE(%s)"), joinTerms(keys))
	return w.selecting(slices.Concat(keys, aggregates), "FROM (%s, * FROM %s) GROUP BY %s", keyed.sql, in, grouping)
}

func (w *writer) ordering(keys []term) string {
	keys = slices.Clone(keys)
	for i := range keys {
		keys[i].sql += pick(w.dice, "", " DESC", " NULLS LAST", " DESC NULLS FIRST")
	}
	return "ORDER BY " + joinTerms(keys)
}

func (w *writer) window(in relation) relation {
	over := pick(w.dice, "", "PARTITION BY "+w.scalar(in.columns).sql+" ") + w.ordering(w.some(2, w.scalar, in.columns))
	items := slices.Clone(in.columns)
	if w.oneIn(2) {
		x := w.aggregation(in.columns)
		if !x.t.IsNested() {
			items = append(items, termf(x.t, "%s OVER (%s)", x, over))
		}
	}
	r := w.selecting(append(items, termf(types.Int, "%s OVER (%s)", pick(w.dice, "rank()", "dense_rank()"), over)), "FROM %s", in)
	if w.oneIn(2) {
		r.sql = fmt.Sprintf("SELECT * FROM %s WHERE %s %s %d", r, r.columns[len(items)], w.operator(), 1+w.IntN(4))
	}
	return r
}

// topN orders by every column, so that rows that tie are the same.
func (w *writer) topN(in relation) relation {
	r := w.selecting(w.some(3, w.orderable, in.columns), "FROM %s", in)
	if w.oneIn(4) {
		place := termf(types.Int, "row_number() OVER (PARTITION BY %s %s)", r.columns[0], w.ordering(r.columns))
		r = w.selecting(append(slices.Clone(r.columns), place), "FROM %s", r)
		r.sql = fmt.Sprintf("SELECT * FROM %s WHERE %s <= 2", r, r.columns[len(r.columns)-1])
		return r
	}
	r.sql += fmt.Sprintf(" %s LIMIT %d OFFSET %d", w.ordering(r.columns), w.IntN(12), pick(w.dice, 0, 0, 2))
	return r
}

func (w *writer) union(in relation) relation {
	operator := "UNION ALL"
	if !slices.ContainsFunc(in.columns, func(c term) bool { return !c.t.Orderable() }) {
		operator = pick(w.dice, operator, "UNION", "EXCEPT", "INTERSECT ALL")
	}
	return relation{fmt.Sprint(w.filter(in), " ", operator, " ", w.filter(in)), in.columns}
}

// guarded divides by a value only after something below has dropped its zeros.
func (w *writer) guarded(in relation) relation {
	x := w.like(types.Int, in.columns)
	guard := fmt.Sprintf(pick(w.dice, "WHERE %s <> 0", "JOIN range(1, 15) ON id = %s", "LEFT SEMI JOIN range(1, 15) ON id = %s"), x)
	r := w.selecting(append(slices.Clone(in.columns), termf(types.BigInt, "30 div %s", x)), "FROM %s %s", in, guard)
	r.sql = fmt.Sprintf("SELECT * FROM %s WHERE %s > 2", r, r.columns[len(in.columns)])
	return r
}

func (w *writer) condition(left, right []term) string {
	key := w.scalar(left)
	if key.t.Kind == types.KindBoolean { // too many pairs
		key = w.like(types.Int, left)
	}
	condition := fmt.Sprint(key, " ", pick(w.dice, "=", "=", "=", "<=>"), " ", w.like(key.t, right))
	if w.exprBudget = 4; w.oneIn(2) {
		condition += " AND " + w.predicate(slices.Concat(left, right))
	}
	return condition
}

func (w *writer) joinOf(left, right relation) relation {
	kind := pick(w.dice, "INNER", "INNER", "INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI")
	r := relation{fmt.Sprintf("SELECT * FROM %s %s JOIN %s ON %s", left, kind, right, w.condition(left.columns, right.columns)), left.columns}
	if kind != "SEMI" && kind != "ANTI" {
		r.columns = slices.Concat(left.columns, right.columns)
	}
	if w.oneIn(2) {
		return w.filter(r)
	}
	return r
}

func (w *writer) join(in relation) relation { return w.joinOf(in, w.relation(w.IntN(3))) }

func (w *writer) subquery(in relation) relation {
	other, key := w.relation(w.IntN(2)), w.scalar(in.columns)
	correlation := fmt.Sprint(key, " = ", w.like(key.t, other.columns))
	test := pick(w.dice,
		fmt.Sprintf("EXISTS (SELECT 1 FROM %s WHERE %s)", other, correlation),
		fmt.Sprintf("%s IN (SELECT %s FROM %s)", key, w.like(key.t, other.columns), other),
		fmt.Sprintf("(SELECT count(*) FROM %s WHERE %s) > 1", other, correlation))
	where := pick(w.dice, "", "NOT ") + test + pick(w.dice, "", "", " OR "+w.predicate(in.columns))
	return relation{fmt.Sprintf("SELECT * FROM %s WHERE %s", in, where), in.columns}
}

func (w *writer) shared(in relation) relation {
	table := w.name(nil)
	r := w.joinOf(w.filter(w.selecting(in.columns, "FROM %s", table)), w.filter(w.selecting(in.columns, "FROM %s", table)))
	// A volatile CTE is computed once, where a small one would be inlined.
	r.sql = fmt.Sprintf("WITH %s AS (SELECT * FROM %s WHERE rand() < 2) %s", table, in, r.sql)
	return r
}
