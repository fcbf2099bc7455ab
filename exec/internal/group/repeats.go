package group

import (
	"slices"

	"github.com/nestql/nestql/exec/internal/pipe"
	"github.com/nestql/nestql/internal/keys"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// sifter spares collect_set from keeping every row. A row that brings any set a value which the worker has not
// seen is put aside, in order. The others matter only to the states that merge, in the worker's table.
type sifter struct {
	*table
	seen []keys.Index // of groups and values, by aggregate; nil for those that merge
}

// sifting returns the consumer of a worker whose states do not all merge.
func (g *grouper) sifting(w *pipe.Worker, putAside pipe.Consumer) pipe.Consumer {
	if slices.ContainsFunc(g.spec.Aggregates, func(a Aggregate) bool { return a.needsOrder() && !a.Impl.IgnoresRepeats }) {
		return putAside
	}
	s, rows, reserved := newSifter(g.spec, g.env.Arena()), 0, int64(0)
	g.tables[w.Index] = s.table
	return g.env.Bounded(func(b vector.Batch) (err error) {
		// The first rows go the plain way, so that a small input sums its floats in their order. Since some rows
		// are then put aside, the workers' tables are never taken for the results.
		early := rows < g.env.BatchRows
		if rows += len(b.Rows); early || s.seen == nil {
			return putAside(b)
		}
		if b.Rows, err = s.sift(b); err != nil {
			return err
		}
		if size := s.size(); s.pays(rows) && !g.env.ForceSpill && g.account.TryReserve(size-reserved, tableShare) {
			reserved = size
		} else {
			s.seen = nil
			g.account.Release(reserved)
			err = g.account.Reserve(s.size())
		}
		if err != nil || len(b.Rows) == 0 {
			return err
		}
		return putAside(b)
	})
}

func newSifter(spec *Spec, a *vector.Arena) *sifter {
	s := &sifter{spec.newTable(a), make([]keys.Index, len(spec.Aggregates))}
	for k, aggregate := range spec.Aggregates {
		if aggregate.Impl.IgnoresRepeats {
			s.seen[k] = keys.New(inGroup(spec, []*types.Type{types.Int, spec.Types[aggregate.Args[0]]}))
		}
	}
	return s
}

// inGroup takes a group and a value, and drops the group if there is only one.
func inGroup[T any](spec *Spec, pair []T) []T { return pair[1-min(spec.Keys, 1):] }

// sift takes the rows of b that are repeats, and returns the rest.
func (s *sifter) sift(b vector.Batch) (vector.Rows, error) {
	a := s.arena
	a.Reset()
	groups := s.groupsOf(b.Cols[:s.spec.Keys], b.Len, b.Rows)
	ids, isRepeat := vector.Uninit[int32](a, b.Len), vector.NewBitmap(a, b.Len, true)
	for k, seen := range s.seen {
		if seen == nil {
			continue
		}
		aggregate, known := &s.spec.Aggregates[k], int32(seen.Len())
		rows, cols := aggregate.rowsOf(a, b), append(a.Vectors(2)[:0], vector.Of(a, types.Int, groups...), b.Cols[aggregate.Args[0]])
		if seen.Add(a, inGroup(s.spec, cols), rows, ids); seen.Len() == int(known) {
			continue
		}
		for _, i := range rows {
			if ids[i] >= known {
				isRepeat.Clear(int(i))
			}
		}
	}
	repeats := b.WithRows(isRepeat.Select(a, b.Rows))
	for k, seen := range s.seen {
		if seen == nil {
			if err := s.accumulate(k, repeats, groups); err != nil {
				return nil, err
			}
		}
	}
	return isRepeat.Reject(a, b.Rows), nil
}

func (s *sifter) size() int64 {
	size := s.table.size()
	for _, seen := range s.seen {
		if seen != nil {
			size += seen.Size()
		}
	}
	return size
}

// pays reports whether to go on after so many rows: the groups are few, and so are their values, or else most
// rows are repeats. Without keys it waits longer for those, since one thread takes the rows that are put aside.
func (s *sifter) pays(rows int) bool {
	few := cachedGroups
	if s.spec.Keys == 0 {
		few *= 16
	}
	return s.index.Len() <= cachedGroups/4 && !slices.ContainsFunc(s.seen, func(seen keys.Index) bool {
		return seen != nil && seen.Len() > few && 2*seen.Len() > rows
	})
}
