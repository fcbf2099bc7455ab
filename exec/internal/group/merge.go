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
	overlaps, err := g.locate(second, first)
	if err != nil {
		return err
	}
	err = g.env.Parallel(len(first.states), func(_, k int) error {
		a, state, other := g.env.Arena(), first.states[k].(expr.Merger), second.states[k].(expr.Merger)
		for _, o := range overlaps {
			if a.Reset(); len(o.shared) == 0 {
				continue
			}
			if err := state.Merge(a, o.into, other, o.shared); err != nil {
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
	arenas := g.env.Arenas()
	return p.Generate(len(overlaps), next, func(w *pipe.Worker, i int, emit pipe.Consumer) error {
		only := overlaps[i].only
		return g.env.Emit(arenas[w.Index], 0, len(only), emit, func(a *vector.Arena, start, n int) (vector.Batch, error) {
			return second.resultOf(a, only[start:start+n])
		})
	})
}

// overlap sorts a run of one table's groups by whether another table has their keys.
type overlap struct {
	shared, into []int32 // the groups that both have, by their numbers in the one and in the other
	only         []int32
}

// overlapOf takes what Find gave for groups, and overwrites both.
func overlapOf(a *vector.Arena, groups, found []int32) overlap {
	only, shared, alone := vector.Uninit[int32](a, len(groups)), 0, 0
	for k, group := range groups {
		match := found[k]
		groups[shared], found[shared], only[alone] = group, match, group
		if match == keys.Absent {
			alone++
		}
		shared = k + 1 - alone
	}
	return overlap{slices.Clone(groups[:shared]), slices.Clone(found[:shared]), slices.Clone(only[:alone])}
}

// locate looks for the groups of t in other.
func (g *grouper) locate(t, other *table) ([]overlap, error) {
	n, arenas, indexes := t.index.Len(), g.env.Arenas(), make([]keys.Index, g.env.Threads)
	for i := range indexes {
		indexes[i] = other.index.Fork()
	}
	sieve := keys.NewSieve(t.index, other.index)
	if sieve != nil {
		if err := g.env.Parallel(sieve.Parts(), func(_, part int) error { sieve.Sift(part); return nil }); err != nil {
			return nil, err
		}
	}
	overlaps := make([]overlap, (n+mergeBatch-1)/mergeBatch)
	return overlaps, g.env.Parallel(len(overlaps), func(thread, i int) error {
		a, start := arenas[thread], i*mergeBatch
		a.Reset()
		groups := sequence(a, start, min(mergeBatch, n-start))
		cols := t.keysOf(a, groups)
		if len(cols) == 1 { // no entry of its dictionary comes twice
			cols[0] = cols[0].Flat(a)
		}
		found, rows := vector.Uninit[int32](a, len(groups)), vector.AllRows(len(groups))
		if sieve != nil {
			rows = sieve.Suspects(a, start, len(groups))
			vector.Fill(found, keys.Absent)
		}
		indexes[thread].Find(a, cols, rows, found)
		overlaps[i] = overlapOf(a, groups, found)
		return nil
	})
}
