package exec

import (
	"cmp"
	"slices"

	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/internal/eval"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/plan"
	"github.com/nestql/nestql/internal/skip"
	"github.com/nestql/nestql/internal/source"
	"github.com/nestql/nestql/internal/vector"
)

func (b *builder) scan(n *plan.Scan) relation {
	env := b.env(n)
	request := &source.Request{
		Columns: n.Columns, Filters: n.Filters, Limit: n.Limit, Skip: func() []*skip.Condition { return b.conditions.of(n) },
		BatchRows: env.BatchRows, Threads: env.Threads, Memory: env.Memory, Counters: &env.Metrics.Scan, Warn: env.Warn,
	}
	if last := b.lastFilters[n]; last != nil {
		request.Filters = append(slices.Clip(n.Filters), last)
		delete(b.lastFilters, n)
	}
	r := relation{columns: n.Output(), stream: func(p *pipe.Pipeline, next pipe.Next) error {
		scan, err := n.Source.Scan(b.ctx, request)
		if err != nil {
			return err
		}
		err = p.Drive(env.Threads, func(*pipe.Worker) source.Reader { return scan.NewReader() }, next)
		return cmp.Or(err, scan.Close())
	}}
	if len(n.Filters) == 0 || n.Source.Info().AppliesFilters {
		return r
	}
	request.Filters, request.Limit = nil, 0
	return filter(env, r, n.Filters)
}

func (b *builder) values(n *plan.Values, needed expr.ColumnSet) relation {
	env := b.env(n)
	columns, positions := neededOf(n.Columns, needed)
	slice := func(a *vector.Arena, start, count int) (vector.Batch, error) {
		cols := a.Vectors(len(columns))
		for k, position := range positions {
			cols[k] = vector.New(a, columns[k].DataType, 0)
			for _, row := range n.Rows[start : start+count] {
				v, err := cell(a, row[position])
				if err != nil {
					return vector.Batch{}, err
				}
				cols[k].Append(a, v, vector.AllRows(1))
			}
		}
		return vector.NewBatch(count, cols...), nil
	}
	return relation{pipe.Serial(func(emit pipe.Consumer) error { return env.Emit(env.Arena(), 0, len(n.Rows), emit, slice) }), columns}
}

func cell(a *vector.Arena, e expr.Expr) (*vector.Vector, error) {
	if literal, ok := e.(*expr.Literal); ok {
		return literal.Value, nil
	}
	return eval.Compile(e, nil).Eval(a, vector.NewBatch(1))
}
