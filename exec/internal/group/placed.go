package group

import (
	"math"
	"slices"

	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/internal/sqlerr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// withPlaces returns a mergeable spec for input whose last column is each row's morsel, or nil if that
// would not make it one. Then first and its kin need not keep the rows.
func (s *Spec) withPlaces() *Spec {
	placed := *s
	placed.Types, placed.Aggregates = append(slices.Clip(s.Types), types.Int), slices.Clone(s.Aggregates)
	for k, a := range s.Aggregates {
		if a.Impl.TakesPlaces && !a.Distinct {
			a.Impl.Ordered, a.Args = false, append(slices.Clip(a.Args), len(s.Types))
			placed.Aggregates[k], placed.placed = a, true
		}
	}
	if !placed.placed || !placed.Mergeable() {
		return nil
	}
	return &placed
}

func withMorsels(env *pipe.Env, in pipe.Stream) pipe.Stream {
	return func(p *pipe.Pipeline, next pipe.Next) error {
		return in(p, func(w *pipe.Worker) pipe.Consumer {
			a, push := env.Arena(), next(w)
			return func(b vector.Batch) error {
				if w.Morsel >= math.MaxInt32 { // a wider place would slow the rows that are put aside
					return sqlerr.LimitExceeded.New("The input of first, last or any_value has more than %d parts.", math.MaxInt32)
				}
				a.Reset()
				places := vector.Uninit[int32](a, b.Len)
				vector.Fill(places, int32(w.Morsel))
				b.Cols = append(append(a.Vectors(len(b.Cols) + 1)[:0], b.Cols...), vector.Of(a, types.Int, places...))
				return push(b)
			}
		})
	}
}
