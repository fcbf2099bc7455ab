// Package exec runs plans as parallel pipelines over batches.
package exec

import (
	"cmp"
	"context"
	"runtime"

	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/job"
	"github.com/nestql/nestql/internal/plan"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/vector"
)

// defaultBatchRows keeps the vectors of a pipeline within a core's own cache.
const defaultBatchRows = 4096

// Run passes the rows of root to emit in order, one call at a time. The batches are borrowed.
func Run(ctx context.Context, root plan.Node, options job.Options, emit func(vector.Batch) error) (err error) {
	defer sqlerr.Recover(&err)
	b := newBuilder(ctx, options)
	return b.env(root).InOrder(b.root(root), emit)
}

// RunInto passes the rows of root to a sink from many workers at once, as for a write.
func RunInto(ctx context.Context, root plan.Node, options job.Options, sink job.Sink) (err error) {
	defer sqlerr.Recover(&err)
	b := newBuilder(ctx, options)
	env := b.env(root)
	writers := make([]job.Writer, env.Threads)
	err = env.Drain(b.root(root), func(w *pipe.Worker) pipe.Consumer {
		writer := sink.NewWriter()
		writers[w.Index] = writer
		return env.Bounded(func(b vector.Batch) error { return writer.Write(w.Morsel, b) })
	})
	if err != nil {
		return err
	}
	return env.Parallel(len(writers), func(_, i int) error {
		if writers[i] == nil {
			return nil
		}
		return writers[i].Close()
	})
}

func newBuilder(ctx context.Context, options job.Options) *builder {
	options.Threads = cmp.Or(options.Threads, runtime.GOMAXPROCS(0))
	options.BatchRows = cmp.Or(options.BatchRows, defaultBatchRows)
	if options.Warn == nil {
		options.Warn = func(string) {}
	}
	return &builder{ctx: ctx, lastFilters: map[*plan.Scan]expr.Expr{}, options: options, tables: map[*plan.Table]*sharedTable{}}
}

func (b *builder) root(n plan.Node) pipe.Stream {
	return b.project(n, nil, expr.Exprs(n.Output()))
}
