package column

import (
	"encoding/binary"
	"errors"

	"github.com/parquet-go/parquet-go/format"

	"github.com/nestql/nestql/internal/parquet/meta"
	"github.com/nestql/nestql/internal/parquet/packed"
	"github.com/nestql/nestql/internal/vector"
)

var errShortPage = errors.New("a page has fewer values than it claims")

// plain reads values in the plain encoding, where they lie.
type plain struct {
	leaf *meta.Element
	rest []byte
	bits packed.Decoder // for booleans
}

func newPlain(leaf *meta.Element, data []byte) plain {
	return plain{leaf, data, packed.NewPlainDecoder(data, 1)}
}

func (p *plain) next(a *vector.Arena, n int) (values, error) {
	switch p.leaf.Physical {
	case format.Boolean:
		truths := packed.Buffer[byte](a, n)
		if err := p.bits.Levels(truths); err != nil {
			return values{}, err
		}
		for i := range truths {
			truths[i] &= 1
		}
		return valuesOf(truths, nil), nil
	case format.ByteArray:
		return p.nextByteArrays(a, n)
	}
	width, data := p.leaf.Width(), p.rest
	if err := p.skip(n); err != nil {
		return values{}, err
	}
	if p.leaf.Physical != format.Int96 && p.leaf.Physical != format.FixedLenByteArray {
		return values{n: n, data: data[:n*width]}, nil
	}
	spans := packed.Buffer[vector.Span](a, n)
	for i := range spans {
		spans[i] = vector.Span{Start: int32(i * width), Len: int32(width)}
	}
	return valuesOf(spans, data[:n*width]), nil
}

func (p *plain) nextByteArrays(a *vector.Arena, n int) (values, error) {
	data := p.rest
	if n > len(data)/4 {
		return values{}, errShortPage
	}
	spans := packed.Buffer[vector.Span](a, n)
	i, at := spansOfOneLength(spans, data)
	for ; i < len(spans); i++ {
		if at+4 > len(data) {
			return values{}, errShortPage
		}
		length := binary.LittleEndian.Uint32(data[at : at+4])
		spans[i] = vector.Span{Start: int32(at + 4), Len: int32(length)}
		at += 4 + int(length)
	}
	if at > len(data) {
		return values{}, errShortPage
	}
	p.rest = data[at:]
	return valuesOf(spans, data[:at]), nil
}

// spansOfOneLength reads values for as long as they have the length of the first, as codes and IDs do. Then
// the place of one does not wait for the load of the one before. It returns how many it read, and their end.
func spansOfOneLength(spans []vector.Span, data []byte) (n, at int) {
	if len(data) < 4 {
		return 0, 0
	}
	length := binary.LittleEndian.Uint32(data)
	for ; n < len(spans) && at+4 <= len(data) && binary.LittleEndian.Uint32(data[at:at+4]) == length; n++ {
		spans[n] = vector.Span{Start: int32(at + 4), Len: int32(length)}
		at += 4 + int(length)
	}
	return n, at
}

func (p *plain) skip(n int) error {
	size := n * p.leaf.Width()
	switch p.leaf.Physical {
	case format.Boolean:
		return p.bits.Skip(n)
	case format.ByteArray:
		for ; n > 0; n-- {
			if size+4 > len(p.rest) {
				return errShortPage
			}
			size += 4 + int(binary.LittleEndian.Uint32(p.rest[size:]))
		}
	}
	if size > len(p.rest) {
		return errShortPage
	}
	p.rest = p.rest[size:]
	return nil
}
