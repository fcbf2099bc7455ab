package chunk

import (
	"encoding/binary"
	"slices"

	"github.com/nestql/nestql/internal/vector"
)

// Values get their codes a block at a time: one pass hashes them, one guesses their entries, and one checks the
// guesses. Only those that are left are searched for one by one, and new entries take codes in the values' order.
const blockValues = 256

// block is the working memory for that.
type block struct {
	hashes         [blockValues]uint32
	heads          [blockValues]head
	spans          [blockValues]vector.Span
	missed, starts [blockValues]int32
}

// internPlain sets the codes of plain values.
func (d *dictionary) internPlain(b *block, codes []int32, plain []byte) {
	for some := range slices.Chunk(codes, blockValues) {
		size := len(some) * d.width
		switch d.width {
		case 0:
			for k := range some {
				b.spans[k] = vector.Span{Start: int32(size + lengthBytes), Len: int32(binary.LittleEndian.Uint32(plain[size:]))}
				size = int(b.spans[k].End())
			}
			d.internSpans(b, some, plain)
		case 4:
			internNumbers[uint32](d, b, some, plain)
		case 8:
			internNumbers[uint64](d, b, some, plain)
		default:
			for k := range some {
				value := plain[k*d.width:][:d.width]
				some[k] = d.internBytes(value, uint32(vector.HashBytes(value)))
			}
		}
		plain = plain[size:]
	}
}

func internNumbers[T uint32 | uint64](d *dictionary, b *block, codes []int32, plain []byte) {
	values, known, missed := bytesAs[T](plain)[:len(codes)], bytesAs[T](d.plain), vector.AllRows(len(codes))
	hashes := b.hashes[:len(values)]
	for k, x := range values {
		hashes[k] = uint32(vector.Mix(0, uint64(x)))
	}
	if len(known) > 0 {
		d.guess(hashes, codes)
		n := 0
		for k, x := range values {
			if b.missed[n%blockValues] = int32(k); known[codes[k]] != x {
				n++
			}
		}
		missed = b.missed[:n]
	}
	for _, k := range missed {
		hash := hashes[k]
		position, code := d.probe(hash, hash)
		for code >= 0 && known[code] != values[k] {
			position, code = d.probe(hash, position+1)
		}
		if code < 0 {
			d.plain = append(d.plain, plain[int(k)*d.width:][:d.width]...)
			known, code = bytesAs[T](d.plain), d.insert(hash, position)
		}
		codes[k] = code
	}
}

func (d *dictionary) internBytes(value []byte, hash uint32) int32 {
	prefix := 0
	if d.width == 0 {
		prefix = lengthBytes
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

// isWorthMapping reports whether text is a shared dictionary, from which enough rows come for internEntries to pay.
func (d *dictionary) isWorthMapping(v *vector.Vector, rows int) bool {
	return v.ID != 0 && (v.Len <= 256*rows || v.ID == d.inputID)
}

// internEntries sets the codes of the given rows of a shared dictionary, and hashes each of its entries just once.
func (d *dictionary) internEntries(s *Scratch, codes []int32, v *vector.Vector, rows []int32) {
	if v.ID != d.inputID {
		d.inputID, d.inputCodes = v.ID, append(d.inputCodes[:0], make([]int32, v.Len)...)
	}
	const asked = -1
	known, fresh := d.inputCodes, vector.Uninit[int32](&s.Arena, len(rows))[:0]
	for _, i := range rows {
		if known[i] == 0 {
			known[i], fresh = asked, append(fresh, i)
		}
	}
	for some := range slices.Chunk(fresh, blockValues) {
		for k, i := range some {
			s.block.spans[k] = v.Span(int(i))
		}
		d.internSpans(&s.block, codes[:len(some)], v.Bytes)
		for k, i := range some {
			known[i] = codes[k] + 1
		}
	}
	for k, i := range rows {
		codes[k] = known[i] - 1
	}
}

const (
	lengthBytes = 4 // before a plain text
	headBytes   = 16
)

// head is the first bytes of a text, padded with zeros. Texts that it holds whole are hashed and compared with no
// branch on their lengths.
type head struct{ low, high uint64 }

// headMasks is by length.
var headMasks = func() (masks [headBytes + 1]head) {
	for n := range masks {
		masks[n] = head{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

func (h head) cut(length int) head {
	mask := &headMasks[min(length, headBytes)]
	return head{h.low & mask.low, h.high & mask.high}
}

// headAt returns the bytes from start on.
func headAt(text []byte, start int) head {
	if text = text[start:]; len(text) < headBytes {
		var padded [headBytes]byte
		copy(padded[:], text)
		text = padded[:]
	}
	return head{binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[8:])}
}

// internSpans sets the codes of the texts that the block's first spans point to.
func (d *dictionary) internSpans(b *block, codes []int32, text []byte) {
	for k, span := range b.spans[:len(codes)] {
		h := headAt(text, int(span.Start)).cut(int(span.Len))
		hash := vector.Mix(vector.Mix(uint64(span.Len)<<32, h.low), h.high)
		if span.Len > headBytes {
			hash = vector.Mix(hash, vector.HashBytes(text[span.Start+headBytes/2:span.End()]))
		}
		b.heads[k], b.hashes[k] = h, uint32(hash)
	}
	for _, k := range d.glance(b, codes, text) {
		codes[k] = d.internBytes(text[b.spans[k].Start:b.spans[k].End()], b.hashes[k])
	}
}

// glance sets the codes of the texts that it guesses right, and returns the positions of the others.
func (d *dictionary) glance(b *block, codes []int32, text []byte) []int32 {
	all := vector.AllRows(len(codes))
	if d.len() == 0 {
		return all
	}
	d.guess(b.hashes[:len(codes)], codes)
	for k, code := range codes {
		b.starts[k] = d.ends[code]
	}
	plain, n := d.plain, 0
	vector.Prefetch(plain, b.starts[:], all)
	for k, span := range b.spans[:len(codes)] {
		start := int(b.starts[k]) + lengthBytes
		h, length := headAt(plain, start).cut(int(span.Len)), binary.LittleEndian.Uint32(plain[start-lengthBytes:])
		differs := uint64(length^uint32(span.Len)) | (h.low ^ b.heads[k].low) | (h.high ^ b.heads[k].high)
		if span.Len > headBytes && differs == 0 && string(plain[start:][:span.Len]) != string(text[span.Start:span.End()]) {
			differs = 1
		}
		b.missed[n] = int32(k)
		n += int((differs | -differs) >> 63)
	}
	return b.missed[:n]
}
