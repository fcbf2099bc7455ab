package keys

import (
	"encoding/binary"

	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

// texts numbers strings and binaries. The short ones and the long ones have a table each.
type texts struct {
	short  shortTable
	long   slotTable
	stored *vector.Vector
}

func newTexts(t *types.Type) *texts {
	index := &texts{stored: vector.New(nil, t, 0)}
	index.short.reserve(1)
	index.long.reserve(1)
	return index
}

// makeRoomFor spares an empty index the smaller tables that it would outgrow on the way to all of a dictionary.
func (t *texts) makeRoomFor(dictionary *vector.Vector) {
	long := 0
	for _, span := range dictionary.Spans() {
		if span.Len > maxShort {
			long++
		}
	}
	t.short.reserve(dictionary.Len - long)
	t.long.reserve(long)
}

func (t *texts) lookUp(a *vector.Arena, v *vector.Vector, rows, ids []int32, add bool) {
	longKeys := t.stored.Len - t.short.count // and perhaps NULL
	if t.short.count > longKeys {
		rows = t.short.glance(a, v, rows, ids)
	}
	spans, hashes, longRows := v.Spans(), vector.Uninit[uint64](a, len(rows)), 0
	for k, i := range rows {
		if hashes[k] = 0; spans[i].Len > maxShort {
			hashes[k] = vector.HashBytes(v.Bytes[spans[i].Start:spans[i].End()])
			longRows++
		}
	}
	if add {
		t.short.reserve(len(rows) - longRows)
		t.long.reserve(longKeys + longRows)
	}
	if longKeys > cachedKeys && longRows > 0 {
		rows, hashes = t.glance(a, v, rows, hashes, ids)
	}
	if fresh := t.settle(a, v, rows, hashes, ids, add); len(fresh) > 0 {
		t.stored.Append(a, v, fresh)
		t.stored.ID = vector.NewID()
	}
}

// settle searches to the end. It numbers new keys in the order of their rows, and returns those rows.
func (t *texts) settle(a *vector.Arena, v *vector.Vector, rows []int32, hashes []uint64, ids []int32, add bool) []int32 {
	spans, slots, shift := v.Spans(), t.long.slots, t.long.shift&63
	first, fresh := int32(t.stored.Len), vector.Uninit[int32](a, len(rows))[:0]
	for k, i := range rows {
		text, hash := v.Bytes[spans[i].Start:spans[i].End()], hashes[k]
		if len(text) <= maxShort {
			next := first + int32(len(fresh))
			if ids[i] = t.short.number(text, next, add); ids[i] == next {
				fresh = append(fresh, i)
			}
			continue
		}
		for at := hash >> shift; ; at = (at + 1) & uint64(len(slots)-1) {
			slot := slots[at]
			id := int32(uint32(slot)) - 1
			if slot == 0 && add {
				id, fresh = first+int32(len(fresh)), append(fresh, i)
				slots[at] = hash&tagMask | uint64(id+1)
			} else if slot != 0 && ((slot^hash)&tagMask != 0 || !sameBytes(text, t.text(v, id, fresh))) {
				continue
			}
			ids[i] = id
			break
		}
	}
	return fresh
}

// cachedKeys is about how many keys stay in a core's cache while a pipeline runs.
const cachedKeys = 4096

// glanceRows is how many rows' slots, spans and texts fit the nearest cache and its page table together.
const glanceRows = 128

// glance sets the numbers of the long keys that are in their first two places, and returns the other rows with
// their hashes. The loads of one pass do not wait for each other, whereas those of a lookup do.
func (t *texts) glance(a *vector.Arena, v *vector.Vector, rows []int32, hashes []uint64, ids []int32) ([]int32, []uint64) {
	stored, text, spans := t.stored.Spans(), t.stored.Bytes, v.Spans()
	others, n := vector.Uninit[int32](a, len(rows)), 0
	var found, starts, positions [glanceRows]int32
	for first := 0; first < len(rows); first += glanceRows {
		some := hashes[first:min(first+glanceRows, len(rows))]
		likely := t.long.guess(some, found[:], positions[:])
		vector.Prefetch(stored, found[:], likely)
		for _, k := range likely {
			starts[k] = stored[found[k]].Start
		}
		vector.Prefetch(text, starts[:], likely)
		for _, k := range likely {
			if span, place := spans[rows[first+int(k)]], stored[found[k]]; !sameBytes(v.Bytes[span.Start:span.End()], text[place.Start:place.End()]) {
				found[k] = Absent
			}
		}
		for k, hash := range some {
			i := rows[first+k]
			ids[i], others[n], hashes[n] = found[k], i, hash
			n += int(uint32(found[k]) >> 31)
		}
	}
	return others[:n], hashes[:n]
}

func sameBytes(x, y []byte) bool {
	if n := len(x); n == len(y) && n >= 8 && n <= 16 {
		le := binary.LittleEndian
		return (le.Uint64(x)^le.Uint64(y))|(le.Uint64(x[n-8:])^le.Uint64(y[n-8:])) == 0
	}
	return string(x) == string(y)
}

// text returns a stored key, or one of the fresh rows of v that are yet to be stored.
func (t *texts) text(v *vector.Vector, id int32, fresh []int32) []byte {
	if int(id) < t.stored.Len {
		return t.stored.Raw(int(id))
	}
	return v.Raw(int(fresh[int(id)-t.stored.Len]))
}

func (t *texts) addNull() int32 {
	t.stored.ID = vector.NewID()
	return int32(t.stored.Extend(1))
}

func (t *texts) clear() {
	t.stored.Clear()
	t.short.count = 0
	clear(t.short.slots)
	clear(t.long.slots)
}

func (t *texts) view(a *vector.Arena, ids []int32) *vector.Vector {
	return vector.Encoded(a, t.stored, ids)
}
func (t *texts) len() int { return t.stored.Len }
func (t *texts) size() int64 {
	return t.stored.Size() + int64(len(t.short.slots)*16+len(t.long.slots)*8)
}
