// Package vector holds columns of values in pointer-free slices, and moves them about.
package vector

import (
	"fmt"
	"sync/atomic"
	"unsafe"

	"github.com/nestql/nestql/internal/types"
)

// Span is a run of bytes in a text vector, or of child rows in an array or map vector.
// Spans may overlap and come in any order, so selecting rows never copies text or elements.
type Span struct{ Start, Len int32 }

// End returns the position after the run.
func (s Span) End() int32 { return s.Start + s.Len }

// Interval is a calendar interval.
type Interval struct {
	Months, Days int32
	Micros       int64
}

// Vector is Len values of one type, either flat or as codes into a dictionary. A constant is a
// dictionary of one entry.
//
// Only its maker may write to a vector. What lies under a NULL, or in a row that a kernel was not
// asked for, means nothing, but is safe to read: its span or code is in range. That includes the
// fields under a NULL struct and the span under a NULL array.
type Vector struct {
	Type  *types.Type
	Len   int
	Valid Bitmap // nil when no row is NULL; the whole truth in both forms

	// The flat form.
	Data  []byte // Type.Width() bytes a row; see Values
	Bytes []byte // what the spans of a text vector point into
	// Children follow Type.Fields, and may be in either form. A struct's have Len rows, and a pruned
	// field is nil, which reads as NULL. Those of an array or map are never nil.
	Children []*Vector

	// The dictionary form: row i is Dict's row Codes[i]. Dict is flat, and not empty.
	Dict  *Vector
	Codes []int32

	// ID, when not 0, names the contents of a dictionary that many batches share, so that work on
	// its entries can be kept. See NewID.
	ID uint64

	arena   *Arena  // where it grows
	lasting *Vector // itself, in a dictionary from Lasting, and so in no view of one
}

var lastID atomic.Uint64

// NewID returns a Vector.ID that no other dictionary has.
func NewID() uint64 { return lastID.Add(1) }

// Values returns a flat vector's rows. T is the Go type of its layout, or any type of that size.
func Values[T any](v *Vector) []T {
	var zero T
	if len(v.Data) < v.Len*int(unsafe.Sizeof(zero)) || v.Type.Width() != int(unsafe.Sizeof(zero)) {
		panicLayout(v, zero)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(v.Data))), v.Len)
}

func panicLayout(v *Vector, as any) {
	panic(fmt.Sprintf("a vector of %s (flat: %t) read as %T", v.Type, v.Dict == nil, as))
}

// Spans returns the rows of a flat text, array or map vector.
func (v *Vector) Spans() []Span { return Values[Span](v) }

// Span returns row i of a flat text, array or map vector.
func (v *Vector) Span(i int) Span { return *(*Span)(unsafe.Pointer(&v.Data[i*8])) }

// Raw returns row i of a flat text vector. It is borrowed, like the vector.
func (v *Vector) Raw(i int) []byte {
	s := v.Span(i)
	return v.Bytes[s.Start:s.End():s.End()]
}

// Str is Raw as a string. It too is borrowed: clone it to keep it, also as a map key.
func (v *Vector) Str(i int) string { return AsString(v.Raw(i)) }

// AsString returns b as a string without a copy. b must not change while the string is in use.
func AsString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// AsBytes returns s as bytes without a copy, for reading only.
func AsBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// IsNull reports whether row i is NULL. Every row of a nil vector, a pruned field, is.
func (v *Vector) IsNull(i int) bool { return v == nil || v.Valid != nil && !v.Valid.Get(i) }

// IsConst reports whether v is known to hold one value, not NULL, in every row.
func (v *Vector) IsConst() bool { return v.Dict != nil && v.Dict.Len == 1 && v.Valid == nil }

// Resolve returns the flat vector and the row in it that hold row i, which must not be NULL.
func (v *Vector) Resolve(i int) (*Vector, int) {
	if v.Dict != nil {
		return v.Dict, int(v.Codes[i])
	}
	return v, i
}

// Entries returns the flat vector that holds v's values: its dictionary, or v itself.
func (v *Vector) Entries() *Vector {
	if v.Dict != nil {
		return v.Dict
	}
	return v
}

// Size returns the bytes that v and its children keep alive. A Lasting dictionary is on its maker's account.
func (v *Vector) Size() int64 {
	if v == nil || v.lasting == v {
		return 0
	}
	size := int64(unsafe.Sizeof(*v)) + int64(cap(v.Valid)*8+cap(v.Data)+cap(v.Bytes)+cap(v.Codes)*4) + v.Dict.Size()
	for _, child := range v.Children {
		size += child.Size()
	}
	return size
}

// Payload is Size without the spare room, for a vector that was filled by copying.
func (v *Vector) Payload() int64 {
	if v == nil {
		return 0
	}
	bytes := int64(len(v.Data) + len(v.Bytes) + 4*len(v.Codes))
	for _, child := range v.Children {
		bytes += child.Payload()
	}
	return bytes
}

// Batch is the unit that operators pass on: columns of Len rows, of which only Rows count.
// It is borrowed: whoever keeps values past the call copies them.
type Batch struct {
	Cols []*Vector
	Len  int
	Rows Rows
}

// NewBatch returns a batch in which all n rows count.
func NewBatch(n int, cols ...*Vector) Batch { return Batch{Cols: cols, Len: n, Rows: AllRows(n)} }

// WithRows returns b with another selection.
func (b Batch) WithRows(rows Rows) Batch {
	b.Rows = rows
	return b
}

// Signed is the Go types of the four integer types.
type Signed interface{ int8 | int16 | int32 | int64 }

// Floating is the Go types of FLOAT and DOUBLE.
type Floating interface{ float32 | float64 }

// Number is Signed and Floating.
type Number interface{ Signed | Floating }
