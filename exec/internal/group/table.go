package group

import (
	"github.com/nestql/nestql/internal/expr"
	"github.com/nestql/nestql/internal/keys"
	"github.com/nestql/nestql/internal/vector"
)

// table is some groups and their aggregates' state. It serves one goroutine at a time.
type table struct {
	spec   *Spec
	index  keys.Index
	states []expr.Accumulator
	arena  *vector.Arena
}

func (s *Spec) newTable(a *vector.Arena) *table {
	t := &table{spec: s, index: keys.New(s.Types[:s.Keys]), arena: a}
	for _, aggregate := range s.Aggregates {
		t.states = append(t.states, aggregate.Impl.New())
	}
	return t
}

// clear drops the groups. It keeps the memory, which is still in the cache, unless there is more than most.
func (t *table) clear(most int64) {
	if t.size() > most {
		*t = *t.spec.newTable(t.arena)
		return
	}
	t.index.Clear()
	for k, aggregate := range t.spec.Aggregates {
		if aggregate.Impl.Clear != nil {
			aggregate.Impl.Clear(t.states[k])
		} else {
			t.states[k] = aggregate.Impl.New()
		}
	}
}

func (t *table) size() int64 {
	size := t.index.Size()
	for _, state := range t.states {
		size += state.Size()
	}
	return size
}

// groupsOf returns the group of each of rows, among n, and makes those that are new.
func (t *table) groupsOf(cols []*vector.Vector, n int, rows vector.Rows) []int32 {
	groups, before := vector.Uninit[int32](t.arena, n), t.index.Len()
	t.index.Add(t.arena, cols, rows, groups)
	if t.index.Len() > before {
		for _, state := range t.states {
			if state, ok := state.(expr.Reserver); ok {
				state.Reserve(t.arena, t.index.Len())
			}
			state.Grow(t.index.Len())
		}
	}
	return groups
}

// cachedGroups is about how many groups' states stay in a core's cache while a pipeline runs.
const cachedGroups = 1 << 15

func (t *table) add(b vector.Batch) error {
	t.arena.Reset()
	groups := t.groupsOf(b.Cols[:t.spec.Keys], b.Len, b.Rows)
	for k := range t.states {
		if err := t.accumulate(k, b, groups); err != nil {
			return err
		}
	}
	return nil
}

// accumulate adds rows to the state of the kth aggregate.
func (t *table) accumulate(k int, b vector.Batch, groups []int32) error {
	a, aggregate := t.arena, &t.spec.Aggregates[k]
	rows := aggregate.rowsOf(a, b)
	if len(rows) == 0 {
		return nil
	}
	if state, ok := t.states[k].(expr.Prefetcher); ok && t.index.Len() > cachedGroups {
		state.Prefetch(groups, rows)
	}
	return t.states[k].Add(a, groups, rows, aggregate.Constants.After(a, b, aggregate.Args))
}

func maskedRows(a *vector.Arena, mask *vector.Vector, rows vector.Rows) vector.Rows {
	switch {
	case mask.Valid.Count(mask.Len) == 0:
		return nil
	case !mask.IsConst():
		return vector.TrueRows(a, mask, rows)
	case vector.At[bool](mask, 0):
		return rows
	}
	return nil
}

// mergeBatch is how many groups are merged at a time.
const mergeBatch = 4096

// merge adds the given groups of another table, which others may be reading too.
func (t *table) merge(other *table, groups []int32) error {
	for a := t.arena; len(groups) > 0; groups = groups[min(mergeBatch, len(groups)):] {
		a.Reset()
		from := groups[:min(mergeBatch, len(groups))]
		if err := t.mergeUnder(other.keysOf(a, from), other, from); err != nil {
			return err
		}
	}
	return nil
}

// mergeUnder adds each of some groups of another table to the group with the given key.
func (t *table) mergeUnder(cols []*vector.Vector, other *table, from []int32) error {
	into := t.groupsOf(cols, len(from), vector.AllRows(len(from)))
	for k, state := range t.states {
		if t.spec.Aggregates[k].Impl.IgnoresRepeats { // a worker's table has only repeats
			continue
		}
		if err := state.(expr.Merger).Merge(t.arena, into, other.states[k].(expr.Merger), from); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) keysOf(a *vector.Arena, groups []int32) []*vector.Vector {
	return t.index.Keys(a, groups, a.Vectors(t.spec.Keys + len(t.states))[:0])
}

// result returns the keys and the aggregates of n groups.
func (t *table) result(a *vector.Arena, first, n int) (vector.Batch, error) {
	return resultBatch(a, t.keysOf(a, sequence(a, first, n)), t.states, first, n)
}

// resultOf is result for groups that are not neighbours.
func (t *table) resultOf(a *vector.Arena, groups []int32) (vector.Batch, error) {
	states := make([]expr.Accumulator, len(t.states))
	for k, aggregate := range t.spec.Aggregates {
		states[k] = aggregate.Impl.New()
		states[k].Grow(len(groups))
		if err := states[k].(expr.Merger).Merge(a, vector.AllRows(len(groups)), t.states[k].(expr.Merger), groups); err != nil {
			return vector.Batch{}, err
		}
	}
	return resultBatch(a, t.keysOf(a, groups), states, 0, len(groups))
}

func sequence(a *vector.Arena, first, n int) []int32 {
	groups := vector.Uninit[int32](a, n)
	for k := range groups {
		groups[k] = int32(first + k)
	}
	return groups
}

func resultBatch(a *vector.Arena, cols []*vector.Vector, states []expr.Accumulator, first, n int) (vector.Batch, error) {
	for _, state := range states {
		v, err := state.Result(a, first, n)
		if err != nil {
			return vector.Batch{}, err
		}
		cols = append(cols, v)
	}
	return vector.NewBatch(n, cols...), nil
}
