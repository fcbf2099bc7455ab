package chunk

import (
	"encoding/binary"

	"github.com/nestql/nestql/internal/vector"
)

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

func internNumbers[T uint32 | uint64](d *dictionary, codes []int32, plain []byte) []int32 {
	known := bytesAs[T](d.plain)
	for i, x := range bytesAs[T](plain) {
		hash := uint32(vector.Mix(0, uint64(x)))
		position, code := d.probe(hash, hash)
		for code >= 0 && known[code] != x {
			position, code = d.probe(hash, position+1)
		}
		if code < 0 {
			d.plain = append(d.plain, plain[i*d.width:][:d.width]...)
			known, code = bytesAs[T](d.plain), d.insert(hash, position)
		}
		codes = append(codes, code)
	}
	return codes
}

func (d *dictionary) internBytes(value []byte) int32 {
	prefix, hash := 0, uint32(vector.HashBytes(value))
	if d.width == 0 {
		prefix = 4
	}
	position, code := d.probe(hash, hash)
	for ; code >= 0; position, code = d.probe(hash, position+1) {
		if string(d.stored(code)[prefix:]) == string(value) {
			return code
		}
	}
	if d.width == 0 {
		d.plain = binary.LittleEndian.AppendUint32(d.plain, uint32(len(value)))
	}
	d.plain = append(d.plain, value...)
	return d.insert(hash, position)
}

// internPlain appends the codes of plain values of a fixed width.
func (d *dictionary) internPlain(codes []int32, plain []byte) []int32 {
	switch d.width {
	case 4:
		return internNumbers[uint32](d, codes, plain)
	case 8:
		return internNumbers[uint64](d, codes, plain)
	}
	for ; len(plain) > 0; plain = plain[d.width:] {
		codes = append(codes, d.internBytes(plain[:d.width]))
	}
	return codes
}

// internText appends the codes of the given rows of a flat text vector. If that is a shared dictionary,
// it hashes each entry just once.
func (d *dictionary) internText(codes []int32, v *vector.Vector, rows []int32) []int32 {
	if v.ID == 0 || v.Len > 256*len(rows) && v.ID != d.inputID {
		for _, i := range rows {
			codes = append(codes, d.internBytes(v.Raw(int(i))))
		}
		return codes
	}
	if v.ID != d.inputID {
		d.inputID, d.inputCodes = v.ID, append(d.inputCodes[:0], make([]int32, v.Len)...)
	}
	for _, i := range rows {
		if d.inputCodes[i] == 0 {
			d.inputCodes[i] = 1 + d.internBytes(v.Raw(int(i)))
		}
		codes = append(codes, d.inputCodes[i]-1)
	}
	return codes
}
