package meta

import (
	"encoding/binary"
	"errors"
	"iter"
)

// The types of Thrift's compact protocol.
const (
	wireTrue = iota + 1
	wireFalse
	wireByte
	wireInt16
	wireInt32
	wireInt64
	wireDouble
	wireBinary
	wireList
	wireSet
	wireMap
	wireStruct
)

const maxThriftDepth = 32

// ErrTruncated is the error for metadata that runs past the bytes it was given.
var ErrTruncated = errors.New("its metadata ends too soon")

var errMalformed = errors.New("its metadata is malformed")

// decoder reads Thrift's compact protocol in place, and allocates nothing. After an error, every value is zero.
type decoder struct {
	data []byte
	at   int
	wire byte // the type of the value at hand, or 0 once it has been read
	err  error
}

func newDecoder(data []byte) decoder { return decoder{data: data, wire: wireStruct} }

func (d *decoder) fail(err error) {
	if d.err == nil {
		d.err = err
	}
	d.at = len(d.data)
}

func (d *decoder) byte() byte {
	if d.at >= len(d.data) {
		d.fail(ErrTruncated)
		return 0
	}
	d.at++
	return d.data[d.at-1]
}

func (d *decoder) uvarint() uint64 {
	x, n := binary.Uvarint(d.data[d.at:])
	if n == 0 {
		d.fail(ErrTruncated)
	} else if n < 0 {
		d.fail(errMalformed)
	} else {
		d.at += n
	}
	return x
}

func (d *decoder) zigzag() int64 {
	x := d.uvarint()
	return int64(x>>1) ^ -int64(x&1)
}

func (d *decoder) take(n uint64) []byte {
	if n > uint64(len(d.data)-d.at) {
		d.fail(ErrTruncated)
		return nil
	}
	d.at += int(n)
	return d.data[d.at-int(n) : d.at : d.at]
}

// claim reports whether the value at hand has a type from low to high, and if so marks it as read.
// Thrift passes over a field of an unexpected type.
func (d *decoder) claim(low, high byte) bool {
	if d.wire < low || d.wire > high {
		return false
	}
	d.wire = 0
	return true
}

func (d *decoder) int64() int64 {
	if d.claim(wireByte, wireByte) {
		return int64(int8(d.byte()))
	}
	if d.claim(wireInt16, wireInt64) {
		return d.zigzag()
	}
	return 0
}

func (d *decoder) int() int { return int(int32(d.int64())) }

func (d *decoder) bool() bool { return d.wire == wireTrue }

// bytes returns a part of the data. It is not nil, even if it is empty.
func (d *decoder) bytes() []byte {
	if !d.claim(wireBinary, wireBinary) {
		return nil
	}
	return d.take(d.uvarint())
}

// fields yields the ID of each field of a struct, and passes over those that the loop does not read.
func (d *decoder) fields() iter.Seq[int] {
	return func(yield func(int) bool) {
		if !d.claim(wireStruct, wireStruct) {
			return
		}
		for id := d.nextField(0); d.wire != 0 && yield(id); id = d.nextField(id) {
			if d.wire != 0 {
				d.skip(d.wire, 0)
			}
		}
	}
}

func (d *decoder) nextField(last int) int {
	header := d.byte()
	if d.wire = header & 15; header>>4 == 0 && header != 0 {
		return int(d.zigzag())
	}
	return last + int(header>>4)
}

// items yields the position of each item of a list, and passes over those that the loop does not read.
func (d *decoder) items() iter.Seq[int] {
	return func(yield func(int) bool) {
		if !d.claim(wireList, wireSet) {
			return
		}
		n, wire := d.listHeader()
		for i := 0; i < n && d.err == nil; i++ {
			if d.wire = wire; wire <= wireFalse {
				d.wire = wireFalse
				if d.byte() == wireTrue {
					d.wire = wireTrue
				}
			}
			if !yield(i) {
				return
			}
			if d.wire != 0 {
				d.skip(d.wire, 0)
			}
		}
		d.wire = 0
	}
}

func (d *decoder) listHeader() (n int, wire byte) {
	header := d.byte()
	size := uint64(header >> 4)
	if size == 15 {
		size = d.uvarint()
	}
	if size > uint64(len(d.data)-d.at) {
		d.fail(ErrTruncated)
		return 0, 0
	}
	return int(size), header & 15
}

func (d *decoder) skip(wire byte, depth int) {
	switch wire {
	case wireTrue, wireFalse:
	case wireByte:
		d.byte()
	case wireInt16, wireInt32, wireInt64:
		for d.byte() >= 0x80 { //nolint:revive // the condition does the work
		}
	case wireDouble:
		d.take(8)
	case wireBinary:
		d.take(d.uvarint())
	default:
		d.skipNested(wire, depth+1)
	}
}

func (d *decoder) skipNested(wire byte, depth int) {
	switch {
	case depth > maxThriftDepth || wire < wireList || wire > wireStruct:
		d.fail(errMalformed)
	case wire == wireStruct:
		for header := d.headerAfterPlainFields(); header != 0; header = d.headerAfterPlainFields() {
			if header>>4 == 0 {
				d.uvarint()
			}
			d.skip(header&15, depth)
		}
	case wire == wireMap:
		if n := d.uvarint(); n > 0 {
			for wires := d.byte(); n > 0 && d.err == nil; n-- {
				d.skip(max(wires>>4, wireByte), depth)
				d.skip(max(wires&15, wireByte), depth)
			}
		}
	default:
		for n, item := d.listHeader(); n > 0 && d.err == nil; n-- {
			d.skip(max(item, wireByte), depth) // a boolean in a list takes a byte
		}
	}
}

// headerAfterPlainFields passes over a struct's integers, booleans and short strings, of which most of a footer
// is made, and reads the byte that follows them.
func (d *decoder) headerAfterPlainFields() byte {
	data, at := d.data, d.at
	for at+1 < len(data) && data[at]>>4 != 0 {
		switch wire := data[at] & 15; {
		case wire >= wireInt16 && wire <= wireInt64:
			for at += 2; at < len(data) && data[at-1] >= 0x80; {
				at++
			}
		case wire == wireBinary && data[at+1] < 0x80:
			at += 2 + int(data[at+1])
		case wire == wireTrue || wire == wireFalse:
			at++
		default:
			d.at = at + 1
			return data[at]
		}
	}
	d.at = at
	return d.byte()
}
