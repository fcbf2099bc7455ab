package keys

import (
	"math"
	"math/bits"

	"github.com/nestql/nestql/internal/vector"
)

// wordTable numbers 64-bit keys: by direct indexing while they fill enough of their range, else by
// open addressing. Both hold a key's number plus one, so that zeroed memory is empty.
type wordTable struct {
	keys   []int64 // by number
	hole   int32   // one more than the number that stands for no word, if there is one
	base   int64
	direct []int32
	slots  []wordSlot
	shift  uint
	// expected is how many keys there will be, if that is known.
	expected int
}

type wordSlot struct {
	key int64
	id  int32
}

// A direct table may have this many entries for each key, or this many in all.
const (
	maxSparsity = 12
	smallRange  = 1 << 14
)

// farSlots is about how many slots fill a core's cache.
const farSlots = 1 << 16

func (t *wordTable) size() int64 { return int64(cap(t.keys)*8 + cap(t.direct)*4 + cap(t.slots)*16) }

func (t *wordTable) clear() {
	t.keys, t.hole, t.expected = t.keys[:0], 0, 0
	clear(t.direct)
	clear(t.slots)
}

// addHole takes a number that no word has, for NULL.
func (t *wordTable) addHole() int32 {
	t.keys = append(t.keys, 0)
	t.hole = int32(len(t.keys))
	return t.hole - 1
}

func (t *wordTable) add(a *vector.Arena, words []int64, rows vector.Rows, ids []int32) {
	if len(t.keys) > cachedKeys && len(t.direct)+len(t.slots) > 0 {
		rows = t.glance(a, words, rows, ids)
	}
	for len(rows) > 0 {
		t.keys = vector.GrowAhead(a, t.keys, min(len(rows), max(len(t.keys), 64)))
		if t.slots == nil {
			rows = t.addDirect(words, rows, ids)
		} else {
			rows = t.addHashed(words, rows, ids)
		}
		if len(rows) > 0 && !t.extend(words[rows[0]]) {
			t.rebuild(words, rows)
		}
	}
}

// glance sets the numbers of the keys that are in their first place, and returns the other rows. It has no
// branch on what it loads, so its cache misses overlap, and it leaves those rows' places in the cache.
func (t *wordTable) glance(a *vector.Arena, words []int64, rows vector.Rows, ids []int32) vector.Rows {
	if t.slots == nil {
		t.findDirect(words, rows, ids)
	} else {
		for _, i := range rows {
			ids[i] = int32(t.home(words[i]))
		}
		slots := t.slots
		if len(slots) > farSlots {
			vector.Prefetch(slots, ids, rows)
		}
		for _, i := range rows {
			slot := slots[uint32(ids[i])]
			id := slot.id
			if slot.key != words[i] {
				id = 0
			}
			ids[i] = id - 1
		}
	}
	return rowsWith(a, ids, rows, Absent)
}

// addDirect returns the rows from the first whose key is out of range.
func (t *wordTable) addDirect(words []int64, rows vector.Rows, ids []int32) vector.Rows {
	direct, base := t.direct, t.base
	for k, i := range rows {
		at := uint64(words[i] - base)
		if at >= uint64(len(direct)) {
			return rows[k:]
		}
		id := direct[at]
		if id == 0 {
			t.keys = append(t.keys, words[i])
			id = int32(len(t.keys))
			direct[at] = id
		}
		ids[i] = id - 1
	}
	return nil
}

func (t *wordTable) home(word int64) uint64 {
	return vector.Mix(1, uint64(word)) * 0x9e3779b97f4a7c15 >> (t.shift & 63)
}

// addHashed returns the rows from the first that finds the table half full.
func (t *wordTable) addHashed(words []int64, rows vector.Rows, ids []int32) vector.Rows {
	slots, mask := t.slots, uint64(len(t.slots)-1)
	for k, i := range rows {
		word := words[i]
		at := t.home(word)
		for slots[at].key != word && slots[at].id != 0 {
			at = (at + 1) & mask
		}
		if slots[at].id == 0 {
			if 2*len(t.keys) >= len(slots) {
				return rows[k:]
			}
			t.keys = append(t.keys, word)
			slots[at] = wordSlot{word, int32(len(t.keys))}
		}
		ids[i] = slots[at].id - 1
	}
	return nil
}

// extend brings some of a direct table's spare room into use, if that makes a place for word.
func (t *wordTable) extend(word int64) bool {
	const step = 1 << 16
	at, used := uint64(word-t.base), len(t.direct)
	if at >= uint64(cap(t.direct)) {
		return false
	}
	t.direct = t.direct[:min(int(at)+step, cap(t.direct))]
	vector.Mapped(t.direct[used:])
	return true
}

// rebuild chooses a form with room for the keys so far, and for more of those in rows.
func (t *wordTable) rebuild(words []int64, rows vector.Rows) {
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for _, i := range rows {
		low, high = min(low, words[i]), max(high, words[i])
	}
	for k, word := range t.keys {
		if int32(k+1) != t.hole {
			low, high = min(low, word), max(high, word)
		}
	}
	span := uint64(high - low)
	if span < uint64(max(smallRange, maxSparsity*(len(t.keys)+len(rows)))) {
		// The slack goes on the side that the keys are growing toward.
		below, above := int64(0), int64(span+16)
		if len(t.direct) > 0 && low < t.base {
			below, above = above, above/4
		}
		t.makeDirect(low-below, vector.Mapped(make([]int32, below+int64(span)+1, below+int64(span)+above)))
		return
	}
	room := max(3*len(t.keys), min(len(rows), 1024), 8)
	if span >= uint64(maxSparsity*t.expected) { // else they may yet fill their range
		room = max(room, 2*t.expected)
	}
	order := uint(bits.Len(uint(room)))
	old := t.slots
	t.direct, t.slots, t.shift = nil, vector.Alloc[wordSlot](nil, 1<<order), 64-order
	if old == nil {
		t.each(t.place)
	}
	for _, slot := range old { // in the order of their hashes, so the writes move through memory once
		if slot.id != 0 {
			t.place(slot.key, slot.id)
		}
	}
}

func (t *wordTable) place(word int64, id int32) {
	at := t.home(word)
	for t.slots[at].id != 0 {
		at = (at + 1) & uint64(len(t.slots)-1)
	}
	t.slots[at] = wordSlot{word, id}
}

func (t *wordTable) makeDirect(base int64, direct []int32) {
	old, moved := t.direct, t.base-base
	t.base, t.direct, t.slots = base, direct, nil
	if len(old) > 0 && moved >= 0 && moved < int64(len(direct)) {
		copy(t.direct[moved:], old)
	} else {
		t.each(func(word int64, id int32) { t.direct[word-base] = id })
	}
}

func (t *wordTable) each(visit func(word int64, id int32)) {
	for k, word := range t.keys {
		if id := int32(k + 1); id != t.hole {
			visit(word, id)
		}
	}
}

func (t *wordTable) findDirect(words []int64, rows vector.Rows, ids []int32) {
	direct, base := t.direct, t.base
	for _, i := range rows {
		id := int32(0)
		if at := uint64(words[i] - base); at < uint64(len(direct)) {
			id = direct[at]
		}
		ids[i] = id - 1
	}
}

func (t *wordTable) find(a *vector.Arena, words []int64, rows vector.Rows, ids []int32) {
	if t.slots == nil {
		t.findDirect(words, rows, ids)
		return
	}
	if len(t.keys) > cachedKeys {
		rows = t.glance(a, words, rows, ids)
	}
	slots, mask := t.slots, uint64(len(t.slots)-1)
	for _, i := range rows {
		word := words[i]
		at := t.home(word)
		for slots[at].key != word && slots[at].id != 0 {
			at = (at + 1) & mask
		}
		ids[i] = slots[at].id - 1
	}
}
