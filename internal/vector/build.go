package vector

import (
	"unsafe"

	"github.com/nestql/nestql/internal/types"
)

// New returns a flat vector of n rows that are zero, empty and not NULL, ready to be written. An
// array or map starts with empty children. A struct starts with nil ones: assign them, or see Grown.
func New(a *Arena, t *types.Type, n int) *Vector {
	CheckLen(n)
	v := a.Make(Vector{Type: t, Len: n, Data: Alloc[byte](a, n*t.Width())})
	if t.IsNested() {
		v.Children = a.Vectors(len(t.Fields))
	}
	if t.IsList() {
		for i, f := range t.Fields {
			v.Children[i] = New(a, f.Type, 0)
		}
	}
	return v
}

// Nulls returns n NULLs, ready to be written.
func Nulls(a *Arena, t *types.Type, n int) *Vector {
	v := New(a, t, n)
	v.Valid = NewBitmap(a, n, false)
	return v
}

// Of returns a flat vector over values, without a copy. T is the Go type of t's layout.
func Of[T any](a *Arena, t *types.Type, values ...T) *Vector {
	data := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*t.Width())
	v := a.Make(Vector{Type: t, Len: len(values), Data: data})
	Values[T](v) // checks the layout
	return v
}

// OfStrings returns a text vector with a copy of values.
func OfStrings(a *Arena, t *types.Type, values ...string) *Vector {
	v := New(a, t, len(values))
	for i, s := range values {
		v.SetStr(i, s)
	}
	return v
}

// OfSpans returns an array or map vector whose rows are runs of the children's rows.
func OfSpans(a *Arena, t *types.Type, spans []Span, children ...*Vector) *Vector {
	v := Of(a, t, spans...)
	v.Children = a.Vectors(len(children))
	copy(v.Children, children)
	return v
}

// OfFields returns a struct vector of n rows.
func OfFields(a *Arena, t *types.Type, n int, fields ...*Vector) *Vector {
	v := New(a, t, n)
	copy(v.Children, fields)
	return v
}

// Encoded returns the vector whose row i is row codes[i] of dict, which is flat. It copies neither.
func Encoded(a *Arena, dict *Vector, codes []int32) *Vector {
	if dict.Len == 0 {
		return Nulls(a, dict.Type, len(codes))
	}
	return a.Make(Vector{Type: dict.Type, Len: len(codes), Valid: dict.Valid.Gather(a, codes), Dict: dict, Codes: codes})
}

// Repeat returns row i of v, n times.
func Repeat(a *Arena, v *Vector, i, n int) *Vector {
	if v.IsNull(i) {
		return Nulls(a, v.Type, n)
	}
	one, at := v.Resolve(i)
	if one.Len > 1 {
		one = one.Slice(a, at, 1)
	}
	return a.Make(Vector{Type: v.Type, Len: n, Dict: one, Codes: Alloc[int32](a, n)})
}

// SetNull makes row i NULL.
func (v *Vector) SetNull(i int) {
	if v.Valid == nil {
		v.Valid = NewBitmap(v.arena, v.Len, true)
	}
	v.Valid.Clear(i)
}

// SetValid makes row i not NULL.
func (v *Vector) SetValid(i int) {
	if v.Valid != nil {
		v.Valid.Set(i)
	}
}

// Reserve gives row i of a text vector n new bytes, and returns them to be filled.
func (v *Vector) Reserve(i, n int) []byte {
	start := len(v.Bytes)
	if n > cap(v.Bytes)-start {
		CheckLen(n)
		v.Bytes = Grow(v.arena, v.Bytes, max(n, 64))
	}
	CheckLen(start + n)
	v.Bytes = v.Bytes[:start+n]
	*(*Span)(unsafe.Pointer(&v.Data[i*8])) = Span{int32(start), int32(n)}
	return v.Bytes[start:]
}

// SetStr copies s into row i of a text vector.
func (v *Vector) SetStr(i int, s string) { copy(v.Reserve(i, len(s)), s) }

// SetRaw copies b into row i of a text vector.
func (v *Vector) SetRaw(i int, b []byte) { copy(v.Reserve(i, len(b)), b) }

// Extend adds n rows that are zero, empty and not NULL, also to a struct's children, and returns
// the first. Slices from Values and Spans are stale after it.
func (v *Vector) Extend(n int) int {
	first := v.Len
	CheckLen(first + n)
	v.Len += n
	if v.Dict != nil {
		v.Codes = withZeros(v.arena, v.Codes, n)
	} else {
		v.Data = withZeros(v.arena, v.Data, n*v.Type.Width())
	}
	if v.Valid != nil {
		if more := words(v.Len) - len(v.Valid); more > 0 {
			v.Valid = Grow(v.arena, v.Valid, more)[:words(v.Len)]
		}
		v.Valid.SetRange(first, v.Len)
	}
	if v.Type.Kind == types.KindStruct {
		for _, child := range v.Children {
			if child != nil {
				child.Extend(n)
			}
		}
	}
	return first
}

func withZeros[T any](a *Arena, values []T, n int) []T {
	values = Grow(a, values, n)[:len(values)+n]
	clear(values[len(values)-n:])
	return values
}

// Grown returns a struct's field for writing. One that was nil starts as NULLs.
func (v *Vector) Grown(field int) *Vector {
	if v.Children[field] == nil {
		v.Children[field] = Nulls(v.arena, v.Type.Fields[field].Type, v.Len)
	}
	return v.Children[field]
}

// Clear empties a vector that was made by New and filled by copying, and keeps its memory.
func (v *Vector) Clear() {
	v.Len, v.Data, v.Bytes, v.Dict, v.Codes = 0, v.Data[:0], v.Bytes[:0], nil, v.Codes[:0]
	for _, child := range v.Children {
		if child != nil {
			child.Clear()
		}
	}
}
