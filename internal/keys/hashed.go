package keys

import (
	"math/bits"

	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// slotTable is open addressing for keys that are stored elsewhere. A slot holds the top half of a key's
// hash, which spares most comparisons and all rehashing, over its number plus one.
type slotTable struct {
	slots []uint64
	shift uint
}

const tagMask = ^uint64(1<<32 - 1)

// reserve makes the table at most half full with n keys.
func (t *slotTable) reserve(n int) {
	if 2*n < len(t.slots) {
		return
	}
	old, order := t.slots, uint(bits.Len(uint(max(3*n, 8))))
	t.slots, t.shift = vector.Alloc[uint64](nil, 1<<order), 64-order
	slots, shift := t.slots, t.shift&63
	for _, slot := range compact(old, old) {
		at := slot >> shift
		for slots[at] != 0 {
			at = (at + 1) & uint64(len(slots)-1)
		}
		slots[at] = slot
	}
}

// compact returns the slots that are not empty, in the memory of into.
func compact(into, slots []uint64) []uint64 {
	taken := 0
	for _, slot := range slots { // without a branch, which would be a guess
		into[taken] = slot
		taken += int((slot | -slot) >> 63)
	}
	return into[:taken]
}

// guess sets found, for each hash, to the number that has its tag in its first two places, or to Absent. It
// returns the positions that have a number, in the memory of positions.
func (t *slotTable) guess(hashes []uint64, found, positions []int32) []int32 {
	slots, shift, n := t.slots, t.shift&63, 0
	for k, hash := range hashes {
		found[k] = int32(hash >> shift)
	}
	vector.Prefetch(slots, found, vector.AllRows(len(hashes)))
	for k, hash := range hashes {
		slot, next := slots[hash>>shift], slots[(hash>>shift+1)&uint64(len(slots)-1)]
		if (slot^hash)&tagMask != 0 {
			slot = next
		}
		id := int32(slot) - 1
		if (slot^hash)&tagMask != 0 {
			id = Absent
		}
		found[k], positions[n] = id, int32(k)
		n += int(uint32(^id) >> 31)
	}
	return positions[:n]
}

// Hashes returns the hash of the key in each of rows, by its position in rows.
func Hashes(a *vector.Arena, cols []*vector.Vector, rows vector.Rows) []uint64 {
	hashes := vector.Alloc[uint64](a, len(rows))
	mixColumns(a, hashes, cols, rows)
	return hashes
}

func mixColumns(a *vector.Arena, hashes []uint64, cols []*vector.Vector, rows vector.Rows) {
	for _, col := range cols {
		if col.Type.Layout() == types.LayoutStruct {
			mixColumns(a, hashes, fieldsOf(a, col), rows)
			continue
		}
		if !FitsWord(col.Type) {
			mixValues(a, hashes, col, rows)
			continue
		}
		words := Words(a, col.Flat(a))
		for k, i := range rows {
			word := uint64(words[i])
			if col.Valid != nil {
				word &= -col.Valid.Bit(i)
			}
			hashes[k] = vector.Mix(vector.Mix(hashes[k], word), 0)
		}
	}
}

// mixValues hashes each entry of a small dictionary once.
func mixValues(a *vector.Arena, hashes []uint64, v *vector.Vector, rows vector.Rows) {
	var entries []uint64
	if v.Dict != nil && v.Dict.Len < len(rows) {
		entries = vector.Alloc[uint64](a, v.Dict.Len)
	}
	for k, i := range rows {
		if entries == nil || v.IsNull(int(i)) {
			hashes[k] = vector.Mix(hashes[k], vector.Hash(v, int(i)))
			continue
		}
		entry := &entries[v.Codes[i]]
		if *entry == 0 {
			*entry = vector.Hash(v, int(i))
		}
		hashes[k] = vector.Mix(hashes[k], *entry)
	}
}

// Buckets sorts rows by their numbers, which are below n, and keeps the order of equal ones. ids is by
// row. Number k has sorted[starts[k]:starts[k+1]].
func Buckets(a *vector.Arena, ids []int32, rows vector.Rows, n int) (sorted, starts []int32) {
	sorted, starts = vector.Uninit[int32](a, len(rows)), vector.Alloc[int32](a, n+2)
	for _, i := range rows {
		starts[ids[i]+2]++
	}
	for k := 2; k < len(starts); k++ {
		starts[k] += starts[k-1]
	}
	for _, i := range rows {
		next := &starts[ids[i]+1]
		sorted[*next] = i
		*next++
	}
	return sorted, starts[:n+1]
}
