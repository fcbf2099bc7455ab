package aggregates

import (
	"github.com/nestql/nestql/internal/keys"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// tally is a collector that keeps each value of a group once, and counts how often it came.
type tally struct {
	*collector
	index  keys.Index // of a group and a value
	counts []int64    // by number in index
	ids    []int32    // for each of the collector's values, its number
}

func newTally(array *types.Type) tally {
	return tally{collector: newCollector(array), index: keys.New([]*types.Type{array.Elem(), types.Int})}
}

func (t *tally) clear() {
	t.collector.clear()
	t.index.Clear()
	t.counts, t.ids = t.counts[:0], t.ids[:0]
}

func (t *tally) Size() int64 {
	return t.collector.Size() + t.index.Size() + int64(cap(t.counts)*8+cap(t.ids)*4)
}

func (t *tally) count(at int32) int64 { return t.counts[t.ids[at]] }

func (t *tally) Add(a *vector.Arena, groups []int32, rows vector.Rows, args []*vector.Vector) error {
	v := args[0]
	rows = v.Valid.Select(a, rows)
	ids, fresh := vector.Uninit[int32](a, v.Len), vector.Uninit[int32](a, len(rows))[:0]
	t.index.Add(a, append(a.Vectors(2)[:0], v, vector.Of(a, types.Int, groups[:v.Len]...)), rows, ids)
	t.counts = append(t.counts, make([]int64, t.index.Len()-len(t.counts))...)
	for _, i := range rows {
		if t.counts[ids[i]]++; t.counts[ids[i]] == 1 {
			t.ids, fresh = append(t.ids, ids[i]), append(fresh, i)
		}
	}
	return t.collector.Add(a, groups, fresh, args)
}

// appendMembers appends the positions of a group's values, in the order in which they came.
func (c *collector) appendMembers(a *vector.Arena, members []int32, group chain) []int32 {
	start := len(members)
	members = vector.Grow(a, members, int(group.length))[:start+int(group.length)]
	for k, at := len(members)-1, group.last; k >= start; k, at = k-1, c.previous[at] {
		members[k] = at
	}
	return members
}

// asStructs returns some arguments as one, whose rows are the structs that c collects.
func (c *collector) asStructs(a *vector.Arena, fields []*vector.Vector) []*vector.Vector {
	args := a.Vectors(1)
	args[0] = vector.OfFields(a, c.t.Elem(), fields[0].Len, fields...)
	return args
}
