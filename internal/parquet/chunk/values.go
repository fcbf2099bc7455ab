package chunk

import (
	"encoding/binary"
	"unsafe"

	"github.com/parquet-go/parquet-go/format"

	"github.com/nestql/nestql/internal/decimal"
	"github.com/nestql/nestql/internal/parquet/meta"
	"github.com/nestql/nestql/internal/types"
	"github.com/nestql/nestql/internal/vector"
)

func bytesAs[T any](data []byte) []T {
	var zero T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(zero)))
}

// appendPlain appends the given rows of a flat vector as plain values, but a boolean as a whole byte.
func appendPlain(out []byte, leaf *meta.Element, v *vector.Vector, rows []int32) []byte {
	switch layout := v.Type.Layout(); {
	case layout == types.LayoutBytes:
		return appendText(out, v, rows)
	case layout == types.LayoutInt128:
		var raw [16]byte
		values := vector.Values[decimal.Int128](v)
		for _, i := range rows {
			binary.BigEndian.PutUint64(raw[:], uint64(values[i].Hi))
			binary.BigEndian.PutUint64(raw[8:], values[i].Lo)
			out = append(out, raw[16-leaf.Length:]...)
		}
		return out
	case layout == types.LayoutBool:
		return appendNumbers[int8, int8](out, v, rows)
	case layout == types.LayoutInt8:
		return appendNumbers[int8, int32](out, v, rows)
	case layout == types.LayoutInt16:
		return appendNumbers[int16, int32](out, v, rows)
	case v.Type.Width() == 4:
		return appendNumbers[int32, int32](out, v, rows)
	case leaf.Physical == format.Int32:
		return appendNumbers[int64, int32](out, v, rows)
	}
	return appendNumbers[int64, int64](out, v, rows)
}

func appendNumbers[From, To vector.Signed](out []byte, v *vector.Vector, rows []int32) []byte {
	return appendConverted[From, To](out, vector.Values[From](v), rows)
}

func appendConverted[From, To vector.Signed](out []byte, from []From, rows []int32) []byte {
	size := len(rows) * int(unsafe.Sizeof(To(0)))
	out = vector.Grow(nil, out, size)[:len(out)+size]
	to := bytesAs[To](out[len(out)-size:])[:len(rows)]
	for k, i := range rows {
		to[k] = To(from[i])
	}
	return out
}

func appendText(out []byte, v *vector.Vector, rows []int32) []byte {
	spans, text, at, size := v.Spans(), v.Bytes, len(out), 0
	for _, i := range rows {
		size += lengthBytes + int(spans[i].Len)
	}
	vector.CheckLen(at + size)
	out = vector.Grow(nil, out, size+headBytes)[:at+size+headBytes]
	for _, i := range rows {
		s := spans[i]
		binary.LittleEndian.PutUint32(out[at:], uint32(s.Len))
		if at += lengthBytes; s.Len <= headBytes && int(s.Start)+headBytes <= len(text) {
			*(*[headBytes]byte)(out[at:]) = [headBytes]byte(text[s.Start:])
		} else {
			copy(out[at:], text[s.Start:s.End()])
		}
		at += int(s.Len)
	}
	return out[:at]
}
