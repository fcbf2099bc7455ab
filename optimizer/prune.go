package optimizer

import (
	"slices"

	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/plan"
	"github.com/nestql/nestql/internal/source"
	"github.com/nestql/nestql/internal/types"
)

// pruneColumns is the one pass of demand, from the top of the plan down. It removes the columns,
// aggregates, window functions, parts of structs and joins that nothing uses, and tells each scan which
// leaves are needed. It runs first, so that the other rules meet less.
var pruneColumns = pass("ColumnPruning", func(_ *run, root plan.Node) plan.Node { return (&pruner{}).pruneRoot(root) })

// narrowToDemand is pruneColumns again, after the other rules. It also narrows calls such as from_json,
// which until then must stay equal to be shared.
var narrowToDemand = pass("ColumnPruning", func(_ *run, root plan.Node) plan.Node {
	return (&pruner{narrowsCalls: true}).pruneRoot(root)
})

// pruneWholeColumns cannot be turned off, because the columns that a JSON or CSV scan reads decide which
// records it takes for corrupt.
var pruneWholeColumns = pass("RequiredColumnPruning", func(_ *run, root plan.Node) plan.Node {
	return (&pruner{readsWholeColumns: true}).pruneRoot(root)
})

// pruner has one map of demands for the whole plan. IDs are unique and a node is visited before its
// inputs, so a column's demand is complete when the node that defines it is reached.
type pruner struct {
	narrowsCalls, readsWholeColumns bool

	demands expr.Demands
	read    map[*plan.Table]bool
}

func (p *pruner) pruneRoot(root plan.Node) plan.Node {
	p.demands, p.read = expr.Demands{}, map[*plan.Table]bool{}
	return p.pruneWhole(root)
}

func (p *pruner) pruneWhole(n plan.Node) plan.Node {
	columns := n.Output()
	p.demands.AddAll(expr.Exprs(columns), types.Whole)
	return p.pruneTo(n, columns)
}

// pruneTo is prune for a parent that takes its columns by position.
func (p *pruner) pruneTo(n plan.Node, columns []*expr.Column) plan.Node {
	pruned := p.prune(n)
	if project, ok := n.(*plan.Project); ok && pruned == project.Input && sameColumns(project.Output(), columns) && !sameColumns(pruned.Output(), columns) {
		return n
	}
	return exactly(pruned, columns)
}

// prune returns a node with at least the demanded columns of n, in any order.
func (p *pruner) prune(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Scan:
		return p.scan(n)
	case *plan.Project:
		return p.project(n)
	case *plan.Aggregate:
		return p.aggregate(n)
	case *plan.Window:
		return p.window(n)
	case *plan.Generate:
		needs := make([]*types.Demand, len(n.Columns))
		for i, column := range n.Columns {
			needs[i] = p.demands[column.ID]
		}
		return p.computing(n, n.Generator.InputDemand(needs))
	case *plan.Values:
		if columns, rows, changed := p.table(n.Columns, n.Rows); changed {
			return &plan.Values{Columns: columns, Rows: rows}
		}
		return n
	case *plan.Expand:
		if columns, rows, changed := p.table(n.Columns, n.Projections); changed {
			n = &plan.Expand{Input: n.Input, Columns: columns, Projections: rows}
		}
		return plan.MapInputs(n, p.prune)
	case *plan.Union:
		return p.union(n)
	case *plan.Join:
		if p.isIdle(n) {
			return p.prune(n.Left)
		}
	case *plan.With:
		return p.with(n)
	case *plan.Reference:
		return p.reference(n)
	case *plan.Recursive:
		return plan.MapInputs(n, p.pruneWhole)
	}
	return p.computing(n, types.Whole)
}

// computing prunes below a node that needs this much of each of its expressions.
func (p *pruner) computing(n plan.Node, need *types.Demand) plan.Node {
	return plan.MapInputs(n.MapExprs(func(e expr.Expr) expr.Expr { return p.use(e, need) }), p.prune)
}

// use records what e needs, and returns it without the parts that need leaves out.
func (p *pruner) use(e expr.Expr, need *types.Demand) expr.Expr {
	if expr.Any(e, p.canNarrow) {
		e = p.narrow(e, need)
	}
	p.demands.Add(e, need)
	return e
}

func (p *pruner) canNarrow(e expr.Expr) bool {
	call, ok := e.(*expr.Call)
	return ok && (call.Name == expr.NamedStruct || p.narrowsCalls && call.Impl.Narrow != nil)
}

func (p *pruner) narrow(e expr.Expr, need *types.Demand) expr.Expr {
	if isLeaf(e) {
		return e
	}
	call, _ := e.(*expr.Call)
	if call != nil && p.narrowsCalls && call.Impl.Narrow != nil && need != types.Whole {
		e = call.Impl.Narrow(call, need)
	}
	i, needs := -1, expr.ChildDemands(e, need)
	return expr.MapChildren(e, func(child expr.Expr) expr.Expr {
		if i++; call != nil && call.Name == expr.NamedStruct && need.Child(i) == nil && !isLiteral(child) {
			return expr.Null(child.Type())
		}
		return p.narrow(child, needs[i])
	})
}

func (p *pruner) isUsed(column *expr.Column) bool { return p.demands[column.ID] != nil }

// used returns the items that something uses, narrowed, and records what they need.
func (p *pruner) used(items []plan.Item) []plan.Item {
	kept := make([]plan.Item, 0, len(items))
	for _, item := range items {
		if p.isUsed(item.Column) {
			kept = append(kept, plan.Item{Column: item.Column, Expr: p.use(item.Expr, p.demands[item.Column.ID])})
		}
	}
	return kept
}

// project drops a projection that computes nothing: the executor carries no column that nothing uses.
func (p *pruner) project(n *plan.Project) plan.Node {
	items := p.used(n.Items)
	switch input := p.prune(n.Input); {
	case all(items, passesOn):
		return input
	case input != n.Input || !slices.Equal(items, n.Items):
		return &plan.Project{Input: input, Items: items}
	}
	return n
}

func (p *pruner) aggregate(n *plan.Aggregate) plan.Node {
	aggregates := p.used(n.Aggregates)
	if len(aggregates) == 0 && len(n.Keys) == 0 {
		return plan.OneRow()
	}
	p.demands.AddAll(plan.ExprsOf(n.Keys), types.Whole)
	if !slices.Equal(aggregates, n.Aggregates) {
		n = &plan.Aggregate{Input: n.Input, Keys: n.Keys, Aggregates: aggregates}
	}
	return plan.MapInputs(n, p.prune)
}

func (p *pruner) window(n *plan.Window) plan.Node {
	var functions []plan.WindowFunction
	for _, f := range n.Functions {
		if p.isUsed(f.Column) {
			f.Expr = p.use(f.Expr, p.demands[f.Column.ID])
			functions = append(functions, f)
			for _, bound := range []expr.Bound{f.Frame.Start, f.Frame.End} {
				if bound.Value != nil {
					p.demands.Add(bound.Value, types.Whole)
				}
			}
		}
	}
	if len(functions) == 0 {
		return p.prune(n.Input)
	}
	p.demands.AddAll(n.PartitionBy, types.Whole)
	for _, key := range n.OrderBy {
		p.demands.Add(key.Expr, types.Whole)
	}
	if !slices.Equal(functions, n.Functions) {
		n = plan.Edit(n, func(w *plan.Window) { w.Functions = functions })
	}
	return plan.MapInputs(n, p.prune)
}

// positions returns where the columns that something uses are.
func (p *pruner) positions(columns []*expr.Column) (used []int) {
	for i, column := range columns {
		if p.isUsed(column) {
			used = append(used, i)
		}
	}
	return used
}

func pick[T any](items []T, positions []int) []T {
	picked := make([]T, len(positions))
	for k, i := range positions {
		picked[k] = items[i]
	}
	return picked
}

// table prunes rows of expressions, one for each column.
func (p *pruner) table(columns []*expr.Column, rows [][]expr.Expr) (_ []*expr.Column, pruned [][]expr.Expr, changed bool) {
	used := p.positions(columns)
	pruned = make([][]expr.Expr, len(rows))
	for r, row := range rows {
		pruned[r] = pick(row, used)
		for k, i := range used {
			pruned[r][k] = p.use(row[i], p.demands[columns[i].ID])
		}
		changed = changed || !slices.Equal(pruned[r], row)
	}
	return pick(columns, used), pruned, changed || len(used) < len(columns)
}

func (p *pruner) union(n *plan.Union) plan.Node {
	used := p.positions(n.Columns)
	if len(used) < len(n.Columns) {
		n = &plan.Union{Branches: n.Branches, Columns: pick(n.Columns, used)}
	}
	return plan.MapInputs(n, func(branch plan.Node) plan.Node {
		columns := pick(branch.Output(), used)
		for i, column := range columns {
			p.demands.Add(column, p.demands[n.Columns[i].ID])
		}
		return p.pruneTo(branch, columns)
	})
}

// isIdle reports whether a join gives each left row once, and nothing uses what it adds.
func (p *pruner) isIdle(j *plan.Join) bool {
	switch j.Kind {
	case plan.Mark:
		return !p.isUsed(j.Mark)
	case plan.Single, plan.LeftOuter:
		return !slices.ContainsFunc(j.Right.Output(), p.isUsed) && (j.Kind == plan.Single || matchesAtMostOnce(j))
	}
	return false
}

func matchesAtMostOnce(j *plan.Join) bool {
	groups, ok := j.Right.(*plan.Aggregate)
	if !ok {
		return makesAtMost(j.Right, 1)
	}
	keys, _ := j.Keys(j.Conjuncts)
	return all(groups.Keys, func(group plan.Item) bool {
		return slices.ContainsFunc(keys, func(key plan.JoinKey) bool { return expr.Equal(key.Right, group.Column) })
	})
}

func (p *pruner) with(n *plan.With) plan.Node {
	body := p.prune(n.Body)
	if !p.read[n.Table] {
		return body
	}
	used, _ := expr.Partition(n.Definition.Output(), p.isUsed)
	if definition := p.pruneTo(n.Definition, used); definition != n.Definition || body != n.Body {
		return &plan.With{Table: n.Table, Definition: definition, Body: body}
	}
	return n
}

func (p *pruner) reference(n *plan.Reference) plan.Node {
	p.read[n.Table] = true
	used := p.positions(n.Columns)
	for _, i := range used {
		p.demands[n.From[i]] = p.demands[n.From[i]].Union(p.demands[n.Columns[i].ID])
	}
	if len(used) == len(n.Columns) {
		return n
	}
	return &plan.Reference{Table: n.Table, Columns: pick(n.Columns, used), From: pick(n.From, used)}
}

func (p *pruner) scan(n *plan.Scan) plan.Node {
	n = p.computing(n, types.Whole).(*plan.Scan)
	var columns []source.Column
	changed := false
	for _, column := range n.Columns {
		need := p.demands[column.ID]
		if need != nil && (p.readsWholeColumns || need.Covers(column.DataType)) {
			need = types.Whole
		}
		changed = changed || !sameDemand(need, column.Demand, column.DataType)
		if column.Demand = need; need != nil {
			columns = append(columns, column)
		}
	}
	if !changed {
		return n
	}
	return plan.Edit(n, func(s *plan.Scan) { s.Columns = columns })
}

func sameDemand(a, b *types.Demand, t *types.Type) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	for i, field := range t.Fields {
		if !sameDemand(a.Child(i), b.Child(i), field.Type) {
			return false
		}
	}
	return true
}
