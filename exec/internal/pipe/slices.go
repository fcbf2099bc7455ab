package pipe

import (
	"errors"

	"github.com/nestql/nestql/internal/plan"
	"github.com/nestql/nestql/internal/vector"
)

// batchesPerMorsel sizes the morsels of rows that are already in memory.
const batchesPerMorsel = 8

// Slicer returns the n rows from start of something in memory.
type Slicer func(a *vector.Arena, start, n int) (vector.Batch, error)

// Spread pushes rows that are in memory through all the workers of p.
func (e *Env) Spread(p *Pipeline, rows int, next Next, slice Slicer) error {
	size, arenas := e.BatchRows*batchesPerMorsel, e.Arenas()
	if rows > size && e.Threads > 1 { // a few for each worker, so that they finish together
		size = e.BatchRows * min(batchesPerMorsel, 1+rows/e.BatchRows/(8*e.Threads))
	}
	return p.Generate((rows+size-1)/size, next, func(w *Worker, morsel int, emit Consumer) error {
		return e.Emit(arenas[w.Index], morsel*size, min(rows, (morsel+1)*size), emit, slice)
	})
}

// Emit passes the rows from start up to end to emit, in batches. It resets a for each.
func (e *Env) Emit(a *vector.Arena, start, end int, emit Consumer, slice Slicer) error {
	for ; start < end; start += e.BatchRows {
		a.Reset()
		b, err := slice(a, start, min(e.BatchRows, end-start))
		if err == nil && len(b.Rows) > 0 {
			err = emit(b)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Arenas returns an arena for each thread.
func (e *Env) Arenas() []*vector.Arena {
	arenas := make([]*vector.Arena, e.Threads)
	for i := range arenas {
		arenas[i] = e.Arena()
	}
	return arenas
}

// Step makes one batch of another, in memory from an arena that is reset for each.
type Step func(a *vector.Arena, b vector.Batch) (vector.Batch, error)

// Map returns the stream of what each worker's step makes of each batch.
func (e *Env) Map(in Stream, newStep func() Step) Stream {
	return func(p *Pipeline, next Next) error {
		return in(p, func(w *Worker) Consumer { return e.Apply(e.Arena(), newStep(), next(w)) })
	}
}

// Ordered returns the stream of one morsel, to which step passes on what it wants of the batches of in. The
// input runs on all threads, and its batches come in order, until step returns enough.
func (e *Env) Ordered(in Stream, newStep func(emit Consumer) Consumer, enough error) Stream {
	return func(p *Pipeline, next Next) error {
		return p.Generate(1, next, func(w *Worker, _ int, emit Consumer) error {
			err := e.InOrder(in, newStep(func(b vector.Batch) error {
				w.Charge(&plan.Metrics{}) // it has only been waiting
				return emit(b)
			}))
			if errors.Is(err, enough) {
				return nil
			}
			return err
		})
	}
}

// Serial returns the stream of one morsel, whose batches produce makes.
func Serial(produce func(emit Consumer) error) Stream {
	return func(p *Pipeline, next Next) error {
		return p.Generate(1, next, func(_ *Worker, _ int, emit Consumer) error { return produce(emit) })
	}
}

// Broadcast returns the consumer that passes each batch to all of consumers.
func Broadcast(consumers []Consumer) Consumer {
	return func(b vector.Batch) error {
		for _, push := range consumers {
			if err := push(b); err != nil {
				return err
			}
		}
		return nil
	}
}
