package packed

import (
	"encoding/binary"
	"slices"
)

const (
	// A repeat shorter than this is packed: that costs a few bits, and is faster both ways.
	shortestRepeat = 32
	longestPacked  = 63 * 8 // so that a header takes one byte
)

// AppendHybrid appends values, which fit width bits, as repeated and bit-packed runs.
func AppendHybrid[T byte | int32](out []byte, values []T, width int) []byte {
	pending := 0 // the values before this, from the front, are to be packed
	for pending+shortestRepeat <= len(values) {
		rest := values[pending:]
		if *(*[shortestRepeat - 1]T)(rest) != *(*[shortestRepeat - 1]T)(rest[1:]) {
			pending += 8
			continue
		}
		n := shortestRepeat
		for n+8 <= len(rest) && *(*[8]T)(rest[n:]) == *(*[8]T)(rest) {
			n += 8
		}
		for n < len(rest) && rest[n] == rest[0] {
			n++
		}
		out = binary.AppendUvarint(appendPackedRuns(out, values[:pending], width), uint64(n)<<1)
		out = binary.LittleEndian.AppendUint32(out, uint32(rest[0]))[:len(out)+(width+7)/8]
		values, pending = rest[n:], 0
	}
	return appendPackedRuns(out, values, width)
}

func appendPackedRuns[T byte | int32](out []byte, values []T, width int) []byte {
	for run := range slices.Chunk(values, longestPacked) {
		out = AppendBits(append(out, byte((len(run)+7)/8<<1|1)), run, width)
	}
	return out
}

// AppendBits appends values at width bits each, padded to a whole group of 8.
func AppendBits[T byte | int32](out []byte, values []T, width int) []byte {
	at, end := len(out), len(out)+(len(values)+7)/8*width
	out = append(out, make([]byte, end-at+8)...)
	if levels, ok := any(values).([]byte); ok {
		// The reverse of unpackLevels: three steps bring 8 values together.
		for w := uint(width) & 15; len(levels) >= 8; levels, at = levels[8:], at+width {
			x := binary.LittleEndian.Uint64(levels)
			x = x&0x00ff00ff00ff00ff | x>>8&0x00ff00ff00ff00ff<<w
			x = x&0x0000ffff0000ffff | x>>16&0x0000ffff0000ffff<<(2*w)
			binary.LittleEndian.PutUint64(out[at:], x&0xffffffff|x>>32<<(4*w))
		}
		values = values[len(values)-len(levels):]
	}
	var word uint64
	var bits uint
	put := func(x uint64, n uint) { // at most 56 bits
		word, bits = word|x<<(bits&7), bits+n
		binary.LittleEndian.PutUint64(out[at:], word)
		at, word, bits = at+int(bits>>3), word>>(bits&56), bits&7
	}
	w := uint(width) & 63
	for ; w <= 14 && len(values) >= 4; values = values[4:] {
		put(uint64(values[0])|uint64(values[1])<<w|(uint64(values[2])|uint64(values[3])<<w)<<(2*w&63), 4*w)
	}
	for ; w <= 28 && len(values) >= 2; values = values[2:] {
		put(uint64(values[0])|uint64(values[1])<<w, 2*w)
	}
	for _, x := range values {
		put(uint64(uint32(x)), w)
	}
	return out[:end]
}
