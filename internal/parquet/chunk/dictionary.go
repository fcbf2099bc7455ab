package chunk

import "github.com/nestql/nestql/internal/vector"

// A slot is 0 if it is empty. Else it has a code plus 1 in its low bits, under a few bits of the value's
// hash. It is so small because the tables of all the leaves compete for the cache.
const (
	codeBits   = 24
	maxEntries = 1<<codeBits - 1
)

// dictionary gives each distinct value of a chunk a code.
type dictionary struct {
	width  int     // of each value, or 0 if they vary
	plain  []byte  // the values, as the dictionary's page holds them
	ends   []int32 // of each value in plain, after a 0
	hashes []uint32
	slots  []uint32 // an open hash table, at most half full

	// What the entries of the last shared dictionary that came as input map to: a code plus 1, or 0 if not yet known.
	inputID    uint64
	inputCodes []int32
}

func newDictionary(width int) dictionary {
	return dictionary{width: width, ends: []int32{0}, slots: make([]uint32, 16)}
}

func (d *dictionary) len() int { return len(d.hashes) }

func (d *dictionary) size() int {
	return cap(d.plain) + 4*(cap(d.ends)+cap(d.hashes)+cap(d.slots)+cap(d.inputCodes))
}

// stored returns an entry as a plain value.
func (d *dictionary) stored(code int32) []byte { return d.plain[d.ends[code]:d.ends[code+1]] }

// appendStored appends the entries with the given codes as plain values.
func (d *dictionary) appendStored(out []byte, codes []int32) []byte {
	switch d.width {
	case 4:
		return appendConverted[int32, int32](out, bytesAs[int32](d.plain), codes)
	case 8:
		return appendConverted[int64, int64](out, bytesAs[int64](d.plain), codes)
	}
	for _, code := range codes {
		out = append(out, d.stored(code)...)
	}
	return out
}

// probe returns the first slot from position on that is empty or may hold the hash, and its code or -1.
func (d *dictionary) probe(hash, position uint32) (uint32, int32) {
	for mask := uint32(len(d.slots) - 1); ; position++ {
		if slot := d.slots[position&mask]; slot == 0 || (slot^hash)>>codeBits == 0 {
			return position & mask, int32(slot&maxEntries) - 1
		}
	}
}

// insert gives the empty slot at position to the value that was last appended to d.plain.
func (d *dictionary) insert(hash, position uint32) int32 {
	d.ends, d.hashes = append(d.ends, int32(len(d.plain))), append(d.hashes, hash)
	d.slots[position] = hash&^maxEntries | uint32(d.len())
	if 2*d.len() > len(d.slots) {
		d.slots = vector.Alloc[uint32](nil, 4*len(d.slots))
		mask := uint32(len(d.slots) - 1)
		for code, hash := range d.hashes {
			for position = hash & mask; d.slots[position] != 0; {
				position = (position + 1) & mask
			}
			d.slots[position] = hash&^maxEntries | uint32(code+1)
		}
	}
	return int32(d.len() - 1)
}

// guess sets each code to that of the entry that has the hash's bits in one of its first two places, or else to
// that of any entry, of which there is one. It has no branch on what it loads, so its cache misses overlap.
func (d *dictionary) guess(hashes []uint32, codes []int32) {
	slots, mask := d.slots, uint32(len(d.slots)-1)
	for k, hash := range hashes {
		slot, next := slots[hash&mask], slots[(hash+1)&mask]
		if (slot^hash)>>codeBits != 0 {
			slot = next
		}
		codes[k] = int32(max(slot&maxEntries, 1) - 1)
	}
}
