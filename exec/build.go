package exec

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/internal/eval"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/job"
	"github.com/nestql/nestql/internal/plan"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// builder turns a plan into streams.
type builder struct {
	ctx        context.Context
	options    job.Options
	tables     map[*plan.Table]*sharedTable
	conditions runtimeConditions
	// lastFilters come from boundOnScan, and each is taken when its scan is built.
	lastFilters map[*plan.Scan]expr.Expr
}

// relation is a node ready to run, and the columns of its batches.
type relation struct {
	stream  pipe.Stream
	columns []*expr.Column
}

func (b *builder) env(n plan.Node) *pipe.Env {
	env := &pipe.Env{Options: b.options, Context: b.ctx, Metrics: &plan.Metrics{}}
	if b.options.Profile != nil {
		env.Metrics = b.options.Profile.Of(n)
	}
	return env
}

// build readies n for its parent. The relation has at least the needed columns, and computes or copies
// no others.
func (b *builder) build(n, parent plan.Node, needed expr.ColumnSet) relation {
	r := b.operator(n, needed)
	if b.options.Profile == nil {
		return r
	}
	mine, parents, in := b.options.Profile.Of(n), &plan.Metrics{}, r.stream
	if parent != nil {
		parents = b.options.Profile.Of(parent)
	}
	r.stream = func(p *pipe.Pipeline, next pipe.Next) error {
		return in(p, func(w *pipe.Worker) pipe.Consumer {
			push := next(w)
			return func(batch vector.Batch) error {
				mine.Rows.Add(int64(len(batch.Rows)))
				w.Charge(mine)
				defer w.Charge(parents)
				return push(batch)
			}
		})
	}
	return r
}

func (b *builder) operator(n plan.Node, needed expr.ColumnSet) relation {
	switch n := n.(type) {
	case *plan.Scan:
		return b.scan(n)
	case *plan.Values:
		return b.values(n, needed)
	case *plan.Project:
		items := neededItems(n.Items, needed)
		return relation{b.project(n.Input, n, plan.ExprsOf(items)), plan.ColumnsOf(items)}
	case *plan.Filter:
		return filter(b.env(n), b.build(n.Input, n, with(needed, n.Conjuncts...)), n.Conjuncts)
	case *plan.Generate:
		return b.generate(n, needed)
	case *plan.Expand:
		return b.expand(n, needed)
	case *plan.Limit:
		return b.limit(n, needed)
	case *plan.Union:
		return b.union(n, needed)
	case *plan.Aggregate:
		return b.aggregate(n, needed)
	case *plan.Sort:
		return b.sort(n, needed)
	case *plan.Window:
		return b.window(n, needed)
	case *plan.Join:
		return b.join(n, needed)
	case *plan.With:
		return b.with(n, needed)
	case *plan.Recursive:
		return b.recursive(n)
	case *plan.Reference:
		return b.reference(n, needed)
	}
	panic(fmt.Sprintf("a %T cannot be run", n))
}

// project returns the stream whose batches hold exactly these expressions over n.
func (b *builder) project(n, parent plan.Node, exprs []expr.Expr) pipe.Stream {
	in := b.build(n, parent, expr.Columns(exprs...))
	if slices.EqualFunc(exprs, in.columns, func(e expr.Expr, c *expr.Column) bool { return expr.Equal(e, c) }) {
		return in.stream
	}
	layout := eval.LayoutOf(in.columns)
	if slices.ContainsFunc(exprs, wantsOrder) {
		in.stream = limited(b.env(n), in.stream, 0, plan.NoLimit)
	}
	return b.env(n).Map(in.stream, func() pipe.Step { return projection(exprs, layout) })
}

func projection(exprs []expr.Expr, layout eval.Layout) pipe.Step {
	list := eval.CompileAll(exprs, layout)
	return func(a *vector.Arena, batch vector.Batch) (_ vector.Batch, err error) {
		batch.Cols, err = list.Eval(a, batch)
		return batch, err
	}
}

func wantsOrder(e expr.Expr) bool {
	return expr.Any(e, func(part expr.Expr) bool {
		call, ok := part.(*expr.Call)
		return ok && call.Impl.InOrder
	})
}

func filter(env *pipe.Env, in relation, conjuncts []expr.Expr) relation {
	layout := eval.LayoutOf(in.columns)
	return relation{env.Map(in.stream, func() pipe.Step {
		condition := eval.Compile(expr.And(conjuncts...), layout)
		return func(a *vector.Arena, batch vector.Batch) (_ vector.Batch, err error) {
			// Kernels on a dense batch run over all its rows, so a sparse one is worth compacting.
			if batch.Rows, err = condition.Select(a, batch); err == nil && len(batch.Rows) > 0 && 8*len(batch.Rows) < batch.Len {
				batch = batch.Compact(a)
			}
			return batch, err
		}
	}), in.columns}
}

// with returns needed and the columns of exprs.
func with(needed expr.ColumnSet, exprs ...expr.Expr) expr.ColumnSet {
	more := expr.Columns(exprs...)
	maps.Copy(more, needed)
	return more
}

func neededItems(items []plan.Item, needed expr.ColumnSet) []plan.Item {
	return slices.DeleteFunc(slices.Clone(items), func(item plan.Item) bool { return !needed.Has(item.Column.ID) })
}

// neededOf returns those of columns that are needed, and their positions.
func neededOf(columns []*expr.Column, needed expr.ColumnSet) (kept []*expr.Column, positions []int) {
	for i, column := range columns {
		if needed.Has(column.ID) {
			kept, positions = append(kept, column), append(positions, i)
		}
	}
	return kept, positions
}

func pick[T any](all []T, positions []int) []T {
	picked := make([]T, len(positions))
	for k, i := range positions {
		picked[k] = all[i]
	}
	return picked
}

// inputs collects the expressions that an operator wants computed for it, each once.
type inputs struct {
	exprs     []expr.Expr
	positions expr.Map[int]
}

// push adds e at the next position, even if it is there already, as a key must be.
func (in *inputs) push(e expr.Expr) int {
	if _, known := in.positions.Get(e); !known {
		in.positions.Add(e, len(in.exprs))
	}
	in.exprs = append(in.exprs, e)
	return len(in.exprs) - 1
}

// of returns the position of e, or -1 for a nil one.
func (in *inputs) of(e expr.Expr) int {
	if e == nil {
		return -1
	}
	if position, known := in.positions.Get(e); known {
		return position
	}
	return in.push(e)
}

func (in *inputs) ofAll(exprs []expr.Expr) []int {
	positions := make([]int, len(exprs))
	for i, e := range exprs {
		positions[i] = in.of(e)
	}
	return positions
}

// arguments returns the positions of a call's arguments, but for the literals that end them after the first.
func (in *inputs) arguments(args []expr.Expr) (_ []int, constants pipe.Constants) {
	for ; len(args) > 1; args = args[:len(args)-1] {
		literal, ok := args[len(args)-1].(*expr.Literal)
		if !ok {
			break
		}
		constants = slices.Insert(constants, 0, literal.Value)
	}
	return in.ofAll(args), constants
}

func typesOf(exprs []expr.Expr) []*types.Type {
	ts := make([]*types.Type, len(exprs))
	for i, e := range exprs {
		ts[i] = e.Type()
	}
	return ts
}
