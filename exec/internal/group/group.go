// Package group is the hash aggregation.
package group

import (
	"slices"

	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// Spec describes an aggregation of batches that hold its keys, then what its aggregates take.
// Its output is the keys, then the aggregates.
type Spec struct {
	Types      []*types.Type
	Keys       int
	Aggregates []Aggregate
	// Progress, if set, estimates the share of the input that has come, from 0 to 1.
	Progress func() float64

	placed bool // by withPlaces
}

// Aggregate is one aggregate function, with the positions of its inputs.
type Aggregate struct {
	Impl      expr.AggregateImpl
	Args      []int
	Constants pipe.Constants
	Mask      int // a boolean column that picks its rows, or Unmasked
	Distinct  bool
}

// Unmasked is the Mask of an aggregate that takes every row.
const Unmasked = -1

// Mergeable reports whether a group's states can be built in parts.
func (s *Spec) Mergeable() bool { return !slices.ContainsFunc(s.Aggregates, Aggregate.needsOrder) }

func (g Aggregate) needsOrder() bool {
	_, merges := g.Impl.New().(expr.Merger)
	return !merges || g.Impl.Ordered
}

// rowsOf returns the rows of b that the aggregate takes.
func (g Aggregate) rowsOf(a *vector.Arena, b vector.Batch) vector.Rows {
	if g.Mask == Unmasked {
		return b.Rows
	}
	return maskedRows(a, b.Cols[g.Mask], b.Rows)
}

// HasDistinct reports whether any aggregate takes distinct values.
func (s *Spec) HasDistinct() bool {
	return slices.ContainsFunc(s.Aggregates, func(a Aggregate) bool { return a.Distinct })
}

// Stream returns the aggregation of in.
func Stream(env *pipe.Env, spec *Spec, in pipe.Stream) pipe.Stream {
	if placed := spec.withPlaces(); placed != nil {
		spec, in = placed, withMorsels(env, in)
	}
	if spec.HasDistinct() {
		return withDistinct(env, spec, in)
	}
	return func(p *pipe.Pipeline, next pipe.Next) error {
		g := newGrouper(env, spec)
		defer g.close()
		if err := env.Drain(in, g.consumer); err != nil {
			return err
		}
		return g.results(p, next)
	}
}
