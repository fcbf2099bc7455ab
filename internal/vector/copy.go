package vector

import (
	"unsafe"

	"github.com/nestql/nestql/internal/types"
)

// mover moves the values of one width, whatever their type.
type mover struct {
	gather  func(dst []byte, src *Vector, from []int32)
	scatter func(dst *Vector, to []int32, src *Vector, from []int32)
}

func moverOf[T any]() mover {
	return mover{
		gather: func(dst []byte, src *Vector, from []int32) {
			if out, in := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(dst))), len(from)), Values[T](src); len(in) == 1 {
				Fill(out, in[0])
			} else {
				gather(out, in, from)
			}
		},
		scatter: func(dst *Vector, to []int32, src *Vector, from []int32) {
			out, in := Values[T](dst), Values[T](src)
			to = to[:len(from)]
			for k, i := range from {
				out[to[k]] = in[i]
			}
		},
	}
}

var movers = [...]mover{
	1: moverOf[uint8](), 2: moverOf[uint16](), 4: moverOf[uint32](), 8: moverOf[uint64](), 16: moverOf[[2]uint64](),
}

func gather[T any](out, in []T, from []int32) {
	out = out[:len(from)]
	for k, i := range from {
		out[k] = in[i]
	}
}

// Pick returns the values at the given positions. T holds no pointers.
func Pick[T any](a *Arena, values []T, at []int32) []T {
	picked := Uninit[T](a, len(at))
	gather(picked, values, at)
	return picked
}

// Fill sets all of out to value.
func Fill[T any](out []T, value T) {
	head := min(len(out), 32)
	for i := range out[:head] {
		out[i] = value
	}
	for ; head < len(out); head *= 2 {
		copy(out[head:], out[:head])
	}
}

// Set copies row from[k] of src into row to[k] of v, with its text and elements, so that v owes nothing
// to src. v was made by New or Nulls, and has only been written by copying; it stays flat at every
// level. A nil src gives NULLs. scratch lends working memory.
func (v *Vector) Set(scratch *Arena, to []int32, src *Vector, from []int32) {
	if src == nil {
		for _, i := range to {
			v.SetNull(int(i))
		}
		return
	}
	to, from = v.setValidity(scratch, to, src.Valid, from)
	if src.Dict != nil {
		src, from = src.Dict, Pick(scratch, src.Codes, from)
	}
	switch v.Type.Layout() {
	case types.LayoutBytes, types.LayoutList:
		spans, out := Pick(scratch, src.Spans(), from), v.Spans()
		v.adopt(scratch, spans, src, nil)
		for k, i := range to {
			out[i] = spans[k]
		}
	case types.LayoutStruct:
		for i, child := range src.Children {
			if child != nil || v.Children[i] != nil {
				v.Grown(i).Set(scratch, to, child, from)
			}
		}
	default:
		movers[v.Type.Width()].scatter(v, to, src, from)
	}
}

// setValidity copies the bits, and returns the pairs of rows whose values are still to be copied.
func (v *Vector) setValidity(scratch *Arena, to []int32, valid Bitmap, from []int32) (_, _ []int32) {
	if valid == nil {
		if v.Valid != nil {
			for _, i := range to {
				v.Valid.Set(int(i))
			}
		}
		return to, from
	}
	if v.Valid == nil {
		v.Valid = NewBitmap(v.arena, v.Len, true)
	}
	keptTo, keptFrom, n := Uninit[int32](scratch, len(from)), Uninit[int32](scratch, len(from)), uint64(0)
	for k, i := range from {
		j, bit := to[k], valid.Bit(i)
		v.Valid[j>>6] = v.Valid[j>>6]&^(1<<(uint(j)&63)) | bit<<(uint(j)&63)
		keptTo[n], keptFrom[n] = j, i
		n += bit
	}
	return keptTo[:n], keptFrom[:n]
}
