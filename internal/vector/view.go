package vector

import "github.com/nestql/nestql/internal/types"

// The methods in this file return views: vectors that share memory with v, and last no longer than
// it. They never copy text or elements.

// Flat returns v in the flat form. Its children may still be dictionaries.
func (v *Vector) Flat(a *Arena) *Vector {
	if v.Dict == nil {
		return v
	}
	flat := v.Dict.gatherValues(a, v.Codes)
	flat.Type, flat.Valid = v.Type, v.Valid
	return flat
}

// Gather returns the vector whose row k is row from[k] of v. Rows may repeat, in any order.
func (v *Vector) Gather(a *Arena, from []int32) *Vector {
	if v == nil {
		return nil
	}
	out := v.gatherValues(a, from)
	out.Valid = v.Valid.Gather(a, from)
	return out
}

func (v *Vector) gatherValues(a *Arena, from []int32) *Vector {
	out := a.Make(Vector{Type: v.Type, Len: len(from), Bytes: v.Bytes, Children: v.Children, Dict: v.Dict})
	switch width := v.Type.Width(); {
	case v.Dict != nil:
		out.Codes = Pick(a, v.Codes, from)
	case width == 0:
		out.Children = a.Vectors(len(v.Children))
		for i, child := range v.Children {
			out.Children[i] = child.Gather(a, from)
		}
	default:
		out.Data = Uninit[byte](a, len(from)*width)
		movers[width].gather(out.Data, v, from)
	}
	return out
}

// GatherOrNull is Gather in which a negative position gives NULL.
func (v *Vector) GatherOrNull(a *Arena, from []int32) *Vector {
	if v.Len == 0 {
		return Nulls(a, v.Type, len(from))
	}
	inRange, found := Uninit[int32](a, len(from)), NewBitmap(a, len(from), false)
	for k, i := range from {
		inRange[k] = max(i, 0)
		found[k>>6] |= uint64(uint32(^i)>>31) << (uint(k) & 63)
	}
	out := v.Gather(a, inRange)
	out.Valid = out.Valid.And(a, found, out.Len)
	return out
}

// Slice returns n rows from start.
func (v *Vector) Slice(a *Arena, start, n int) *Vector {
	if v == nil || n == v.Len {
		return v
	}
	out := a.Make(*v)
	out.Len, out.Valid, out.ID = n, v.Valid.Slice(a, start, n), 0
	switch width := v.Type.Width(); {
	case v.Dict != nil:
		out.Codes = v.Codes[start : start+n]
	case width == 0:
		out.Children = a.Vectors(len(v.Children))
		for i, child := range v.Children {
			out.Children[i] = child.Slice(a, start, n)
		}
	default:
		out.Data = v.Data[start*width : (start+n)*width]
	}
	return out
}

// Select returns just the given rows, as a vector of len(rows).
func (v *Vector) Select(a *Arena, rows Rows) *Vector {
	if n := len(rows); n > 0 && int(rows[n-1]-rows[0]) == n-1 {
		return v.Slice(a, int(rows[0]), n)
	}
	return v.Gather(a, rows)
}

// Masked returns v with NULL wherever valid has a clear bit.
func (v *Vector) Masked(a *Arena, valid Bitmap) *Vector {
	if valid == nil {
		return v
	}
	out := a.Make(*v)
	out.Valid, out.ID = v.Valid.And(a, valid, v.Len), 0
	return out
}

// As returns v as another type of the same layout at every level.
func (v *Vector) As(a *Arena, t *types.Type) *Vector {
	if v == nil || v.Type == t {
		return v
	}
	out := a.Make(*v)
	out.Type, out.Dict = t, v.Dict.As(a, t)
	if !v.Type.SameShape(t) {
		out.ID = 0
	}
	if v.Children != nil {
		out.Children = a.Vectors(len(v.Children))
		for i, child := range v.Children {
			out.Children[i] = child.As(a, t.Fields[i].Type)
		}
	}
	return out
}

// Field returns a struct's field, NULL wherever the struct is. It is never nil.
func (v *Vector) Field(a *Arena, index int) *Vector {
	child := v.Entries().Children[index]
	if child == nil {
		return Nulls(a, v.Type.Fields[index].Type, v.Len)
	}
	if v.Dict != nil {
		child = child.Gather(a, v.Codes)
	}
	return child.Masked(a, v.Valid)
}

// Compact returns b with only the rows that count, so that its selection is dense.
func (b Batch) Compact(a *Arena) Batch {
	if len(b.Rows) == b.Len {
		return b
	}
	cols := a.Vectors(len(b.Cols))
	for i, col := range b.Cols {
		cols[i] = col.Select(a, b.Rows)
	}
	return NewBatch(len(b.Rows), cols...)
}
