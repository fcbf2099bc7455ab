package aggregates

import (
	"unsafe"

	"github.com/nestql/nestql/internal/keys"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// tally is a collector that keeps each value of a group once, and counts how often it came.
type tally struct {
	*collector
	entries []tallied // one for each of the collector's values
	slots   []int32   // an open-addressed table of positions in entries, plus 1

	dictionary   uint64 // the ID of the last one
	dictionaries int64  // how many have come
}

type tallied struct {
	hash  uint32
	group int32
	mark  int64 // of the last row that it counted
	count int64
}

func newTally(element *types.Type) tally {
	return tally{collector: newCollector(types.Array(element, true))}
}

func (t *tally) clear() {
	t.collector.clear()
	t.entries = t.entries[:0]
	clear(t.slots)
}

func (t *tally) Size() int64 {
	return t.collector.Size() + int64(cap(t.entries))*int64(unsafe.Sizeof(tallied{})) + int64(len(t.slots))*4
}

func (t *tally) Add(a *vector.Arena, groups []int32, rows vector.Rows, args []*vector.Vector) error {
	v := args[0]
	rows = v.Valid.Select(a, rows)
	t.makeRoom(len(rows))
	// The entries from stored on are of the rows in fresh, whose values are copied at the end.
	stored, fresh, mask := len(t.entries), vector.Uninit[int32](a, len(rows))[:0], uint32(len(t.slots)-1)
	isAt := func(i int32, at int) bool {
		if at < stored {
			return vector.Compare(v, int(i), t.values, at) == 0
		}
		return vector.Compare(v, int(i), v, int(fresh[at-stored])) == 0
	}
	hashes, marks := keys.Hashes(a, append(a.Vectors(2)[:0], v, vector.Of(a, types.Int, groups...)), rows), t.marks(a, v, rows)
	for k, i := range rows {
		if k%prefetched == 0 && stored > cachedEntries {
			t.prefetch(hashes[k:min(k+prefetched, len(hashes))])
		}
		hash, mark := uint32(hashes[k]), int64(0)
		if marks != nil {
			mark = marks[i]
		}
		for slot := hash & mask; ; slot = (slot + 1) & mask {
			at := int(t.slots[slot]) - 1
			if at < 0 {
				t.entries, fresh = append(vector.Grow(nil, t.entries, 1), tallied{hash, groups[i], mark, 1}), append(fresh, i)
				t.slots[slot] = int32(len(t.entries))
				break
			}
			if e := &t.entries[at]; e.hash == hash && e.group == groups[i] && (marks != nil && e.mark == mark || isAt(i, at)) {
				e.mark, e.count = mark, e.count+1
				break
			}
		}
	}
	return t.collector.Add(a, groups, fresh, args)
}

// marks returns a number for each row such that rows with the same have equal values, or nil if v has none at hand.
func (t *tally) marks(a *vector.Arena, v *vector.Vector, rows vector.Rows) []int64 {
	switch {
	case keys.FitsWord(v.Type):
		return keys.Words(a, v.Flat(a))
	case v.Dict == nil || v.Dict.ID == 0:
		return nil
	case v.Dict.ID != t.dictionary:
		t.dictionary, t.dictionaries = v.Dict.ID, t.dictionaries+1
	}
	marks := vector.Uninit[int64](a, v.Len)
	for _, i := range rows {
		marks[i] = t.dictionaries<<32 | int64(v.Codes[i])
	}
	return marks
}

// cachedEntries is about as many as stay in a core's cache.
const cachedEntries = 1 << 14

// prefetched is how many rows' slots and entries fit the nearest cache and its page table together.
const prefetched = 128

// prefetch starts to load the first slot of each hash, and then its entry.
func (t *tally) prefetch(hashes []uint64) {
	var room [prefetched]int32
	all, at := vector.AllRows(len(hashes)), room[:len(hashes)]
	for k, hash := range hashes {
		at[k] = int32(hash & uint64(len(t.slots)-1))
	}
	vector.Prefetch(t.slots, at, all)
	for k, slot := range at {
		at[k] = max(t.slots[slot]-1, 0)
	}
	vector.Prefetch(t.entries, at, all)
}

// makeRoom keeps the table at most half full after n more entries.
func (t *tally) makeRoom(n int) {
	size := max(len(t.slots), 16)
	for size < 2*(len(t.entries)+n) {
		size *= 2
	}
	if size == len(t.slots) {
		return
	}
	t.slots = vector.Alloc[int32](nil, size)
	for at, e := range t.entries {
		slot := int(e.hash) & (size - 1)
		for t.slots[slot] != 0 {
			slot = (slot + 1) & (size - 1)
		}
		t.slots[slot] = int32(at + 1)
	}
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
