package packed

import (
	"encoding/binary"
	"errors"

	"github.com/nestql/nestql/internal/vector"
)

// ErrShort is the error for runs that end before their values do.
var ErrShort = errors.New("a page's levels or codes end too soon")

// Decoder reads Parquet's hybrid of repeated and bit-packed runs. A copy of it is a bookmark.
type Decoder struct {
	rest  []byte // after the current run
	width int

	left  int    // values of the current run
	value uint32 // what it repeats, unless it is packed
	run   []byte // if it is packed: its bits, and all that follows
	at    int    // the next value's position among those bits
}

// NewDecoder returns a decoder of values of up to 32 bits.
func NewDecoder(data []byte, width int) Decoder { return Decoder{rest: data, width: width} }

// NewPlainDecoder returns a decoder of values that are packed with no header.
func NewPlainDecoder(data []byte, width int) Decoder {
	return Decoder{width: width, run: data, left: len(data) * 8 / width}
}

func (d *Decoder) nextRun() error {
	header, n := binary.Uvarint(d.rest)
	if n <= 0 || header>>33 != 0 {
		return ErrShort
	}
	d.rest, d.left, d.run, d.at = d.rest[n:], int(header>>1), nil, 0
	switch size := (d.width + 7) >> 3; {
	case header&1 != 0 && d.width == 0:
		d.left, d.value = d.left*8, 0
	case header&1 != 0:
		// Some writers leave out the padding of the last group.
		size = min(d.left*d.width, len(d.rest))
		d.left, d.run, d.rest = size*8/d.width, d.rest, d.rest[size:]
	case size > len(d.rest):
		return ErrShort
	default:
		d.value = 0
		for i, b := range d.rest[:size] {
			d.value |= uint32(b) << (8 * i)
		}
		d.rest = d.rest[size:]
	}
	return nil
}

// Skip passes over n values.
func (d *Decoder) Skip(n int) error {
	for n > d.left {
		n -= d.left
		if err := d.nextRun(); err != nil {
			return err
		}
	}
	d.left, d.at = d.left-n, d.at+n
	return nil
}

// Levels fills out with values of up to 8 bits. It may also write to the spare capacity of out.
func (d *Decoder) Levels(out []byte) error {
	for len(out) > 0 {
		if d.left == 0 {
			written, read := fastLevelRuns(out, d.rest, d.width)
			if out, d.rest = out[written:], d.rest[read:]; len(out) == 0 {
				break
			}
			if err := d.nextRun(); err != nil {
				return err
			}
		}
		n := min(d.left, len(out))
		if d.run == nil {
			vector.Fill(out[:n], byte(d.value))
		} else {
			unpackLevels(out[:n], d.run, d.at, d.width)
		}
		out, d.left, d.at = out[n:], d.left-n, d.at+n
	}
	return nil
}

// Codes fills out with values. It may also write to the spare capacity of out.
func (d *Decoder) Codes(out []int32) error {
	for len(out) > 0 {
		if d.left == 0 {
			if err := d.nextRun(); err != nil {
				return err
			}
		}
		n := min(d.left, len(out))
		if d.run == nil {
			vector.Fill(out[:n], int32(d.value))
		} else {
			unpackCodes(out[:n], d.run, d.at, d.width)
		}
		out, d.left, d.at = out[n:], d.left-n, d.at+n
	}
	return nil
}

// Bits returns value i of those packed in data at a width of up to 64 bits. data ends in endless zeros.
func Bits(data []byte, i, width int) uint64 {
	start, shift := i*width>>3, uint(i*width)&7
	var padded [9]byte
	if data = data[min(start, len(data)):]; len(data) < len(padded) {
		copy(padded[:], data)
		data = padded[:]
	}
	return (binary.LittleEndian.Uint64(data)>>shift | uint64(data[8])<<(64-shift)) & (1<<width - 1)
}

func unpackLevels(out, data []byte, at, width int) {
	i := 0
	for ; i < len(out) && (at+i)&7 != 0; i++ {
		out[i] = byte(Bits(data, at+i, width))
	}
	// Three steps move 8 values apart: to the halves of a word, to its quarters, and to its bytes.
	w := uint(width) & 15
	half, quarter, one := uint64(1)<<(4*w)-1, (uint64(1)<<(2*w)-1)*0x100000001, (uint64(1)<<w-1)*0x0001000100010001
	for from := (at + i) >> 3 * width; i+8 <= len(out) && from+8 <= len(data); i, from = i+8, from+width {
		x := binary.LittleEndian.Uint64(data[from:])
		x = x&half | x>>(4*w)&half<<32
		x = x&quarter | x>>(2*w)&quarter<<16
		binary.LittleEndian.PutUint64(out[i:], x&one|x>>w&one<<8)
	}
	for ; i < len(out); i++ {
		out[i] = byte(Bits(data, at+i, width))
	}
}

func unpackCodes(out []int32, data []byte, at, width int) {
	i := 0
	for ; i < len(out) && (at+i)&7 != 0; i++ {
		out[i] = int32(Bits(data, at+i, width))
	}
	if i < len(out) {
		i += fastUnpack(out[i:], data[(at+i)>>3*width:], width)
	}
	mask := uint64(1)<<width - 1
	for bit := (at + i) * width; i < len(out) && bit>>3+8 <= len(data); i, bit = i+1, bit+width {
		out[i] = int32(binary.LittleEndian.Uint64(data[bit>>3:]) >> (uint(bit) & 7) & mask)
	}
	for ; i < len(out); i++ {
		out[i] = int32(Bits(data, at+i, width))
	}
}
