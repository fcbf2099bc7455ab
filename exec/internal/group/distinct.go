package group

import (
	"slices"

	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// feed is one of the inputs of an aggregation with DISTINCT: the plain rows, or one set of distinct ones.
type feed struct {
	mask    int   // as for Aggregate
	columns []int // of the input, keys first
	first   int   // where its other columns lie in the final aggregation's input, after its own mask
}

// withDistinct passes over in once. The arguments of each DISTINCT aggregate go, with the keys, into a
// grouping of their own, and its rows then feed the final aggregation under a mask of their own.
func withDistinct(env *pipe.Env, spec *Spec, in pipe.Stream) pipe.Stream {
	final, feeds := splitFeeds(spec)
	return func(p *pipe.Pipeline, next pipe.Next) error {
		g, sets := newGrouper(env, final), make([]*grouper, len(feeds)-1)
		defer g.close()
		for k, f := range feeds[1:] {
			sets[k] = newGrouper(env, &Spec{Types: pick(spec.Types, f.columns), Keys: len(f.columns), Progress: spec.Progress})
			defer sets[k].close()
		}
		// One pipeline serves all the inputs, so that their morsels stay in order.
		inputs := env.NewPipeline()
		toFinal := inputs.Shared(g.consumer)
		err := in(inputs, func(w *pipe.Worker) pipe.Consumer {
			var consumers []pipe.Consumer
			if plainRowsMatter(spec) {
				consumers = append(consumers, feeds[0].narrow(env, feeds[0].widen(env, final, toFinal(w))))
			}
			for k, set := range sets {
				consumers = append(consumers, feeds[k+1].narrow(env, set.consumer(w)))
			}
			return pipe.Broadcast(consumers)
		})
		for k := 0; k < len(sets) && err == nil; k++ {
			err = sets[k].results(inputs, func(w *pipe.Worker) pipe.Consumer { return feeds[k+1].widen(env, final, toFinal(w)) })
			sets[k].close()
		}
		if err != nil {
			return err
		}
		return g.results(p, next)
	}
}

// plainRowsMatter reports whether the plain rows have anything to add: an aggregate, or a group that a FILTER hides.
func plainRowsMatter(spec *Spec) bool {
	return slices.ContainsFunc(spec.Aggregates, func(a Aggregate) bool { return !a.Distinct || a.Mask != Unmasked })
}

func splitFeeds(spec *Spec) (*Spec, []*feed) {
	keyColumns := make([]int, spec.Keys)
	for i := range keyColumns {
		keyColumns[i] = i
	}
	feeds, feedOf := []*feed{{mask: Unmasked, columns: slices.Clip(keyColumns)}}, make([]*feed, len(spec.Aggregates))
	for k, a := range spec.Aggregates {
		if !a.Distinct {
			feedOf[k], feeds[0].columns = feeds[0], append(feeds[0].columns, a.Args...)
			if a.Mask != Unmasked {
				feeds[0].columns = append(feeds[0].columns, a.Mask)
			}
			continue
		}
		columns := slices.Concat(keyColumns, a.Args)
		same := slices.IndexFunc(feeds[1:], func(f *feed) bool { return f.mask == a.Mask && slices.Equal(f.columns, columns) })
		if same < 0 {
			same, feeds = len(feeds)-1, append(feeds, &feed{mask: a.Mask, columns: columns})
		}
		feedOf[k] = feeds[same+1]
	}
	final := &Spec{Types: slices.Clone(spec.Types[:spec.Keys]), Keys: spec.Keys, placed: spec.placed}
	for _, f := range feeds {
		f.first = len(final.Types) + 1
		final.Types = append(append(final.Types, types.Boolean), pick(spec.Types, f.columns[spec.Keys:])...)
	}
	for k, a := range spec.Aggregates {
		f := feedOf[k]
		moved := func(column int) int { return f.first + slices.Index(f.columns[spec.Keys:], column) }
		fed := Aggregate{Impl: a.Impl, Constants: a.Constants, Mask: f.first - 1}
		if !a.Distinct && a.Mask != Unmasked {
			fed.Mask = moved(a.Mask) // NULL in the rows of the other feeds
		}
		for _, arg := range a.Args {
			fed.Args = append(fed.Args, moved(arg))
		}
		final.Aggregates = append(final.Aggregates, fed)
	}
	return final, feeds
}

func pick[T any](all []T, positions []int) []T {
	picked := make([]T, len(positions))
	for k, i := range positions {
		picked[k] = all[i]
	}
	return picked
}

// narrow passes on the feed's rows and columns of the input.
func (f *feed) narrow(env *pipe.Env, push pipe.Consumer) pipe.Consumer {
	a, cols := env.Arena(), make([]*vector.Vector, len(f.columns))
	return func(b vector.Batch) error {
		if a.Reset(); f.mask != Unmasked {
			b.Rows = maskedRows(a, b.Cols[f.mask], b.Rows)
		}
		for k, i := range f.columns {
			cols[k] = b.Cols[i]
		}
		if b.Cols = cols; len(b.Rows) == 0 {
			return nil
		}
		return push(b)
	}
}

// widen passes the feed's rows on as input of the final aggregation: NULL in the other feeds' columns.
func (f *feed) widen(env *pipe.Env, final *Spec, push pipe.Consumer) pipe.Consumer {
	a, cols, yes := env.Arena(), make([]*vector.Vector, len(final.Types)), expr.Bool(true).Value
	var nulls []*vector.Vector
	return func(b vector.Batch) error {
		if a.Reset(); nulls == nil || nulls[0].Len < b.Len {
			nulls = nulls[:0]
			for _, t := range final.Types {
				nulls = append(nulls, vector.Nulls(nil, t, b.Len))
			}
		}
		for i := range cols {
			cols[i] = nulls[i].Slice(a, 0, b.Len)
		}
		copy(cols, b.Cols[:final.Keys])
		copy(cols[f.first:], b.Cols[final.Keys:])
		cols[f.first-1], b.Cols = vector.Repeat(a, yes, 0, b.Len), cols
		return push(b)
	}
}
