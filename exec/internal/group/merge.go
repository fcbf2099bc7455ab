package group

import (
	"cmp"
	"slices"

	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/keys"
	"github.com/nestql/nestql/internal/vector"
)

// mergeAll merges the workers' tables in pairs, the smaller into the larger, until one is left, or two
// that are too large for one thread to merge.
func (g *grouper) mergeAll(tables []*table) ([]*table, error) {
	if len(tables) == 0 {
		return []*table{g.spec.newTable(g.env.Arena())}, nil
	}
	slices.SortStableFunc(tables, func(a, b *table) int { return cmp.Compare(b.index.Len(), a.index.Len()) })
	for len(tables) > 2 || len(tables) == 2 && tables[1].index.Len() <= 4*g.env.BatchRows {
		kept := (len(tables) + 1) / 2
		err := g.env.Parallel(len(tables)-kept, func(_, i int) error {
			return tables[i].merge(tables[kept+i], vector.AllRows(tables[kept+i].index.Len()))
		})
		if err != nil {
			return nil, err
		}
		clear(tables[kept:])
		tables = tables[:kept]
	}
	return tables, nil
}

// resultsOfTwo pushes the groups of two tables, and makes neither grow: the groups that both have are merged
// into the first, and the rest of the second come out on their own.
func (g *grouper) resultsOfTwo(p *pipe.Pipeline, next pipe.Next, first, second *table) error {
	into, err := g.locate(second, first)
	if err != nil {
		return err
	}
	shared, only := vector.Uninit[int32](nil, len(into))[:0], make([]int32, 0, len(into))
	for group, match := range into {
		if match == keys.Absent {
			only = append(only, int32(group))
		} else {
			into[len(shared)], shared = match, append(shared, int32(group))
		}
	}
	err = g.env.Parallel(len(first.states), func(_, k int) error {
		a, state, other := g.env.Arena(), first.states[k].(expr.Merger), second.states[k].(expr.Merger)
		for start := 0; start < len(shared); start += mergeBatch {
			a.Reset()
			end := min(start+mergeBatch, len(shared))
			if err := state.Merge(a, into[start:end], other, shared[start:end]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	next = p.Shared(next)
	if err := g.env.Spread(p, first.index.Len(), next, first.result); err != nil {
		return err
	}
	return g.env.Spread(p, len(only), next, func(a *vector.Arena, start, n int) (vector.Batch, error) {
		return second.resultOf(a, only[start:start+n])
	})
}

// locate returns, for each group of t, the group of other with the same key, or keys.Absent.
func (g *grouper) locate(t, other *table) ([]int32, error) {
	n, arenas, indexes := t.index.Len(), g.env.Arenas(), make([]keys.Index, g.env.Threads)
	for i := range indexes {
		indexes[i] = other.index.Fork()
	}
	found := vector.Uninit[int32](nil, n)
	return found, g.env.Parallel((n+mergeBatch-1)/mergeBatch, func(thread, i int) error {
		a, start := arenas[thread], i*mergeBatch
		a.Reset()
		groups := sequence(a, start, min(mergeBatch, n-start))
		cols := t.keysOf(a, groups)
		if len(cols) == 1 { // no entry of its dictionary comes twice
			cols[0] = cols[0].Flat(a)
		}
		indexes[thread].Find(a, cols, vector.AllRows(len(groups)), found[start:start+len(groups)])
		return nil
	})
}
